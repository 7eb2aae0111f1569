"""Disk space that is kept back, because SQLite needs some even to delete."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME = "reserve"
_BYTES = 1 << 20


def keep_reserve(state_dir: Path) -> None:
    """As much of it as there is room for."""
    with suppress(OSError):
        descriptor = os.open(state_dir / _NAME, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        with os.fdopen(descriptor, "ab", buffering=0) as file:
            # Zeros would take no room on a disk that compresses.
            file.write(os.urandom(max(0, _BYTES - file.tell())))


@contextmanager
def borrowed_reserve(state_dir: Path) -> Iterator[None]:
    with suppress(OSError):
        os.truncate(state_dir / _NAME, 0)
    try:
        yield
    finally:
        keep_reserve(state_dir)
