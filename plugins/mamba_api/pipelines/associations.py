"""`/v1/associations`: the entities that a file's documents name together."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta, field

from mamba.associations import Question, Ranking, Tally, wanted_ids
from mamba.budget import Scope
from mamba.errors import InputError, MambaError
from mamba.mentions import comma_list
from mamba.server import Handler, Next, Outcome, Priority, Response
from mamba_api.openapi import TAG_PARAMETERS, json_reply
from mamba_api.parameters import described, refuse_others, take
from mamba_api.pipelines.options import FILE_BODY, ReadingOptions, parameters_of
from mamba_api.pipelines.tagging import Tagging, TagSwitch
from mamba_api.pipelines.turns import in_turns, reading_turn
from mamba_api.pipelines.upload import Upload, within_limit

if TYPE_CHECKING:
    from mamba_api.pipelines import Pipelines


class PairOptions(msgspec.Struct):
    between: Annotated[str, Meta(description="Two types, such as CHEMICAL,DISEASE.")] = ""
    wanted: Annotated[
        str, Meta(description="Ids of second entities to keep, each with all that lies under it.")
    ] = field(name="with", default="")
    roll_up: Annotated[bool, Meta(description="Count each entity for its ancestors too.")] = False
    merge_orthologs: Annotated[bool, Meta(description="Count a gene as its human one.")] = False
    min_documents: Annotated[int, Meta(ge=1, le=1 << 32)] = 1
    limit: Annotated[int, Meta(ge=1, le=100_000, description="The most pairs.")] = 1000
    evidence: Annotated[int, Meta(ge=0, le=1000, description="The most sentences a pair.")] = 1


class Associations(Handler):
    path = "/v1/associations"
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": {
            "summary": "Rank the pairs of entities that documents name together",
            "parameters": [*described(PairOptions, ReadingOptions, TagSwitch), *TAG_PARAMETERS],
            "requestBody": FILE_BODY,
            "responses": {"200": json_reply("The pairs, with their sentences.", Ranking)},
        }
    }
    plugin: "Pipelines"

    def start(self) -> Outcome:
        parameters, tagger = parameters_of(self.request), self.plugin.dictionary.tagger
        self._asked = asked = take(parameters, PairOptions)
        self._reading = take(parameters, ReadingOptions)
        self._tagging = Tagging(tagger, self.request, parameters)
        refuse_others(parameters)
        types = comma_list(asked.between.upper())
        if len(types) != 2:
            raise InputError("give two types, as in between=CHEMICAL,DISEASE")
        self._tagging.check_types(types)
        question = Question(
            first=types[0],
            second=types[1],
            wanted=wanted_ids(tagger, comma_list(asked.wanted), types[1], "`with`"),
            roll_up=asked.roll_up,
            merge_orthologs=asked.merge_orthologs,
        )
        self._tally = Tally(question, tagger)
        return reading_turn(self._read, self.request)

    def _read(self) -> Next:
        limit, is_given = self.server.config.limits.body_bytes, self._tagging.is_given
        upload = Upload(self.request, self._reading, annotations=is_given, max_bytes=limit)
        return in_turns(self._count(upload), self.request)

    def _count(self, upload: Upload) -> Generator[None, None, Next]:
        for document in upload:
            if isinstance(document, MambaError):
                raise document
            with Scope():
                part = self._tally.part(document, self._tagging.matches(within_limit(document)))
            self._tally.add(part)
            yield
        # In the lane of the uploads, since ranking cannot pause either.
        return Next("parse", lambda: self._rank(upload), Priority.BULK, "uploads")

    def _rank(self, upload: Upload) -> Response:
        asked = self._asked
        ranking = self._tally.ranking(
            limit=asked.limit, evidence=asked.evidence, least_documents=asked.min_documents
        )
        return Response.json(ranking, headers=upload.headers)
