"""The starter dictionary, which is shipped as names and compiled on first use."""

import hashlib
from pathlib import Path

from mamba import __version__
from mamba.folders import starter_model, starter_names, starter_relations
from mamba.live.cache import cached_index
from mamba.tagger import FORMAT_VERSION, words
from mamba.tagger.model import read_model

NAMES = starter_names()
MODEL = starter_model()
RELATIONS = starter_relations()
_RESPELLING_RULES = Path(__file__).parents[1] / "dictionary" / "respellings"
# The end of an xz file holds the SHA-256 of its content, so the rest need not be read.
_CHECKSUM_BYTES = 128


def starter_index() -> Path:
    """The compiled starter. It is shipped as names, and the first call compiles them."""
    return cached_index("starter", _key(), "the starter dictionary", _compile)


def _key() -> str:
    """Changes with the shipped files, respelling rules, word lists, index format and release."""
    digest = hashlib.sha256(f"{__version__} {FORMAT_VERSION}".encode())
    for path in NAMES, MODEL, RELATIONS:
        with path.open("rb") as packed:
            packed.seek(max(0, path.stat().st_size - _CHECKSUM_BYTES))
            digest.update(packed.read())
    word_lists = Path(words.__file__).with_name("data").glob("*.txt*")
    for rules in sorted([*_RESPELLING_RULES.glob("*.py"), *word_lists]):
        digest.update(rules.read_bytes())
    return digest.hexdigest()[:16]


def _compile(path: Path) -> None:
    # Imported here, so that a start with a compiled starter does not pay for them.
    from mamba.dictionary.compiler import compile_records
    from mamba.dictionary.names_file import read_names
    from mamba.dictionary.relations_file import read_relations

    with read_names(NAMES) as (records, sources):
        relations = read_relations(RELATIONS)
        compile_records(
            records, path, sources=sources, model=read_model(MODEL), relations=relations
        )
