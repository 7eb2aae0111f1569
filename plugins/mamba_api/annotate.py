"""`/v1/annotate`: the names in a text, or in each of several."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta

from mamba.budget import Charge
from mamba.mentions import match_object
from mamba.server import Handler, Next, Outcome, Priority, Response, Server, Stream
from mamba_api.annotate_request import AnnotateRequest, read_annotate_request
from mamba_api.annotator import (
    BATCH_SIZE,
    PIECE_BYTES,
    SIZE_OF_A_DOCUMENT,
    WAIT,
    Annotator,
    cost_of_joining,
    tagger_input,
)
from mamba_api.openapi import TAG_PARAMETERS, json_reply, query_parameter

if TYPE_CHECKING:
    from mamba_api import Api

_WAIT_SECONDS = 0.5
_JSON = "application/json"


Annotation = match_object("Annotation")


class AnnotatedText(msgspec.Struct):
    annotations: list[Annotation]  # type: ignore[valid-type]


class AnnotatedDocument(AnnotatedText):
    id: str | int | None
    error: Annotated[str, Meta(description="Only if it could not be tagged.")] = ""


class AnnotatedDocuments(msgspec.Struct):
    documents: list[AnnotatedDocument]


_OPTIONS = [
    query_parameter("title", "Offsets then count over title, one space, text."),
    query_parameter("id", "Selects the rules made for this document."),
    *TAG_PARAMETERS,
]
_OPENAPI = {
    "get": {
        "summary": "Find and link the names in a text",
        "parameters": [query_parameter("text", "The text.", required=True), *_OPTIONS],
        "responses": {"200": json_reply("The annotations, in text order.", AnnotatedText)},
    },
    "post": {
        "summary": "Find and link the names in a text, or in several documents",
        "parameters": _OPTIONS,
        "requestBody": {
            "required": True,
            "content": {
                _JSON: {"schema": AnnotateRequest, "example": {"text": "TP53 in asthma"}},
                "text/plain": {"schema": {"type": "string"}},
            },
        },
        "responses": {
            "200": json_reply(
                "The annotations, in text order.", {"anyOf": [AnnotatedText, AnnotatedDocuments]}
            )
        },
    },
}


class Annotate(Handler):
    path = "/v1/annotate"
    methods = ("GET", "POST")
    # To parse a small request costs less than to hand it from one thread to another.
    queue = "tag"
    openapi = _OPENAPI
    plugin: "Api"

    def start(self) -> Outcome:
        if len(self.request.body) > BATCH_SIZE:
            return Next("parse", self._parse_large, Priority.BULK)
        self._parse()
        return self._tag()

    def _parse_large(self) -> Outcome:
        self._parse()
        return Next("tag", self._tag, Priority.BULK)

    def _parse(self) -> None:
        asked, plugin = read_annotate_request(self.request), self.plugin
        self._annotator = Annotator(
            plugin.dictionary.tagger, asked, plugin.settings.max_output_bytes
        )
        self._documents, text = asked.documents, asked.text or ""
        # The joined text then takes the place of its parts, which are charged already.
        with Charge("the text", cost_of_joining(asked.title, text)):
            self._text = tagger_input(text, asked.title, asked.id)

    def _tag(self) -> Outcome:
        if self._documents is None:
            reply = self._annotator.one(self._text)
            if isinstance(reply, bytes):
                return Response(reply, _JSON)
            return Response(_Pieces(self.server, reply), _JSON)
        pieces, first = self._annotator.many(self._documents), b""
        if len(self.request.body) + SIZE_OF_A_DOCUMENT * len(self._documents) <= BATCH_SIZE:
            for piece in pieces:
                first += piece
                if not piece or len(first) > PIECE_BYTES:
                    break
            else:
                return Response(first, _JSON)
        return Response(_Pieces(self.server, chain(filter(None, [first]), pieces)), _JSON)


class _Pieces(Stream):
    """Each piece takes its own turn in the queue, once the client has read the one before."""

    queue = "tag"

    def __init__(self, server: Server, pieces: Iterator[bytes]) -> None:
        self._server = server
        self._pieces = pieces

    def read(self) -> bytes | None:
        if (piece := next(self._pieces, None)) == WAIT:
            self._server.call_later(_WAIT_SECONDS, self.wake)
        return piece

    def close(self) -> None:
        self._pieces = iter(())
