"""`/v1/checkpoints`: documents with their annotations, handed on through routing keys."""

import zlib
from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar, Self

from msgspec import Struct
from msgspec.structs import astuple

from mamba.budget import hold
from mamba.document import ENTITIES, Document, deserialize, entities_of, serialize
from mamba.errors import InputError
from mamba.mentions import Match, match_object
from mamba.server import Response
from mamba.store import MAX_KEY_LENGTH, NO_SUCH_CHECKPOINT, CheckpointInfo, NotFoundError
from mamba_api.jobs.route import LIMIT, NUMERIC_CURSOR, Route, moment
from mamba_api.openapi import operation, query_parameter

_ANNOTATION_BYTES = 400
_MAX_CRC = 2**32 - 1
_ROUTING_KEY = query_parameter(
    "routing_key", "Where checkpoints wait.", required=True, minLength=1, maxLength=MAX_KEY_LENGTH
)


PlainAnnotation = match_object("PlainAnnotation", forbid_unknown_fields=True, text=None)


class PlainDocument(Struct, forbid_unknown_fields=True):
    """The short way to write a document. One with a `version` is a whole serialized document."""

    text: str
    id: str | int = ""
    annotations: list[PlainAnnotation] | None = None  # type: ignore[valid-type]

    def document(self, id: str | None) -> Document:
        document = Document(id or str(self.id), self.text)
        if self.annotations is not None:
            hold("the annotations", _ANNOTATION_BYTES * len(self.annotations))
            matches = [Match(*astuple(each)) for each in self.annotations]
            for a in matches:
                if a.text is not None and a.text != self.text[a.start : a.end]:
                    raise InputError(f"the text at {a.start}-{a.end} is not its annotation's text")
            document.add_layer(ENTITIES, entities_of(matches))
        return document


class _Versioned(Struct):
    version: Any = None


class CheckpointStatus(Struct):
    id: str
    document_id: str
    routing_key: str
    crc: int
    size: int
    created: datetime
    expires: datetime

    @classmethod
    def of(cls, info: CheckpointInfo) -> Self:
        # A key stored from Python may hold a lone surrogate, which JSON in UTF-8 cannot.
        return cls(
            info.id,
            info.document_id.encode(errors="replace").decode(),
            info.routing_key.encode(errors="replace").decode(),
            info.crc,
            info.size,
            moment(info.created),
            moment(info.expires),
        )


class CheckpointList(Struct):
    checkpoints: list[CheckpointStatus]
    next: int | None


class Checkpoints(Route):
    path = "/v1/checkpoints"
    methods = ("GET", "POST")
    openapi: ClassVar[Mapping[str, Any]] = {
        "post": operation(
            "Store a document",
            CheckpointStatus,
            _ROUTING_KEY,
            query_parameter("document_id", "The body's own if absent.", maxLength=MAX_KEY_LENGTH),
            query_parameter("crc", "The body's CRC-32.", "integer", minimum=0, maximum=_MAX_CRC),
            body={"anyOf": [PlainDocument, {"type": "object", "required": ["version"]}]},
            status=201,
        ),
        "get": operation(
            "List a routing key, oldest first", CheckpointList, _ROUTING_KEY, NUMERIC_CURSOR, LIMIT
        ),
    }

    def post(self) -> Response:
        request, routing_key = self.request, self._routing_key()
        arrived = zlib.crc32(request.body)
        if (sent := self.number("crc", arrived, most=_MAX_CRC)) != arrived:
            raise InputError(f"the document arrived damaged: its CRC-32 is {arrived}, not {sent}")
        document_id = request.query.get("document_id")
        if request.json(_Versioned).version is None:
            document = request.json(PlainDocument).document(document_id)
            content = serialize(document)
        else:
            document, content = deserialize(request.body), request.body
        info = self.plugin.checkpoints.put(
            document_id or document.id, routing_key, content, client=request.client
        )
        location = {"Location": f"/v1/checkpoints/{info.id}"}
        return Response.json(CheckpointStatus.of(info), status=201, headers=location)

    def get(self) -> Response:
        cursor, limit = self.number("cursor", 0), self.page_size()
        page = self.plugin.checkpoints.page(self._routing_key(), cursor, limit)
        return Response.json(
            CheckpointList([*map(CheckpointStatus.of, page.checkpoints)], page.next)
        )

    def _routing_key(self) -> str:
        if not (key := self.request.query.get("routing_key")):
            raise InputError("give a routing key in the query: /v1/checkpoints?routing_key=KEY")
        return key


class OneCheckpoint(Route):
    path = "/v1/checkpoints/{id}"
    methods = ("GET", "DELETE")
    openapi: ClassVar[Mapping[str, Any]] = {
        "get": operation("The serialized document", {"type": "object"}),
        "delete": operation("Delete a checkpoint", None, status=204),
    }

    def get(self) -> Response:
        checkpoint = self.plugin.checkpoints.get(self.request.params["id"])
        return Response(
            checkpoint.content, "application/json", headers={"X-CRC32": str(checkpoint.crc)}
        )

    def delete(self) -> Response:
        if not self.plugin.checkpoints.delete(self.request.params["id"]):
            raise NotFoundError(NO_SUCH_CHECKPOINT)
        return Response(status=204)
