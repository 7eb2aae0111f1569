"""`/v1/documents` and `/v1/pipelines/NAME`: documents in any format, annotated, in another."""

import json
import logging
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any

from mamba.document import Document, serialize
from mamba.errors import InputError, MambaError
from mamba.formats import WriteOptions, Writer, get_writer
from mamba.formats.options import BIOC_OFFSETS
from mamba.mentions import TAG_OPTIONS, TagOptions
from mamba.pipeline.remote import MEDIA_TYPE
from mamba.pipeline.runner import DocumentError
from mamba.server import Handler, HttpError, Outcome, Response
from mamba.store import StoreError
from mamba_api.openapi import TAG_PARAMETERS
from mamba_api.pipelines.options import FormatOptions, described, parameters_of, take
from mamba_api.pipelines.turns import Work, body_of, in_turns
from mamba_api.pipelines.upload import uploaded, within_limit

if TYPE_CHECKING:
    from mamba_api.pipelines import Pipelines

log = logging.getLogger(__name__)

_IN_MEMORY = 1 << 20
_CAUSES_SHOWN = 5

Encode = Callable[[Document, Writer], bytes]


def _operation(summary: str, parameters: list[dict[str, Any]]) -> dict[str, Any]:
    sample = {"schema": {"type": "string"}, "example": "TP53 in asthma"}
    reply = {"description": "The documents, in the format `to`.", "content": {"*/*": {}}}
    return {
        "post": {
            "summary": summary,
            "parameters": parameters,
            "requestBody": {"content": {"text/plain": sample}},
            "responses": {"200": reply},
        }
    }


class _Serialized(Writer):
    """What the step `remote` reads."""

    media_type = MEDIA_TYPE

    def _encode(self, document: Document) -> bytes:
        return serialize(document)


class _Conversion(Handler):
    """The reply starts only once it is whole, so a failure always gets its status."""

    methods = ("POST",)
    plugin: "Pipelines"

    def _take_options(self, parameters: dict[str, str]) -> None:
        self._options = options = take(parameters, FormatOptions)
        if parameters:
            raise InputError(f"unknown parameter {next(iter(parameters))!r}")
        writing = WriteOptions(bioc_offsets=BIOC_OFFSETS[options.bioc_offsets])
        if self.request.media_type == MEDIA_TYPE and not options.to:
            self._writer: Writer = _Serialized(writing)
        else:
            self._writer = get_writer(options.to or "jsonl", writing)
        self._skipped: list[str] = []

    def _uploaded(self, *, annotations: bool) -> Iterable[Document | MambaError | None]:
        limit = self.server.config.limits.body_bytes
        return uploaded(self.request, self._options, annotations=annotations, max_bytes=limit)

    def _convert(self, documents: Iterable[Document | MambaError | None], encode: Encode) -> Work:
        writer, media_type = self._writer, self._writer.media_type
        with ExitStack() as on_failure:
            output: IO[bytes] = on_failure.enter_context(SpooledTemporaryFile(_IN_MEMORY))
            yield from self._spool(documents, encode, output)
            if writer.needs_assembly:
                with output as spool:
                    spool.seek(0)
                    output = on_failure.enter_context(SpooledTemporaryFile(_IN_MEMORY))
                    media_type = writer.assemble_stream(spool, output)
            on_failure.pop_all()
        # An HTML reply is made of the caller's text.
        headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        if self._skipped:
            headers["X-Skipped-Count"] = str(len(self._skipped))
            causes = [cause[:200] for cause in self._skipped[:_CAUSES_SHOWN]]
            headers["X-Skipped"] = json.dumps(causes)
        return Response(body_of(output), media_type, headers=headers)

    def _spool(
        self, documents: Iterable[Document | MambaError | None], encode: Encode, output: IO[bytes]
    ) -> Generator[None, None, None]:
        writer, separator, limit = self._writer, b"", self.plugin.settings.max_output_bytes
        output.write(writer.header)
        for document in documents:
            try:
                if isinstance(document, MambaError):
                    raise document
                if document:
                    output.write(separator + encode(within_limit(document), writer))
                    separator = writer.separator
            except MambaError as error:
                refusal = _refusal(error)
                if self._options.on_error == "stop":
                    raise refusal from None
                self._skipped.append(refusal.detail)
            if output.tell() > limit:
                raise HttpError(
                    413,
                    f"the reply would pass {limit:,} bytes (plugins.pipelines.max_output_bytes);"
                    " send fewer documents",
                )
            yield
        output.write(writer.footer)


class Documents(_Conversion):
    path = "/v1/documents"
    openapi = _operation(
        "Annotate documents, from one format to another",
        [*described(FormatOptions), *TAG_PARAMETERS],
    )

    def start(self) -> Outcome:
        parameters = parameters_of(self.request)
        self._take_options({k: v for k, v in parameters.items() if k not in TAG_OPTIONS})
        asked = TagOptions.from_words(self.request.query_lists)
        search = self.plugin.dictionary.tagger.search(asked)
        if search.is_scored:
            self._writer.add_scores()

        def encode(document: Document, writer: Writer) -> bytes:
            return writer.encode(document, search.tag(document.text, document.breaks, document.id))

        return in_turns(self._convert(self._uploaded(annotations=False), encode), self.request)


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
        if pipeline.source:
            if self.server.public:
                self.server.require_admin(self.request)
            if self.request.body:
                raise InputError("this pipeline reads checkpoints, so it takes no body")
            work = self._from_checkpoints()
        else:
            documents = self._uploaded(annotations=pipeline.takes_entities)
            work = self._convert(documents, self._encode)
        if any(step.waits for step in pipeline.steps.values()):
            return in_turns(work, self.request, "download", f"pipeline {name}")
        return in_turns(work, self.request)

    def _encode(self, document: Document, writer: Writer) -> bytes:
        return writer.encode(self._pipeline.process(document))

    def _from_checkpoints(self) -> Work:
        source, done = self._pipeline.source, []
        assert source

        def documents() -> Iterable[Document | MambaError]:
            for checkpoint_id, document in source.documents():
                skipped = len(self._skipped)
                yield document
                if len(self._skipped) == skipped:
                    done.append(checkpoint_id)

        reply = yield from self._convert(documents(), self._encode)
        source.delete(done)
        return reply


def _refusal(error: MambaError) -> HttpError:
    cause = error.__cause__
    if isinstance(error, HttpError):
        return error
    if not isinstance(error, DocumentError) or isinstance(cause, InputError):
        return HttpError(400, str(error))
    if isinstance(cause, MambaError):
        return HttpError(503 if isinstance(cause, StoreError) else 502, str(error))
    # What an operator's code raises is not for the caller.
    log.error("step %s failed", error.step, exc_info=cause)
    return HttpError(500, f"document {error.document_id!r:.100} failed in step {error.step}")
