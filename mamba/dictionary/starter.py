"""The public `Tagger`, and the starter dictionary that it opens by default."""

import hashlib
from importlib import resources
from pathlib import Path

from mamba import __version__
from mamba.dictionary.cache import cached_index
from mamba.files import StrPath
from mamba.tagger import FORMAT_VERSION, IndexTagger, words

__all__ = ["Tagger", "starter_index"]

SHIPPED_FOLDER = Path(str(resources.files("mamba.dictionaries")))
NAMES = SHIPPED_FOLDER / "starter.names.xz"
# The end of an xz file holds the SHA-256 of its content, so the rest need not be read.
_CHECKSUM_BYTES = 128


class Tagger(IndexTagger):
    """Finds and links names, with the starter dictionary or a compiled index of your own."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        super().__init__(starter_index() if dictionary is None else dictionary)


def starter_index() -> Path:
    """The compiled starter. It is shipped as names, and the first call compiles them."""
    return cached_index("starter", _key(), "the starter dictionary", _compile)


def _key() -> str:
    """Changes with the names, variant rules, word lists, index format and release."""
    digest = hashlib.sha256(f"{__version__} {FORMAT_VERSION}".encode())
    with NAMES.open("rb") as names:
        names.seek(max(0, NAMES.stat().st_size - _CHECKSUM_BYTES))
        digest.update(names.read())
    word_lists = Path(words.__file__).with_name("data").glob("*.txt*")
    for rules in sorted([*Path(__file__).with_name("variants").glob("*.py"), *word_lists]):
        digest.update(rules.read_bytes())
    return digest.hexdigest()[:16]


def _compile(path: Path) -> None:
    # Imported here, so that a start with a compiled starter does not pay for them.
    from mamba.dictionary.compiler import compile_records
    from mamba.dictionary.names_file import read_names

    with read_names(NAMES) as (records, sources):
        compile_records(records, path, sources=sources)
