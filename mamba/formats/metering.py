"""The limit on a file's size, and the charge for its bytes, through every layer of packing."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from mamba.budget import Charge, hold, is_counted
from mamba.errors import LimitError
from mamba.formats.cost import reading_cost

_BUFFER = 1 << 16
#: As in a gzipped tar of zip files of workbooks.
MOST_LAYERS = 4


class Meter:
    """One serves a file and all that is unpacked from it. Make it outside any record's `Scope`."""

    def __init__(self, name: str, limit: int | None = None) -> None:
        self.limit = limit
        self._name = name
        self._is_charged = is_counted()
        self._count = self._packed = 0
        self._kept = Charge(f"reading {name:.100}")

    def content(
        self, stream: IO[bytes], head: bytes = b"", cost: Callable[[bytes], int] = reading_cost
    ) -> io.BufferedReader:
        """For a parser. The record that is being built is charged for these bytes."""

        def count(data: bytes) -> None:
            self.count(len(data))
            if self._is_charged:
                hold(f"a record of {self._name:.100}", cost(data))

        return resumed(head, stream, count)

    def packing(self, stream: IO[bytes], head: bytes = b"") -> io.BufferedReader:
        """For an archive or a decompressor, whose content is counted when it is read."""
        size = 0

        def count(data: bytes) -> None:
            nonlocal size
            size += len(data)
            self._check(size)
            self.count_packed(len(data))

        return resumed(head, stream, count)

    def count(self, size: int) -> None:
        """For content that comes of no stream, such as a string that many cells share."""
        self._count += size
        self._check(self._count)

    def count_packed(self, size: int) -> None:
        """Every layer of packing may be as large as the limit."""
        self._packed += size
        self._check(self._packed // MOST_LAYERS)

    @contextmanager
    def keeping(self) -> Iterator[Callable[[int], None]]:
        """Gives a function that charges for what outlives a record, until the block ends."""
        total = 0

        def keep(size: int) -> None:
            nonlocal total
            self._kept.add(size)
            total += size

        try:
            yield keep
        finally:
            self._kept.add(-total)

    @contextmanager
    def copy(self, stream: IO[bytes]) -> Iterator[IO[bytes]]:
        """A copy that can seek. A server's is in memory, where it can be charged."""
        with (
            io.BytesIO() if self._is_charged else tempfile.TemporaryFile() as copy,
            self.keeping() as keep,
        ):
            if self._is_charged:
                stream = resumed(b"", stream, lambda data: keep(len(data) * 5 // 4))
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy

    def _check(self, size: int) -> None:
        if self.limit is not None and size > self.limit:
            raise LimitError(f"{self._name} holds more than the limit of {self.limit:,} bytes")


def resumed(
    head: bytes, rest: IO[bytes], watch: Callable[[bytes], object] = len
) -> io.BufferedReader:
    """The bytes already taken from a stream that cannot seek, and then the rest of it."""
    return io.BufferedReader(_Resumed(head, rest, watch), _BUFFER)


class _Resumed(io.RawIOBase):
    def __init__(self, head: bytes, rest: IO[bytes], watch: Callable[[bytes], object]) -> None:
        self._head = io.BytesIO(head)
        # read1 hands over what a pipe has now, and does not wait for a full buffer.
        self._read = getattr(rest, "read1", rest.read)
        self._watch = watch
        self._ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer))
        if len(data) < len(buffer) and not self._ended:
            more = self._read(len(buffer) - len(data))
            # Asked again, a terminal would wait for a second Ctrl-D.
            self._ended = not more
            data += more
        self._watch(data)
        buffer[: len(data)] = data
        return len(data)
