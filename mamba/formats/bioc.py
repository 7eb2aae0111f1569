"""BioC's data model, which its XML and its JSON both spell, to and from a document."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import msgspec

from mamba.document import ENTITIES, Annotation, Document, OffsetMap, OffsetUnit, Section, entity
from mamba.errors import InputError
from mamba.formats.source import InputStream
from mamba.formats.standoff import Relation, Span, spelled

# Gaps between passages are filled with spaces, so that the file's offsets hold. There may be as
# many as there is text, and this many more; past that, passages and annotations move up.
_FREE_PADDING = 1000
_ID_INFONS = ("identifier", "Identifier", "concept_id", "MESH", "NCBI Gene", "cui")


class Location(msgspec.Struct):
    offset: int
    length: int


class BiocAnnotation(msgspec.Struct):
    id: str | int | None = ""
    infons: dict[str, Any] = {}
    text: str | None = None
    locations: list[Location] = []


class Node(msgspec.Struct):
    refid: str
    role: str


class BiocRelation(msgspec.Struct):
    id: str
    infons: dict[str, str]
    nodes: list[Node]


class Passage(msgspec.Struct):
    """Also a sentence."""

    offset: int = 0
    infons: dict[str, Any] = {}
    text: str | None = None
    sentences: list["Passage"] = []
    annotations: list[BiocAnnotation] = []
    relations: list[Any] = []


class BiocDocument(msgspec.Struct, kw_only=True):
    id: str | int | None = ""
    infons: dict[str, Any] = {}
    passages: list[Passage]
    annotations: list[BiocAnnotation] = []
    relations: list[Any] = []


def parse(source: InputStream, line: int, data: dict[str, Any]) -> Iterator[Document]:
    """The document that `data` describes, unless it is rejected."""
    try:
        stored = msgspec.convert(data, BiocDocument, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError, RecursionError) as error:
        source.reject(line, f"this is not a BioC document: {error}")
        return
    document, shifted = _joined(stored, source.options.bioc_offsets)
    document.id = document.id or source.stem
    if source.options.annotations and (found := list(_entities(source, line, document, shifted))):
        document.add_layer(ENTITIES, found)
    yield document


def _joined(
    stored: BiocDocument, unit: OffsetUnit
) -> tuple[Document, list[tuple[int, BiocAnnotation]]]:
    """The document, and each annotation with how far its passage had to move."""
    pieces: list[str] = []
    sections = []
    shifted = [(0, annotation) for annotation in stored.annotations]
    points = units = shift = 0
    padding_left = _FREE_PADDING
    for passage in stored.passages:
        first = None
        for part in [passage] if passage.text or not passage.sentences else passage.sentences:
            if not part.text:
                continue
            padding_left += len(part.text)
            gap = part.offset + shift - units
            if not 0 <= gap <= padding_left:
                gap = 1 if points else 0
            padding_left -= gap
            shift = units + gap - part.offset
            first = points + gap if first is None else first
            pieces += " " * gap, part.text
            points += gap + len(part.text)
            units += gap + OffsetMap(part.text, unit).from_code_points(len(part.text))
        if first is not None:
            sections.append(Section(str(passage.infons.get("type") or "text"), first, points))
        for part in (passage, *passage.sentences):
            shifted += [(shift, annotation) for annotation in part.annotations]
    id_ = "" if stored.id is None else str(stored.id).strip()
    return Document(id_, "".join(pieces), sections, stored.infons), shifted


def _entities(
    source: InputStream, line: int, document: Document, shifted: list[tuple[int, BiocAnnotation]]
) -> Iterator[Annotation]:
    offsets = OffsetMap(document.text, source.options.bioc_offsets)
    hint = "" if document.text.isascii() else "; check if its offsets count bytes or code points"
    for shift, annotation in shifted:
        infons = annotation.infons
        if infons.get("layer", ENTITIES) != ENTITIES:
            continue
        identifier = next((str(infons[key]) for key in _ID_INFONS if infons.get(key)), "")
        ids = [id_ for id_ in identifier.split("|") if id_ not in ("", "-")]
        class_, name = str(infons.get("type") or "Entity"), str(infons.get("name") or "")
        mention = (annotation.text or None) if len(annotation.locations) == 1 else None
        for location in annotation.locations:
            try:
                start = offsets.to_code_points(location.offset + shift)
                end = offsets.to_code_points(location.offset + shift + location.length)
            except InputError as error:
                source.reject(line, f"in document {document.id!r}, {error}")
                continue
            found = entity(start, end, class_, ids, name, _score(infons.get("score")))
            if source.is_sound(line, document, found, mention, hint):
                yield found


def _score(infon: object) -> float | None:
    """Another program's may be on any scale, or no number, and is then not ours to keep."""
    try:
        score = float(str(infon))
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None


def describe(
    document: Document, spans: list[Span], relations: list[Relation], unit: OffsetUnit
) -> BiocDocument:
    is_alike = unit == OffsetUnit.CODE_POINTS or document.text.isascii()
    offset = int if is_alike else OffsetMap(document.text, unit).from_code_points
    sections = _covering_sections(document)
    passages = [Passage(offset(s.start), {"type": s.name}, document.covered(s)) for s in sections]
    starts = [section.start for section in sections]
    for span in spans:
        match = span.match
        location = Location(start := offset(match.start), offset(match.end) - start)
        passages[bisect_right(starts, match.start, 1) - 1].annotations.append(
            BiocAnnotation(span.id, _infons(span), match.text, [location])
        )
    return BiocDocument(
        id=document.id,
        infons={str(key): spelled(value) for key, value in document.metadata.items()},
        passages=passages,
        relations=[
            BiocRelation(
                f"R{number}",
                relation.values | {"type": relation.label, "layer": relation.layer},
                [Node(refid, role) for role, refid in relation.arguments],
            )
            for number, relation in enumerate(relations, 1)
        ],
    )


def _covering_sections(document: Document) -> list[Section]:
    """The sections, and one more for any text between or after them."""
    sections, position, length = [], 0, len(document.text)
    for section in document.sections:
        if document.text[position : section.start].strip(" "):
            sections.append(Section("text", position, section.start))
        sections.append(section)
        position = section.end
    if position < length or not sections:
        sections.append(Section("text", position, length))
    return sections


def _infons(span: Span) -> dict[str, str]:
    infons, match = span.values.copy(), span.match
    if match.type:
        infons["type"] = match.type
    if identifier := "|".join(match.ids):
        infons["identifier"] = identifier
    if match.name:
        infons["name"] = match.name
    if span.layer and span.layer != ENTITIES:
        infons["layer"] = span.layer
    return infons
