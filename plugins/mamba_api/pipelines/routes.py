"""`/v1/documents` and `/v1/pipelines/NAME`: documents in any format, annotated, in another."""

import json
import logging
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any

from mamba.budget import Scope
from mamba.document import Document, serialize
from mamba.errors import InputError, LimitError, MambaError
from mamba.formats import BIOC_OFFSETS, WriteOptions, Writer, get_writer, with_pages
from mamba.pipeline import MEDIA_TYPE, DocumentError
from mamba.server import Handler, HttpError, Next, Outcome, Response, Spool
from mamba.store import StoreError
from mamba_api.openapi import TAG_PARAMETERS
from mamba_api.parameters import described, refuse_others, take
from mamba_api.pipelines.options import FILE_BODY, FormatOptions, parameters_of
from mamba_api.pipelines.tagging import Tagging, TagSwitch
from mamba_api.pipelines.turns import Work, in_turns, reading_turn
from mamba_api.pipelines.upload import Upload, too_much_output, within_limit

if TYPE_CHECKING:
    from mamba_api.pipelines import Pipelines

log = logging.getLogger(__name__)

_CAUSES_SHOWN = 5

Encode = Callable[[Document, Writer], bytes]


def _operation(summary: str, parameters: list[dict[str, Any]]) -> dict[str, Any]:
    reply = {"description": "The documents, in the format `to`.", "content": {"*/*": {}}}
    return {
        "post": {
            "summary": summary,
            "parameters": parameters,
            "requestBody": FILE_BODY,
            "responses": {"200": reply},
        }
    }


class _Serialized(Writer):
    """What the step `remote` reads."""

    media_type = MEDIA_TYPE
    bytes_per_value = 0  # `serialize` charges for itself.

    def _encode(self, document: Document) -> bytes:
        return serialize(document)


class _Conversion(Handler):
    """The reply starts only once it is whole, so a failure always gets its status."""

    methods = ("POST",)
    plugin: "Pipelines"

    def _take_options(self, parameters: dict[str, str]) -> None:
        self._options = options = take(parameters, FormatOptions)
        refuse_others(parameters)
        writing = WriteOptions(bioc_offsets=BIOC_OFFSETS[options.bioc_offsets])
        if self.request.media_type == MEDIA_TYPE and not options.to:
            self._writer: Writer = _Serialized(writing)
        else:
            self._writer = get_writer(options.to or "jsonl", writing)
        self._skipped = 0
        self._causes: list[str] = []
        self._noted: dict[str, str] = {}

    def _after_upload(
        self, encode: Encode, *, annotations: bool, queue: str = "tag", lane: str | None = None
    ) -> Next:
        def read() -> Next:
            limit = self.server.config.limits.body_bytes
            skips = self._options.on_error == "skip"
            upload = Upload(
                self.request, self._options, annotations=annotations, max_bytes=limit, skips=skips
            )
            if upload.has_pages:
                self._writer = with_pages(self._writer)
            self._noted = upload.headers
            return in_turns(self._convert(upload, encode), self.request, queue, lane)

        return reading_turn(read, self.request)

    def _convert(self, documents: Iterable[Document | MambaError], encode: Encode) -> Work:
        writer, media_type = self._writer, self._writer.media_type
        output = self.request.spool()
        yield from self._spool(documents, encode, output)
        if writer.needs_assembly:
            with output as spool:
                spool.seek(0)
                output = self.request.spool()
                media_type = writer.assemble_stream(spool, output)
        # An HTML reply is made of the caller's text.
        headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        if self._skipped:
            headers["X-Skipped-Count"] = str(self._skipped)
            headers["X-Skipped"] = json.dumps(self._causes)
        return Response(output.as_body(), media_type, headers=headers | self._noted)

    def _spool(
        self, documents: Iterable[Document | MambaError], encode: Encode, output: Spool
    ) -> Generator[None, None, None]:
        framing, written = self._writer.framing, 0
        for document in documents:
            if (part := self._encoded(document, encode)) is not None:
                if output.written + len(part) > (limit := self.plugin.settings.max_output_bytes):
                    raise too_much_output(limit)
                output.writelines((framing.lead(written), part))
                written += 1
            del part  # Or it would lie uncharged until the next turn.
            yield
        output.write(framing.ending(written))

    def _encoded(self, document: Document | MambaError, encode: Encode) -> bytes | None:
        """None if it is skipped."""
        try:
            if isinstance(document, MambaError):
                raise document
            with Scope():
                return encode(within_limit(document), self._writer)
        except MambaError as error:
            refusal = _refusal(error)
            if self._options.on_error == "stop":
                raise refusal from None
            self._skipped += 1
            if self._skipped <= _CAUSES_SHOWN:
                self._causes.append(refusal.detail[:300])
            return None


class Documents(_Conversion):
    path = "/v1/documents"
    openapi = _operation(
        "Annotate documents, from one format to another",
        [*described(FormatOptions, TagSwitch), *TAG_PARAMETERS],
    )

    def start(self) -> Outcome:
        parameters = parameters_of(self.request)
        tagging = Tagging(self.plugin.dictionary.tagger, self.request, parameters)
        self._take_options(parameters)
        if tagging.is_scored:
            self._writer.add_scores()

        def encode(document: Document, writer: Writer) -> bytes:
            return writer.encode(document, None if tagging.is_given else tagging.matches(document))

        return self._after_upload(encode, annotations=tagging.is_given)


class RunPipeline(_Conversion):
    path = "/v1/pipelines/{pipeline}"
    openapi = _operation("Run documents through a configured pipeline", described(FormatOptions))

    def start(self) -> Outcome:
        name = self.request.params["pipeline"]
        if name not in self.plugin.pipelines:
            known = ", ".join(self.plugin.pipelines) or "none (plugins.pipelines.files)"
            raise HttpError(404, f"no pipeline is named {name!r}; this server has {known}")
        self._pipeline = pipeline = self.plugin.pipelines[name]
        self._take_options(parameters_of(self.request))
        if pipeline.gives_scores:
            self._writer.add_scores()
        waits = any(step.waits for step in pipeline.steps.values())
        queue, lane = ("download", f"pipeline {name}") if waits else ("tag", None)
        if not pipeline.source:
            return self._after_upload(
                self._encode, annotations=pipeline.takes_entities, queue=queue, lane=lane
            )
        if self.server.public:
            self.server.require_admin(self.request)
        if self.request.body:
            raise InputError("this pipeline reads checkpoints, so it takes no body")
        return in_turns(self._from_checkpoints(), self.request, queue, lane)

    def _encode(self, document: Document, writer: Writer) -> bytes:
        return writer.encode(self._pipeline.process(document))

    def _from_checkpoints(self) -> Work:
        source, done = self._pipeline.source, []
        assert source

        def documents() -> Iterable[Document | MambaError]:
            for checkpoint_id, document in source.documents():
                skipped = self._skipped
                yield document
                if self._skipped == skipped:
                    done.append(checkpoint_id)

        reply = yield from self._convert(documents(), self._encode)
        source.delete(done)
        return reply


def _refusal(error: MambaError) -> HttpError:
    cause = error.__cause__
    if isinstance(error, HttpError):
        return error
    if not isinstance(error, DocumentError) or isinstance(cause, InputError):
        is_large = isinstance(error, LimitError) or isinstance(cause, LimitError)
        return HttpError(413 if is_large else 400, str(error))
    if isinstance(cause, MambaError):
        return HttpError(503 if isinstance(cause, StoreError) else 502, str(error))
    # What an operator's code raises is not for the caller.
    log.error("step %s failed", error.step, exc_info=cause)
    return HttpError(500, f"document {error.document_id!r:.100} failed in step {error.step}")
