"""Remembering that a large file has passed its check, so that the next start need not read it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def stamp_of(path: Path) -> str:
    """Changes whenever the file is written to or replaced."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_ctime_ns}"


def check_if_changed(path: Path, check: Callable[[], None], note: Path) -> None:
    """Call `check`, unless `note` says that the file passed as it is now."""
    stamp = stamp_of(path).encode()
    with suppress(OSError):
        if stamp and note.read_bytes() == stamp:
            return
    check()
    with suppress(OSError):  # Without the note, the next start only takes longer.
        note.touch(0o600)
        note.write_bytes(stamp)
