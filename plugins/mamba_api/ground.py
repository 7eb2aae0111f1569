"""`/v1/ground`: what each of many untidy names may mean."""

import time
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta

from mamba.budget import hold
from mamba.errors import LimitError
from mamba.server import Handler, Next, Outcome, Priority, Response
from mamba.tagger import LONGEST_GROUNDED_NAME, Candidate
from mamba_api.openapi import operation

if TYPE_CHECKING:
    from mamba_api import Api

MOST_NAMES = 10_000
_SMALL_BODY = 16 * 1024
_SECONDS_IN_A_TURN = 0.01
_BYTES_PER_RESULT = 150


class GroundRequest(msgspec.Struct, forbid_unknown_fields=True):
    names: Annotated[
        list[str | None],
        Meta(
            description=f"At most {MOST_NAMES:,}, of up to {LONGEST_GROUNDED_NAME:,} characters.",
            examples=[["metfromin 500 mg", "IFNg"]],
        ),
    ]
    types: Annotated[list[str] | None, Meta(description="By default, all.")] = None
    organisms: Annotated[
        list[int | str] | None, Meta(description="Whose genes, as taxon numbers or names.")
    ] = None
    limit: Annotated[int, Meta(ge=1, le=100, description="The most candidates for a name.")] = 5


CandidateObject = msgspec.defstruct(
    "Candidate", list(Candidate.__annotations__.items()), module=__name__
)


class GroundedName(msgspec.Struct):
    name: str | None
    candidates: Annotated[list[CandidateObject], Meta(description="Best first.")]  # type: ignore[valid-type]


class GroundedNames(msgspec.Struct):
    results: Annotated[list[GroundedName], Meta(description="One for each name, in order.")]


class Ground(Handler):
    path = "/v1/ground"
    methods = ("POST",)
    queue = "tag"
    openapi = {  # noqa: RUF012
        "post": operation(
            "The entities that misspelt or reworded names may mean",
            GroundedNames,
            body=GroundRequest,
        )
    }
    plugin: "Api"

    def start(self) -> Outcome:
        if len(self.request.body) > _SMALL_BODY:
            return Next("parse", self._parse_large, Priority.BULK)
        self._parse()
        return self._ground_some()

    def _parse_large(self) -> Outcome:
        self._parse()
        return Next("tag", self._ground_some, Priority.BULK)

    def _parse(self) -> None:
        asked = self.request.json(GroundRequest)
        if len(asked.names) > MOST_NAMES:
            raise LimitError(f"`names` takes at most {MOST_NAMES:,}; send them in parts")
        for at, name in enumerate(asked.names):
            if name and len(name) > LONGEST_GROUNDED_NAME:
                raise LimitError(f"`names[{at}]` has over {LONGEST_GROUNDED_NAME:,} characters")
        tagger = self.plugin.dictionary.tagger
        self._grounder = tagger.grounder(asked.types, asked.organisms, asked.limit)
        self._names = iter(asked.names)
        self._results: list[msgspec.Raw] = []

    def _ground_some(self) -> Outcome:
        """A long list takes turns with other requests."""
        end = time.monotonic() + _SECONDS_IN_A_TURN
        for name in self._names:
            found = [CandidateObject(*each) for each in self._grounder.ground(name or "")]
            result = msgspec.json.encode(GroundedName(name, found))
            hold("the reply", _BYTES_PER_RESULT + 3 * len(result))  # Its copy grows ahead.
            self._results.append(msgspec.Raw(result))
            if time.monotonic() > end:
                return Next("tag", self._ground_some, Priority.BULK)
        return Response.json({"results": self._results})
