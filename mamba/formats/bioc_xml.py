"""BioC XML."""

from collections.abc import Iterator
from typing import Any

from mamba.document import Document
from mamba.formats import bioc
from mamba.formats.characters import joined, xml_escaped
from mamba.formats.source import InputStream
from mamba.formats.standoff import Relation, Span, StandoffWriter
from mamba.formats.xml_records import Element, local_name, raw_text, records


def read(source: InputStream) -> Iterator[Document]:
    for element in records(source, "bioc-xml", "document"):
        yield from bioc.parse(source, element.sourceline, {"passages": []} | _fields(element))


# What each element may hold; following only these bounds the recursion.
_PARTS = {
    "document": ("passage", "annotation"),
    "passage": ("sentence", "annotation"),
    "sentence": ("annotation",),
    "annotation": (),
}


def _fields(element: Element) -> dict[str, Any]:
    """An element as BioC JSON spells it."""
    fields: dict[str, Any] = {"infons": {}}
    for child in element:
        name = local_name(child)
        if name in _PARTS[local_name(element)]:
            fields.setdefault(f"{name}s", []).append(_fields(child))
        elif name == "location":
            fields.setdefault("locations", []).append(dict(child.attrib))
        elif name == "infon":
            fields["infons"][child.get("key", "")] = raw_text(child)
        elif name == "text":
            fields[name] = raw_text(child)
        elif name in ("id", "offset"):
            fields[name] = raw_text(child).strip()
    return fields


class FormatWriter(StandoffWriter):
    extension = ".xml"
    media_type = "application/xml"
    bytes_per_value = 160
    header = (
        b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
        b"<collection><source>mamba-ner</source><date></date><key></key>\n"
    )
    footer = b"</collection>\n"

    def _encode_standoff(
        self, document: Document, spans: list[Span], relations: list[Relation]
    ) -> bytes:
        return joined(
            _elements(bioc.describe(document, spans, relations, self.options.bioc_offsets))
        )


def _elements(document: bioc.BiocDocument) -> Iterator[str]:
    yield f"<document><id>{xml_escaped(str(document.id))}</id>{_infons(document.infons)}\n"
    for passage in document.passages:
        yield f"<passage>{_infons(passage.infons)}<offset>{passage.offset}</offset>"
        yield f"<text>{xml_escaped(passage.text or '')}</text>\n"
        for annotation in passage.annotations:
            [location] = annotation.locations
            yield (
                f'<annotation id="{annotation.id}">{_infons(annotation.infons)}'
                f'<location offset="{location.offset}" length="{location.length}"/>'
                f"<text>{xml_escaped(annotation.text or '')}</text></annotation>\n"
            )
        yield "</passage>\n"
    for relation in document.relations:
        yield f'<relation id="{relation.id}">{_infons(relation.infons)}'
        yield from (f'<node refid="{node.refid}" role="{node.role}"/>' for node in relation.nodes)
        yield "</relation>\n"
    yield "</document>\n"


def _infons(infons: dict[str, str]) -> str:
    if xml_escaped(together := "".join([*infons, *infons.values()])) != together:
        infons = {xml_escaped(key): xml_escaped(value) for key, value in infons.items()}
    return "".join([f'<infon key="{key}">{value}</infon>' for key, value in infons.items()])
