"""Reading a job's results while it runs: in pages, or as one stream."""

import io
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from mamba.budget import hold
from mamba.errors import InputError
from mamba.server import HttpError, Response, Server, Stream
from mamba.store import DamagedError, Job, JobStore, NotFoundError, State
from mamba_api.jobs.lines import JsonLines
from mamba_api.jobs.route import LIMIT, MAX_PAGE, Route
from mamba_api.openapi import operation, query_parameter

# The job's restarts, if known, and then a position.
_CURSOR = r"(?:([0-9]{1,9})-)?([0-9]{1,9})"
_CURSOR_PARAMETER = query_parameter(
    "cursor", "The previous page's, or how many documents to skip.", pattern=f"^{_CURSOR}$"
)
_PAGE_BYTES = 4_000_000
# Another process may be running the job, so a waiting stream has to look for itself.
_SHORTEST_POLL, _LONGEST_POLL = 0.02, 0.5


class ResultPage(Struct):
    documents: list[dict[str, Any]]
    #: Where to read on.
    cursor: str
    #: Whether reading on can give anything, without asking the job for more.
    more: bool
    state: State


class Reader:
    """Reads documents in the order in which they were asked for, up to the first gap."""

    def __init__(self, store: JobStore, job_id: str, cursor: str) -> None:
        found = re.fullmatch(_CURSOR, cursor)
        if not found:
            raise InputError("cursor must come from an earlier page, or be a number of documents")
        self._store = store
        self.job: Job = store.get(job_id)
        if self.job.kind != JsonLines.kind:
            raise HttpError(409, f"the results of a {self.job.kind} job go to its callback only")
        self._restarts = int(found[1]) if found[1] else None
        self._position = int(found[2])

    @property
    def cursor(self) -> str:
        return f"{self._restarts}-{self._position}" if self._position else "0"

    def read(self, limit: int, size: int) -> tuple[int, int, Iterator[bytes]]:
        """Up to `limit` lines of one batch: how many, their bytes, and their content in pieces.

        Only a single line may pass `size`. `job` is read first, so if it has ended and there are
        no lines, none will come.
        """
        self.job = job = self._store.get(self.job.id)
        if self._restarts is None or not self._position:
            self._restarts = job.restarts
        with self._same_start():
            for result in self._store.results(job.id, self._position, limit=1):
                if job.state in (State.CANCELLED, State.FAILED):  # No gap will be filled.
                    self._position = max(self._position, result.first)
                if (skip := self._position - result.first) >= 0:
                    lines = self._store.find_lines(job.id, result, skip, limit, size)
                    pieces = self._checked(self._store.read_lines(job.id, lines))
                    return lines.number, lines.end - lines.start, pieces
        return 0, 0, iter(())

    def advance(self, lines: int) -> None:
        self._position += lines

    def _checked(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        while True:
            with self._same_start():
                piece = next(pieces, None)
            if piece is None:
                return
            yield piece

    @contextmanager
    def _same_start(self) -> Iterator[None]:
        try:
            yield
        finally:  # A restart or a deletion also explains results that look damaged.
            if self._store.get(self.job.id).restarts != self._restarts:
                raise HttpError(
                    409, "the dictionary changed, so the job started again; read from the start"
                )

    @property
    def expects_more(self) -> bool:
        return self.job.state == State.RUNNING

    @property
    def is_at_end(self) -> bool:
        return self._position >= self.job.wanted


class _ResultRoute(Route):
    def reader(self) -> Reader:
        cursor = self.request.query.get("cursor") or "0"
        return Reader(self.plugin.runner.store, self.request.params["id"], cursor)


class Results(_ResultRoute):
    path = "/v1/jobs/{id}/results"
    openapi: ClassVar[Mapping[str, Any]] = {
        "get": operation("A page of a job's results", ResultPage, _CURSOR_PARAMETER, LIMIT)
    }

    def get(self) -> Response:
        limit, reader = self.page_size(), self.reader()
        opening = b'{"documents":['
        body, count, is_exhausted = io.BytesIO(), 0, False
        body.write(opening)
        while not is_exhausted and count < limit:
            room = _PAGE_BYTES - body.tell()
            lines, size, pieces = reader.read(limit - count, room)
            if count and lines and size > room:
                break
            hold("a page of results", size * 5 // 4)
            body.writelines(piece.replace(b"\n", b",") for piece in pieces)
            reader.advance(lines)
            count, is_exhausted = count + lines, not lines
        more = reader.expects_more or not (is_exhausted or reader.is_at_end)
        page = msgspec.json.encode(ResultPage([], reader.cursor, more, State(reader.job.state)))
        body.seek(-bool(count), io.SEEK_END)  # Over the last comma.
        body.write(page.removeprefix(opening))
        return Response(body.getvalue(), "application/json")


class ResultStream(_ResultRoute):
    path = "/v1/jobs/{id}/stream"
    openapi: ClassVar[Mapping[str, Any]] = {
        "get": operation(
            "A job's results as JSON Lines, until it ends or pauses",
            {"type": "string"},
            _CURSOR_PARAMETER,
            media_type=JsonLines.content_type,
        )
    }

    def get(self) -> Response:
        headers = {"X-Accel-Buffering": "no"}  # Or nginx would hold early results back.
        return Response(_Lines(self.server, self.reader()), JsonLines.content_type, headers=headers)


class _Lines(Stream):
    """If it cannot give all that was asked for, its last line has an `error` and no `id`."""

    def __init__(self, server: Server, reader: Reader) -> None:
        self._server = server
        self._reader = reader
        self._poll = _SHORTEST_POLL
        self._has_ended = False
        self._pieces: Iterator[bytes] = iter(())
        self._is_within_line = False

    def read(self) -> bytes | None:
        if self._has_ended:
            return None
        try:
            if not (piece := next(self._pieces, b"")):
                lines, _, self._pieces = self._reader.read(MAX_PAGE, sys.maxsize)
                self._reader.advance(lines)
                piece = next(self._pieces, b"")
        except (HttpError, NotFoundError, DamagedError) as error:
            return self._last_line(str(error))
        job = self._reader.job
        if piece:
            self._poll = _SHORTEST_POLL
            self._is_within_line = not piece.endswith(b"\n")
            return piece
        if self._reader.expects_more:
            self._server.call_later(self._poll, self.wake)
            self._poll = min(2 * self._poll, _LONGEST_POLL)
            return b""
        if job.done < job.total and job.state != State.PAUSED:
            return self._last_line(job.error or f"the job was {job.state}")
        return None

    def _last_line(self, error: str) -> bytes:
        self._has_ended = True
        return b"\n" * self._is_within_line + msgspec.json.encode({"error": error}) + b"\n"
