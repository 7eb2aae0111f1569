"""Indexes that are compiled once, into the user's cache."""

import fcntl
import os
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from mamba.errors import MambaError
from mamba.folders import CACHE_VARIABLE, cache_folder
from mamba.tagger import Index

_KEEP_UNUSED_SECONDS = 30 * 24 * 3600


def cached_index(stem: str, key: str, what: str, compile: Callable[[Path], None]) -> Path:
    """The file `stem-key.mdx`, which `compile` writes if it is not there. Messages say `what`."""
    refusals = []
    for folder in _folders():
        path = folder / f"{stem}-{key}.mdx"
        try:
            if not _opens(path):
                _compile_once(path, stem, what, compile)
        except OSError as error:
            refusals.append(f"{folder}: {error.strerror}")
            _say(f"cannot keep {what} in {refusals[-1]}")
        else:
            return path
    raise MambaError(
        f"cannot compile {what} ({'; '.join(refusals)}); set {CACHE_VARIABLE} to a writable folder"
    )


def discard_if_damaged(path: Path) -> None:
    """Check every byte of a cached index, so that a damaged one is compiled again."""
    try:
        Index(path).verify()
    except (FileNotFoundError, MambaError):
        path.unlink(missing_ok=True)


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


def _compile_once(path: Path, stem: str, what: str, compile: Callable[[Path], None]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f"{stem}.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _say(f"waiting for another process to compile {what}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if _opens(path):
            return
        _say(f"compiling {what} into {path.parent} (first use only)")
        _remove_leftovers(path.parent, stem)
        compile(path)


def _remove_leftovers(folder: Path, stem: str) -> None:
    """What an interrupted compile left, and indexes that have long been out of use."""
    for partial in folder.glob(f".{stem}-*.partial"):
        partial.unlink()
    for index in folder.glob(f"{stem}-*.mdx"):
        status = index.stat()
        if time.time() - max(status.st_atime, status.st_mtime) > _KEEP_UNUSED_SECONDS:
            index.unlink()


def _say(message: str) -> None:
    print(f"mamba-ner: {message}", file=sys.stderr, flush=True)
