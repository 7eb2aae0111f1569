"""`GET /v1/pipelines`: each configured pipeline's steps, with their timings."""

from typing import TYPE_CHECKING

import msgspec

from mamba.pipeline import Pipeline
from mamba.server import Handler, Outcome, Response
from mamba_api.openapi import json_reply

if TYPE_CHECKING:
    from mamba_api.pipelines import Pipelines


class StepSummary(msgspec.Struct):
    name: str
    reads: list[str]
    writes: list[str]
    documents: int = 0
    seconds: float = 0
    skipped: int = 0
    failed: int = 0


class PipelineSummaries(msgspec.Struct):
    pipelines: dict[str, list[StepSummary]]


class ListPipelines(Handler):
    path = "/v1/pipelines"
    openapi = {  # noqa: RUF012
        "get": {
            "summary": "The configured pipelines",
            "responses": {"200": json_reply("Each step, with its totals.", PipelineSummaries)},
        }
    }
    plugin: "Pipelines"

    def start(self) -> Outcome:
        summaries = {name: _summary(each) for name, each in self.plugin.pipelines.items()}
        return Response.json(PipelineSummaries(summaries))


def _summary(pipeline: Pipeline) -> list[StepSummary]:
    totals = {timing.step: timing[1:] for timing in pipeline.timings}
    return [
        StepSummary(name, list(step.reads), list(step.writes), *totals.get(name, ()))
        for name, step in pipeline.steps.items()
    ]
