"""A job's results, batch after batch in one file. Whoever locks the file runs the job.

The kernel drops the lock when its process dies, so a takeover needs no heartbeat and no clock.
Kept out of SQLite, results are written once, and a short job's may never reach the disk.
"""

import fcntl
import os
import re
import threading
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from mamba.files import sync, sync_folder
from mamba.store.errors import DamagedError, DiskFullError, StoreError

_PIECE_BYTES = 1 << 20
_LINE_END = re.compile(b"\n")
_DAMAGED = "the job's stored results are damaged: their CRC does not match"


class Lines(NamedTuple):
    """Where some whole lines are in a job's file."""

    start: int
    end: int
    number: int


class Extent(NamedTuple):
    offset: int
    length: int
    crc: int


def read_pieces(path: Path, start: int, end: int) -> Iterator[bytes]:
    """Unchecked. The file is not kept open, so that deleting it makes room."""
    for offset in range(start, end, _PIECE_BYTES):
        length = min(_PIECE_BYTES, end - offset)
        try:
            with path.open("rb") as file:
                piece = os.pread(file.fileno(), length, offset)
        except FileNotFoundError:
            piece = b""
        if len(piece) != length:
            raise DamagedError(_DAMAGED)
        yield piece


def read_extent(path: Path, extent: Extent) -> Iterator[bytes]:
    """In pieces. Damage is raised before the last one."""
    crc, left = 0, extent.length
    for piece in read_pieces(path, extent.offset, extent.offset + extent.length):
        crc, left = zlib.crc32(piece, crc), left - len(piece)
        if not left and crc != extent.crc:
            raise DamagedError(_DAMAGED)
        yield piece


def find_lines(path: Path, extent: Extent, skip: int, limit: int, size: int) -> Lines:
    """Check `extent`, and find up to `limit` lines after the first `skip`.

    Together they take at most `size` bytes, unless there is only one.
    """
    position, ends = extent.offset, [extent.offset]
    for piece in read_extent(path, extent):
        ends += [position + found.end() for found in _LINE_END.finditer(piece)]
        position += len(piece)
    ends = ends[skip : skip + limit + 1] or [position]
    count = max(min(1, len(ends) - 1), bisect_right(ends, ends[0] + size) - 1)
    return Lines(ends[0], ends[count], count)


class Claim:
    """The right to run a job and to add to its results, from any thread, until `release`."""

    def __init__(self, job_id: str, descriptor: int, folder: Path) -> None:
        self._folder = folder
        self.job_id = job_id
        self._descriptor: int | None = descriptor
        self._end = 0
        self._lock = threading.Lock()

    @classmethod
    def take(cls, job_id: str, path: Path) -> Self | None:
        """None if someone has it already, in this process or another."""
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return cls(job_id, descriptor, path.parent)

    def truncate(self, end: int) -> None:
        with self._lock:
            # ext4 writes a file out at its next close once it has been cut to nothing.
            if os.fstat(self._held()).st_size != end:
                os.ftruncate(self._held(), end)
            self._end = end

    def append(self, content: bytes) -> Extent:
        crc = zlib.crc32(content)
        with self._lock:
            extent = Extent(self._end, len(content), crc)
            if os.pwrite(self._held(), content, self._end) < len(content):
                os.ftruncate(self._held(), self._end)
                raise DiskFullError("the disk of the state folder is full")
            self._end += len(content)
        return extent

    def sync(self) -> int:
        """Return how many bytes would now survive a power cut."""
        with self._lock:
            sync(self._held())
            sync_folder(self._folder)
            return self._end

    def release(self) -> None:
        with self._lock:
            if self._descriptor is not None:
                os.close(self._descriptor)
                self._descriptor = None

    def _held(self) -> int:
        if self._descriptor is None:
            raise StoreError("the job is no longer run here")
        return self._descriptor
