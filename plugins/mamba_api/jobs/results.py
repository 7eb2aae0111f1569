"""Reading a job's results while it runs: in pages, or as one stream."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from mamba.errors import InputError
from mamba.server import HttpError, Response, Server, Stream
from mamba.store import DamagedError, NotFoundError
from mamba.store.job_tables import Job, State
from mamba.store.jobs import JobStore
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

    def read(self, limit: int) -> list[bytes]:
        """Up to `limit` lines, all from one batch.

        `job` is read first, so if it has ended and there are no lines, none will come.
        """
        self.job = self._store.get(self.job.id)
        if self._restarts is None or not self._position:
            self._restarts = self.job.restarts
        try:
            for result in self._store.results(self.job.id, self._position, limit=1):
                if self.job.state in (State.CANCELLED, State.FAILED):  # No gap will be filled.
                    self._position = max(self._position, result.first)
                if (skip := self._position - result.first) >= 0:
                    lines = self._store.read(self.job.id, result).split(b"\n")[:-1]
                    self._position += len(wanted := lines[skip : skip + limit])
                    return wanted
            return []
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
        documents: list[Any] = []
        size, is_exhausted = 0, False
        while not is_exhausted and len(documents) < limit and size < _PAGE_BYTES:
            lines = reader.read(limit - len(documents))
            documents += map(msgspec.Raw, lines)
            size, is_exhausted = size + sum(map(len, lines)), not lines
        more = reader.expects_more or not (is_exhausted or reader.is_at_end)
        return Response.json(ResultPage(documents, reader.cursor, more, State(reader.job.state)))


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

    def read(self) -> bytes | None:
        if self._has_ended:
            return None
        try:
            lines = self._reader.read(MAX_PAGE)
        except (HttpError, NotFoundError, DamagedError) as error:
            return self._last_line(str(error))
        job = self._reader.job
        if lines:
            self._poll = _SHORTEST_POLL
            return b"\n".join(lines) + b"\n"
        if self._reader.expects_more:
            self._server.call_later(self._poll, self.wake)
            self._poll = min(2 * self._poll, _LONGEST_POLL)
            return b""
        if job.done < job.total and job.state != State.PAUSED:
            return self._last_line(job.error or f"the job was {job.state}")
        return None

    def _last_line(self, error: str) -> bytes:
        self._has_ended = True
        return msgspec.json.encode({"error": error}) + b"\n"
