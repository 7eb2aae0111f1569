"""`/v1/jobs`: starting a job, and listing them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from mamba.errors import InputError
from mamba.jobs import AnySource, Callback, Order
from mamba.mentions import TagOptions
from mamba.server import HttpError, Response
from mamba.sources import DocumentServer, Pmc, PubMed, Record
from mamba_api.annotate_request import InputDocument
from mamba_api.jobs.lines import JsonLines, Options
from mamba_api.jobs.route import LIMIT, MAX_NUMBER, NUMERIC_CURSOR, Route
from mamba_api.jobs.status import JobStatus
from mamba_api.openapi import operation

Id = Annotated[str, Meta(max_length=1000)] | int


class JobServer(Struct, forbid_unknown_fields=True):
    url: str
    ids: list[Id]
    key: str = "abstracts"


class JobRequest(TagOptions, frozen=True, forbid_unknown_fields=True):
    documents: tuple[InputDocument, ...] = ()
    pmids: tuple[Id, ...] = ()
    pmcids: tuple[Id, ...] = ()
    server: JobServer | None = None
    include_text: bool = False
    limit: Annotated[int, Meta(ge=0, le=MAX_NUMBER)] | None = None
    callback: str | None = None
    cache: bool = True

    @property
    def total(self) -> int:
        on_server = len(self.server.ids) if self.server else 0
        return len(self.documents) + len(self.pmids) + len(self.pmcids) + on_server

    def order(self, *, trusted: bool) -> Order:
        if not self.total:
            raise InputError("give documents, pmids, pmcids, or a server with ids")
        groups: list[tuple[AnySource, Sequence[Id]]] = [
            (PubMed(), self.pmids),
            (Pmc(), self.pmcids),
        ]
        if self.server:
            groups.append(
                (DocumentServer(self.server.url, self.server.key, trusted), self.server.ids)
            )
        return Order(
            options=Options(self.include_text, **self.changed()),
            given=(_record(number, document) for number, document in enumerate(self.documents, 1)),
            ids=[(source, list(map(str, ids))) for source, ids in groups if ids],
            callback=None if self.callback is None else Callback(self.callback, trusted),
            limit=self.limit,
            cached=self.cache,
        )


def _record(number: int, document: InputDocument) -> Record:
    id = str(number if document.id is None else document.id)
    if document.title is None:
        return Record(id, document.text)
    return Record.titled(id, document.title, document.text)


def _check_lengths(documents: Sequence[InputDocument], most: int) -> None:
    """A job's body may be larger than others, but each text in it is tagged whole."""
    for number, document in enumerate(documents, 1):
        if len(document.text) + len(document.title or "") > most:
            raise HttpError(
                413, f"document {number} is over {most} characters (limits.body_bytes); split it"
            )


class JobList(Struct):
    jobs: list[JobStatus]
    next: int | None


class AllJobs(Route):
    path = "/v1/jobs"
    methods = ("GET", "POST")
    stores_body = True
    openapi: ClassVar[Mapping[str, Any]] = {
        "post": operation("Start a job", JobStatus, body=JobRequest, status=202),
        "get": operation("List all jobs, newest first", JobList, NUMERIC_CURSOR, LIMIT),
    }

    def post(self) -> Response:
        asked = self.request.json(JobRequest)
        self.plugin.runner.check_size(asked.total)
        _check_lengths(asked.documents, self.server.config.limits.body_bytes)
        self.plugin.dictionary.tagger.search(asked)  # Refuses bad options now.
        order = asked.order(trusted=self.request.admin)
        job = self.plugin.runner.submit(JsonLines, order, self.request.client)
        location = {"Location": f"/v1/jobs/{job.id}"}
        return Response.json(JobStatus.of(job), status=202, headers=location)

    def get(self) -> Response:
        if self.server.public:  # Whoever has a job's id can read and cancel it.
            self.server.require_admin(self.request)
        limit, skip = self.page_size(), self.number("cursor", 0)
        jobs = self.plugin.runner.store.newest(limit + 1, skip)
        following = skip + limit if len(jobs) > limit else None
        return Response.json(JobList([JobStatus.of(job) for job in jobs[:limit]], following))
