"""Long work as short turns in a queue, and its reply from a temporary file."""

import io
import time
from collections.abc import Generator
from typing import IO

from mamba.jobs.http_errors import as_http_errors
from mamba.server import Next, Outcome, Priority, Request, Response, Stream

_TURN_SECONDS = 0.003
_SMALL_BODY = 64 * 1024
_PIECE_BYTES = 256 * 1024

#: Yields wherever it can pause, and returns the reply.
Work = Generator[None, None, Response]


def in_turns(work: Work, request: Request, queue: str = "tag", lane: str | None = None) -> Next:
    """Only the first turn of a small request goes ahead of bulk work."""

    @as_http_errors()
    def turn() -> Outcome:
        deadline = time.monotonic() + _TURN_SECONDS
        try:
            next(work)
            while time.monotonic() < deadline:
                next(work)
        except StopIteration as end:
            reply: Response = end.value
            return reply
        return Next(queue, turn, Priority.BULK, lane)

    priority = Priority.INTERACTIVE if len(request.body) <= _SMALL_BODY else Priority.BULK
    return Next(queue, turn, priority, lane)


def body_of(file: IO[bytes]) -> bytes | Stream:
    """Takes over the file, and closes it."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if size > _PIECE_BYTES:
        return _FileBody(file)
    with file:
        return file.read()


class _FileBody(Stream):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self) -> bytes | None:
        return self._file.read(_PIECE_BYTES) or None

    def close(self) -> None:
        self._file.close()
