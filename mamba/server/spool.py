"""A temporary file that counts against its client's limits."""

import io
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from typing import Any

from mamba.server.config import KIB
from mamba.server.limits import Ledger
from mamba.server.response import FileStream, Stream

_IN_MEMORY = 256 * KIB


class Spool(SpooledTemporaryFile[bytes]):
    """From `Request.spool`. A write past the limits raises a 429 or 503 `HttpError`."""

    def __init__(self, ledger: Ledger, client: str) -> None:
        self._ledger = ledger
        self._client = client
        self._counted = 0
        #: How many bytes it has been given. `tell` would ask the system each time.
        self.written = 0
        super().__init__(_IN_MEMORY)

    def write(self, data: Any) -> int:
        if (end := self.written + len(data)) > max(self._counted, _IN_MEMORY):
            self._count(end + _IN_MEMORY)
            self.rollover()  # First, or the data would be copied in memory.
        self.written = end
        return super().write(data)

    def writelines(self, pieces: Iterable[Any]) -> None:
        for piece in filter(None, pieces):
            self.write(piece)

    def close(self) -> None:
        self._count(0)
        super().close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def as_body(self) -> bytes | Stream:
        """For a `Response`, which then closes the file."""
        size = self.seek(0, io.SEEK_END)
        self.seek(0)
        if size > _IN_MEMORY:
            return FileStream(self)
        with self:
            return self.read()

    def _count(self, size: int) -> None:
        if more := size - self._counted:
            disk = self._ledger.quotas["disk"]
            with self._ledger.lock:
                if more > 0:
                    disk.check(self._client, more)
                disk.add(self._client, more)
            self._counted = size
