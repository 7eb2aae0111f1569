"""One job's status, and cancelling, deleting or continuing it."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from mamba.server import HttpError, Response
from mamba.store import Job, State
from mamba_api.jobs.route import MAX_NUMBER, Route
from mamba_api.jobs.status import JobStatus
from mamba_api.openapi import operation


class MoreRequest(Struct, forbid_unknown_fields=True):
    count: Annotated[int, Meta(gt=0, le=MAX_NUMBER)]


class _JobRoute(Route):
    def status(self, job: Job) -> Response:
        return Response.json(JobStatus.of(job, self.plugin.runner.store.failures(job.id)))


class OneJob(_JobRoute):
    path = "/v1/jobs/{id}"
    methods = ("GET", "DELETE")
    openapi: ClassVar[Mapping[str, Any]] = {
        "get": operation("A job's status", JobStatus),
        "delete": operation("Stop a job and delete its results", None, status=204),
    }

    def get(self) -> Response:
        return self.status(self.plugin.runner.store.get(self.request.params["id"]))

    def delete(self) -> Response:
        self.plugin.runner.delete(self.request.params["id"])
        return Response(status=204)


class Cancel(_JobRoute):
    path = "/v1/jobs/{id}/cancel"
    methods = ("POST",)
    openapi: ClassVar[Mapping[str, Any]] = {
        "post": operation("Stop a job and keep its results so far", JobStatus)
    }

    def post(self) -> Response:
        return self.status(self.plugin.runner.cancel(self.request.params["id"]))


class More(_JobRoute):
    path = "/v1/jobs/{id}/more"
    methods = ("POST",)
    openapi: ClassVar[Mapping[str, Any]] = {
        "post": operation("Ask for the next documents of a job", JobStatus, body=MoreRequest)
    }

    def post(self) -> Response:
        count = self.request.json(MoreRequest).count
        job = self.plugin.runner.want_more(self.request.params["id"], count)
        if job.state in (State.CANCELLED, State.FAILED):
            raise HttpError(409, f"the job is {job.state}, so it cannot go on")
        return self.status(job)
