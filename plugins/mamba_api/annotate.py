"""`/v1/annotate`: the names in a text, or in each of several."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from mamba.mentions import match_object
from mamba.server import Handler, Next, Outcome, Priority, Response, Stream
from mamba_api.annotate_request import AnnotateRequest, InputDocument, read_annotate_request
from mamba_api.annotator import Annotator
from mamba_api.openapi import TAG_PARAMETERS, json_reply, query_parameter

if TYPE_CHECKING:
    from mamba_api import Api

# In characters: some thirty abstracts.
_BATCH_SIZE = 64 * 1024
_SIZE_OF_A_DOCUMENT = 256
_JSON = "application/json"


Annotation = match_object("Annotation")


class AnnotatedText(msgspec.Struct):
    annotations: list[Annotation]  # type: ignore[valid-type]


class AnnotatedDocument(AnnotatedText):
    id: str | int | None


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
        if len(self.request.body) > _BATCH_SIZE:
            return Next("parse", self._parse_large, Priority.BULK)
        self._parse()
        return self._tag()

    def _parse_large(self) -> Outcome:
        self._parse()
        return Next("tag", self._tag, Priority.BULK)

    def _parse(self) -> None:
        self._asked = read_annotate_request(self.request)
        self._annotator = Annotator(self.plugin.dictionary.tagger, self._asked)

    def _tag(self) -> Outcome:
        documents = self._asked.documents
        if documents is None:
            return Response(b'{"annotations":%b}' % self._annotator.one(self._asked), _JSON)
        pieces = _reply_pieces(self._annotator, documents)
        if len(self.request.body) + _SIZE_OF_A_DOCUMENT * len(documents) <= _BATCH_SIZE:
            return Response(b"".join(pieces), _JSON)
        return Response(_Batches(pieces), _JSON)


class _Batches(Stream):
    """Each batch takes its own turn in the queue, once the client has read the one before."""

    queue = "tag"

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces

    def read(self) -> bytes | None:
        return next(self._pieces, None)


def _reply_pieces(annotator: Annotator, documents: Sequence[InputDocument]) -> Iterator[bytes]:
    yield b'{"documents":['
    for number, batch in enumerate(_batches(documents)):
        yield (b"," if number else b"") + b",".join(
            b'{"id":%b,"annotations":%b}' % (msgspec.json.encode(document.id), annotations)
            for document, annotations in zip(batch, annotator.many(batch), strict=True)
        )
    yield b"]}"


def _batches(documents: Sequence[InputDocument]) -> Iterator[list[InputDocument]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += _SIZE_OF_A_DOCUMENT + len(document.text) + len(document.title or "")
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
