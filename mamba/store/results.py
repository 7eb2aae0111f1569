"""A job's results, batch after batch in one file. Whoever locks the file runs the job.

The kernel drops the lock when its process dies, so a takeover needs no heartbeat and no clock.
Kept out of SQLite, results are written once, and a short job's may never reach the disk.
"""

import fcntl
import os
import threading
import zlib
from pathlib import Path
from typing import NamedTuple, Self

from mamba.store.errors import DamagedError, StoreError


class Extent(NamedTuple):
    offset: int
    length: int
    crc: int


def read_extent(path: Path, extent: Extent) -> bytes:
    try:
        with path.open("rb") as file:
            content = os.pread(file.fileno(), extent.length, extent.offset)
    except FileNotFoundError:
        content = b""
    if len(content) != extent.length or zlib.crc32(content) != extent.crc:
        raise DamagedError("the job's stored results are damaged: their CRC does not match")
    return content


class Claim:
    """The right to run a job and to add to its results, from any thread, until `release`."""

    def __init__(self, job_id: str, descriptor: int) -> None:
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
        return cls(job_id, descriptor)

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
                raise StoreError("the disk of the state folder is full")
            self._end += len(content)
        return extent

    def sync(self) -> int:
        """Return how many bytes would now survive a power cut."""
        with self._lock:
            os.fsync(self._held())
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
