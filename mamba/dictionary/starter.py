"""The public `Tagger`, and the starter dictionary that it opens by default.

The starter is shipped as compressed names and compiled once, into the user's cache.
"""

import fcntl
import hashlib
import os
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from mamba import __version__, dictionaries
from mamba.errors import MambaError
from mamba.files import StrPath
from mamba.tagger import Index, IndexTagger
from mamba.tagger.index import FORMAT_VERSION

__all__ = ["Tagger", "starter_index"]

NAMES = Path(dictionaries.__file__).with_name("starter.names.xz")
CACHE_VARIABLE = "MAMBA_CACHE_DIR"
# The end of an xz file holds the SHA-256 of its content, so the rest need not be read.
_CHECKSUM_BYTES = 128
_KEEP_OTHER_RELEASES_SECONDS = 30 * 24 * 3600


class Tagger(IndexTagger):
    """Finds and links names, with the starter dictionary or a compiled index of your own."""

    def __init__(self, dictionary: StrPath | None = None) -> None:
        super().__init__(starter_index() if dictionary is None else dictionary)


def cache_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("mamba-ner"))


def starter_index() -> Path:
    """The compiled starter. The first call on a machine compiles it."""
    name = f"starter-{_key()}.mdx"
    refusals = []
    for folder in _folders():
        try:
            if not _opens(folder / name):
                _compile_once(folder / name)
        except OSError as error:
            refusals.append(f"{folder}: {error.strerror}")
            _say(f"cannot keep the starter dictionary in {refusals[-1]}")
        else:
            return folder / name
    raise MambaError(
        f"cannot compile the starter dictionary ({'; '.join(refusals)}); "
        f"set {CACHE_VARIABLE} to a writable folder"
    )


def _key() -> str:
    """Changes with the names, the variant rules, the index format and the release."""
    digest = hashlib.sha256(f"{__version__} {FORMAT_VERSION}".encode())
    with NAMES.open("rb") as names:
        names.seek(max(0, NAMES.stat().st_size - _CHECKSUM_BYTES))
        digest.update(names.read())
    for rules in sorted(Path(__file__).with_name("variants").glob("*.py")):
        digest.update(rules.read_bytes())
    return digest.hexdigest()[:16]


def _folders() -> Iterator[Path]:
    """The cache, and for a user who cannot write there, a private folder among temporary files."""
    yield cache_folder()
    with suppress(OSError):
        folder = Path(tempfile.gettempdir(), f"mamba-ner-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        # Anyone can make a folder of this name, and put another dictionary in it.
        if stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid():
            yield folder


def _opens(path: Path) -> bool:
    try:
        Index(path)
    except (OSError, MambaError):
        return False
    return True


def _compile_once(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name("starter.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _say("waiting for another process to compile the starter dictionary")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if _opens(path):
            return
        _say(f"compiling the starter dictionary into {path.parent} (first use only)")
        _remove_leftovers(path.parent)
        _compile(path)


def _compile(path: Path) -> None:
    from mamba.dictionary.compiler import compile_records
    from mamba.dictionary.names_file import read_names

    with read_names(NAMES) as (records, sources):
        compile_records(records, path, sources=sources)


def _remove_leftovers(folder: Path) -> None:
    """What an interrupted compile left, and starters that another release compiled long ago."""
    for partial in folder.glob(".starter-*.partial"):
        partial.unlink()
    for index in folder.glob("starter-*.mdx"):
        status = index.stat()
        if time.time() - max(status.st_atime, status.st_mtime) > _KEEP_OTHER_RELEASES_SECONDS:
            index.unlink()


def _say(message: str) -> None:
    print(f"mamba-ner: {message}", file=sys.stderr, flush=True)
