"""A step that runs on another server."""

import os
import time
from collections.abc import Sequence
from http import HTTPStatus

import msgspec

from mamba.document import ENTITIES, Annotation, Document, deserialize, serialize
from mamba.document.annotation import with_references
from mamba.errors import InputError, MambaError
from mamba.outbound import AddressPolicy, HttpClient, Reply, host_of
from mamba.pipeline.processor import Processor

#: A document as `serialize` writes it.
MEDIA_TYPE = "application/vnd.mamba-ner.document+json"
_MAX_REPLY_BYTES = 256_000_000
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_PAUSES_WHEN_BUSY = (0.2, 1, 2)


class _Problem(msgspec.Struct):
    detail: str


class Remote(Processor):
    """Posts the document, serialized, and takes the layers in `writes` from the reply.

    Whoever wrote the pipeline chose the host, so it may be a local one.
    """

    name = "remote"
    waits = True

    def __init__(
        self,
        url: str,
        *,
        reads: Sequence[str] = (),
        writes: Sequence[str] = (ENTITIES,),
        timeout: float = 60,
        token_variable: str | None = None,
    ) -> None:
        self.reads, self.writes = reads, writes
        self._url, self._host = url, host_of(url)
        self._client = HttpClient(
            AddressPolicy([self._host]),
            timeout=timeout,
            max_bytes=_MAX_REPLY_BYTES,
            settings="remote",
        )
        self._headers = {"Content-Type": MEDIA_TYPE, "Accept": MEDIA_TYPE}
        if token_variable:
            if token_variable not in os.environ:
                raise InputError(f"the environment variable {token_variable} is not set")
            self._headers["Authorization"] = f"Bearer {os.environ[token_variable].strip()}"

    def process(self, document: Document) -> None:
        answer = self._ask(serialize(document))
        if answer.text != document.text:
            raise MambaError(f"{self._host} answered with another text")
        if missing := [layer for layer in self.writes if layer not in answer.layers]:
            raise MambaError(f"{self._host} did not write the layer {missing[0]!r}")
        document.declare(*answer.types)
        # What refers to a copy of one of our annotations must refer to the annotation itself.
        ours = {
            id(copy): own
            for name, layer in document.layers.items()
            if name not in self.writes
            for copy, own in zip(answer.layers.get(name, ()), layer, strict=False)
            if (copy.start, copy.end, copy.type) == (own.start, own.end, own.type)
        }
        for each in with_references(a for name in self.writes for a in answer.layers[name]):
            each.features.update({key: _relinked(v, ours) for key, v in each.features.items()})
        for name in self.writes:
            document.add_layer(name, answer.layers[name])

    def _ask(self, body: bytes) -> Document:
        reply = self._client.fetch(self._url, body, self._headers)
        for pause in _PAUSES_WHEN_BUSY:
            if reply.status in _BUSY:
                time.sleep(pause)
                reply = self._client.fetch(self._url, body, self._headers)
        if reply.status != HTTPStatus.OK:
            raise MambaError(f"{self._host} answered {reply.status}{_detail(reply)}")
        try:
            return deserialize(reply.body)
        except InputError as error:
            raise MambaError(f"the answer of {self._host} is {error}") from None


def _relinked(value: object, ours: dict[int, Annotation]) -> object:
    if isinstance(value, tuple):
        return tuple(ours.get(id(item), item) for item in value)
    return ours.get(id(value), value)


def _detail(reply: Reply) -> str:
    try:
        return f": {msgspec.json.decode(reply.body, type=_Problem).detail!r:.300}"
    except (msgspec.DecodeError, UnicodeDecodeError):
        return ""
