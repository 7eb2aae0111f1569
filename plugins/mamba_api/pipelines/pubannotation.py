"""`/v1/pubannotation`: the server as an annotator that PubAnnotation can call."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from mamba.batching import Framing
from mamba.budget import Scope, hold
from mamba.document import Document
from mamba.errors import InputError
from mamba.formats import get_writer
from mamba.mentions import TAG_OPTIONS, TagOptions
from mamba.server import Deferred, Handler, HttpError, Next, Outcome, Priority, Response
from mamba.sources import Fetch, Missing, Pmc, PubMed
from mamba_api.annotate_request import MAX_DOCUMENTS, form_of
from mamba_api.openapi import TAG_PARAMETERS, json_reply, query_parameter
from mamba_api.pipelines.turns import Work, in_turns, priority_of
from mamba_api.pipelines.upload import too_much_output, within_limit

if TYPE_CHECKING:
    from mamba_api.pipelines import Pipelines

_SOURCES = {"pubmed": PubMed(), "pmc": Pmc()}
_MAX_DOWNLOADS = 200
_BYTES_PER_DOCUMENT = 500
_ORIGIN = ("sourcedb", "sourceid")


class PubAnnotationDocument(msgspec.Struct):
    """Either `text`, or `sourcedb` (PubMed or PMC) with `sourceid`. Other fields are echoed."""

    text: str | None = None
    sourcedb: str | None = None
    sourceid: str | int | None = None


_ONE_OR_MANY = {"anyOf": [PubAnnotationDocument, {"type": "array", "items": PubAnnotationDocument}]}
_OPERATION = {
    "summary": "Annotate for PubAnnotation",
    "parameters": [
        query_parameter("text", "The text."),
        query_parameter("sourcedb", "PubMed or PMC."),
        query_parameter("sourceid", "The id of a document to get, if there is no text."),
        *TAG_PARAMETERS,
    ],
    "responses": {"200": json_reply("The documents with their `denotations`.", _ONE_OR_MANY)},
}
_BODIES = {
    "application/json": {"schema": _ONE_OR_MANY},
    "text/plain": {"schema": {"type": "string"}},
}


class PubAnnotation(Handler):
    path = "/v1/pubannotation"
    methods = ("GET", "POST")
    openapi = {"get": _OPERATION, "post": _OPERATION | {"requestBody": {"content": _BODIES}}}  # noqa: RUF012
    plugin: "Pipelines"

    def start(self) -> Outcome:
        priority = priority_of(self.request)
        return Next("parse", self._read, priority) if priority == Priority.BULK else self._read()

    def _read(self) -> Outcome:
        parameters = dict(self.request.query_lists)
        sent = self._sent(parameters)
        options = TagOptions.from_words(parameters).changed()
        if isinstance(sent, dict):
            options |= {name: sent[name] for name in TAG_OPTIONS if name in sent}
        self._search = self.plugin.dictionary.tagger.search(TagOptions.of(options))
        self._is_array = isinstance(sent, list)
        self._objects = sent if isinstance(sent, list) else [sent]
        if len(self._objects) > MAX_DOCUMENTS:
            raise HttpError(413, f"a request holds at most {MAX_DOCUMENTS:,} documents")
        try:
            self._asked = msgspec.convert(self._objects, list[PubAnnotationDocument])
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        hold("the documents", len(self._asked) * _BYTES_PER_DOCUMENT)
        self._documents = {
            number: Document(str(each.sourceid or ""), each.text)
            for number, each in enumerate(self._asked)
            if each.text is not None
        }
        self._downloads = list(self._planned_downloads())
        return self._proceed()

    def _sent(self, parameters: dict[str, list[str]]) -> dict[str, Any] | list[dict[str, Any]]:
        request = self.request
        # `curl -d` calls everything a form.
        may_be_form = request.media_type in ("application/x-www-form-urlencoded", "")
        if not request.body:
            pass
        elif request.media_type.endswith("json") or (may_be_form and request.body[:1] in b"{["):
            sent: Any = request.json(dict[str, Any] | list[dict[str, Any]])  # type: ignore[arg-type]
            return sent if isinstance(sent, list) else _fields(parameters) | sent
        elif request.media_type in ("text/plain", ""):
            parameters["text"] = [request.text()]
        elif may_be_form:
            if (form := form_of(request)) is None:
                raise InputError("the body is no UTF-8 form")
            parameters |= form
        else:
            raise HttpError(415, f"send JSON, a form or text/plain, not {request.media_type}")
        return _fields(parameters)

    def _planned_downloads(self) -> Iterator[tuple[Fetch, str, list[int]]]:
        """Each with its host, and the numbers of the documents that it gets."""
        wanted: dict[str, list[int]] = {}
        for number, each in enumerate(self._asked):
            if each.text is None:
                if (each.sourcedb or "").lower() not in _SOURCES or each.sourceid is None:
                    raise InputError("give `text`, or `sourcedb` (PubMed or PMC) with `sourceid`")
                wanted.setdefault((each.sourcedb or "").lower(), []).append(number)
        if len(self._asked) - len(self._documents) > _MAX_DOWNLOADS:
            raise HttpError(413, f"send the text of all but {_MAX_DOWNLOADS} documents")
        for name, numbers in wanted.items():
            self.request.refuse_foreign("have documents fetched")
            source, sources = _SOURCES[name], self.plugin.sources
            if sources is None:
                raise InputError("give `text`: with the plugin `jobs` disabled, nothing is fetched")
            size = sources.most_ids(source)
            for first in range(0, len(numbers), size):
                batch = numbers[first : first + size]
                ids = [str(self._asked[number].sourceid) for number in batch]
                yield sources.start(source, ids), sources.host(source), batch

    def _proceed(self) -> Outcome:
        if self._downloads:
            return Next("download", self._download, lane=self._downloads[0][1])
        return in_turns(self._annotate(), self.request)

    def _download(self) -> Outcome:
        fetch, _, numbers = self._downloads[0]
        if (delay := fetch.step()) is not None:
            waiting = Deferred()
            self.server.call_later(delay, lambda: waiting.resolve(self._proceed()))
            return waiting
        for number, found in zip(numbers, fetch.documents, strict=True):
            if isinstance(found, Missing):
                raise HttpError(404, f"{self._asked[number].sourcedb} {found.id}: {found.reason}")
            hold("the documents", sys.getsizeof(found.text))
            self._documents[number] = found.to_document()
        del self._downloads[0]
        return self._proceed()

    def _annotate(self) -> Work:
        writer, output = get_writer("pubannotation"), self.request.spool()
        framing = Framing(b"[", b",", b"]") if self._is_array else Framing()
        for number, sent in enumerate(self._objects):
            output.write(framing.lead(number))
            with Scope():
                document = within_limit(self._documents.pop(number))
                written = writer.encode(
                    document, self._search.tag(document.text, document.breaks, document.id)
                )
                hold("the reply", 3 * len(written) + 3 * len(self.request.body))
                made = msgspec.json.decode(written, type=dict[str, msgspec.Raw])
                made = {key: value for key, value in made.items() if key not in _ORIGIN}
                output.write(msgspec.json.encode(sent | made))
                del written, made
            if output.written > (limit := self.plugin.settings.max_output_bytes):
                raise too_much_output(limit)
            yield
        output.write(framing.ending(len(self._objects)))
        return Response(output.as_body(), "application/json")


def _fields(parameters: dict[str, list[str]]) -> dict[str, Any]:
    return {name: parameters[name][-1] for name in ("text", *_ORIGIN) if name in parameters}
