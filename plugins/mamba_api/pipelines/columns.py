"""`/v1/columns`: the columns of a table file, and which of them would be read."""

import io

import msgspec

from mamba.formats import Headings, headings_in, on_own_thread
from mamba.server import Handler, Outcome, Response
from mamba_api.openapi import json_reply
from mamba_api.parameters import described, refuse_others, take
from mamba_api.pipelines.options import FILE_BODY, ReadingOptions, parameters_of
from mamba_api.pipelines.turns import reading_turn
from mamba_api.pipelines.upload import file_in, with_parameters_named


class Tables(msgspec.Struct):
    tables: list[Headings]


class Columns(Handler):
    path = "/v1/columns"
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": {
            "summary": "List the columns of a CSV, TSV or Excel file",
            "parameters": described(ReadingOptions),
            "requestBody": FILE_BODY,
            "responses": {"200": json_reply("A table for each sheet.", Tables)},
        }
    }

    def start(self) -> Outcome:
        parameters = parameters_of(self.request)
        self._options = take(parameters, ReadingOptions)
        refuse_others(parameters)
        return reading_turn(self._answer, self.request)

    def _answer(self) -> Response:
        with with_parameters_named():
            return Response.json(Tables(on_own_thread(self._read)))

    def _read(self) -> list[Headings]:
        body, name = file_in(self.request, self._options)
        reading = self._options.for_reader(self.server.config.limits.body_bytes)
        return headings_in(io.BytesIO(body), self._options.format, name=name, options=reading)
