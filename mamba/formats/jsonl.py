"""JSON Lines: one object for each document."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any

import msgspec
from msgspec.structs import replace

from mamba.document import ENTITIES, Annotation, Document, Section, Text, entities_of, from_dict
from mamba.document.model import LONG_SPAN
from mamba.errors import InputError, LimitError
from mamba.formats import json_stream
from mamba.formats.characters import json_line
from mamba.formats.json_records import Records
from mamba.formats.pages import page_finder
from mamba.formats.source import InputStream
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match, match_object

# An array, an object spread over lines, or {"documents": [...]}: the same objects, as plain JSON.
# Europe PMC's reply starts with its version and the number of hits.
_PLAIN_JSON = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\[|\{ *[\r\n]|\{\s*"documents"\s*:\s*\[|\{[^{}]{0,99}"hitCount")'
)


# Another program's annotations may lack the text and the type.
_Annotation = match_object("Annotation", text=None, type="Entity")


class _Section(msgspec.Struct):
    name: str
    start: int
    end: int


def read(source: InputStream) -> Iterator[Document]:
    records = Records(source)
    found = ((line, each) for line, data in _objects(source) for each in records.within(data))
    for count, (line, data) in enumerate(found, 1):
        try:
            document, annotations = _parse(source, records, count, data)
        except LimitError:
            raise
        except (ValueError, RecursionError) as error:
            source.reject(line, str(error))
            continue
        entities = zip(entities_of(annotations), (each.text for each in annotations), strict=True)
        if sound := [e for e, text in entities if source.is_sound(line, document, e, text)]:
            document.add_layer(ENTITIES, sound)
        yield document
    records.note_what_was_left()


def _objects(source: InputStream) -> Iterator[tuple[int, Any]]:
    if _PLAIN_JSON.match(source.stream.peek()):
        yield from json_stream.objects(source, wrappers=("documents", "resultList.result"))
        return
    for number, line in source.lines():
        if not line or line.isspace():
            continue
        try:
            data = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else error
            source.reject(number, f"expected one JSON object on each line: {cause}")
        else:
            yield number, data


def _parse(
    source: InputStream, records: Records, count: int, data: Any
) -> tuple[Document, list[Match]]:
    options = source.options
    if not isinstance(data, dict):
        raise InputError('expected an object such as {"id": "1", "text": "..."}')
    if {"version", "layers"} <= data.keys():  # A serialized document.
        document = from_dict(data)
        if not options.annotations:
            document.remove_layer(ENTITIES)
        return document, []
    document = records.document(data, count)
    if isinstance(data.get("metadata"), dict):
        document.metadata.update(data["metadata"])
    # Offsets count over "text", so they mean nothing once the text is made of other keys.
    if document.text != data.get("text"):
        return document, []
    try:
        stored = msgspec.convert(data.get("sections"), list[_Section])
    except msgspec.ValidationError:
        pass  # No such key, or another program's idea of sections.
    else:
        sections = [Section(section.name, section.start, section.end) for section in stored]
        document = Document(document.id, document.text, sections, document.metadata)
    annotations = data.get("annotations") if options.annotations else None
    try:
        stored = msgspec.convert(annotations or [], list[_Annotation])  # type: ignore[valid-type]
        return document, [Match(*msgspec.structs.astuple(each)) for each in stored]
    except msgspec.ValidationError as error:
        raise InputError(f"in 'annotations': {error}") from None


class FormatWriter(FlatWriter):
    extension = ".jsonl"
    media_type = "application/x-ndjson"
    bytes_per_value = 110

    def recognises(self, stream: IO[bytes]) -> bool:
        return b'],"annotations":[' in stream.readline()

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        line: dict[str, Any] = {
            "id": document.id,
            "text": document.text,
            "sections": [section._asdict() for section in document.sections],
            "annotations": [match.as_object() for match in matches],
        }
        if page_at := page_finder(document):
            for annotation in line["annotations"]:
                annotation["page"] = page_at(annotation["start"])
        optional = {
            "metadata": document.metadata,
            "layers": _layers(document),
            "texts": {
                name: {"text": text.text, "layers": _layers(text, but=None)}
                for name, text in document.texts.items()
            },
        }
        line |= {key: value for key, value in optional.items() if value}
        try:
            return json_line(line) + b"\n"
        except TypeError as error:
            raise InputError(f"the metadata of {document.id!r} is not JSON: {error}") from None


def _layers(text: Text, but: str | None = ENTITIES) -> dict[str, list[dict[str, Any]]]:
    targets: dict[int, dict[str, Any]] = {}  # An entity is in hundreds of pairs.

    def spelled_out(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [spelled_out(item) for item in value]
        if not isinstance(value, Annotation):
            return value
        if id(value) not in targets:
            targets[id(value)] = _described(text, value, is_repeated=True)
        return targets[id(value)]

    def described(annotation: Annotation) -> dict[str, Any]:
        features = {name: spelled_out(value) for name, value in annotation.features.items()}
        own = _described(text, annotation, is_repeated=any(annotation.references()))
        return own | ({"features": features} if features else {})

    return {name: list(map(described, layer)) for name, layer in text.layers.items() if name != but}


def _described(text: Text, annotation: Annotation, *, is_repeated: bool) -> dict[str, Any]:
    """The pairs of a long sentence would each repeat most of it, so a long text is left out."""
    start, end = annotation.start, annotation.end
    is_left_out = is_repeated and end - start > LONG_SPAN
    fields = text.match(replace(annotation, end=start) if is_left_out else annotation).as_object()
    if is_left_out:
        fields |= {"end": end, "text": None}
    if text.types.is_a(annotation.type, "Entity"):
        return fields
    return {name: fields[name] for name in ("start", "end", "text", "type")}
