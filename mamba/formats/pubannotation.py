"""PubAnnotation JSON: an array with an object for each document."""

import re
from typing import Any

from mamba.document import Document
from mamba.formats.characters import json_line
from mamba.formats.standoff import spans_and_relations
from mamba.formats.writer import Writer

_SOURCE_ID = re.compile(r"(PMC)?([0-9]+)")


def as_object(document: Document) -> dict[str, Any]:
    """A denotation's `obj` is its first id, or else its type. Attributes hold the rest."""
    spans, relations = spans_and_relations(document)
    attributes = [
        {"subj": span.id, "pred": predicate, "obj": value}
        for span in spans
        for predicate, value in (
            ("type", span.match.type),
            ("name", span.match.name),
            *(("identifier", id_) for id_ in span.match.ids),
            *span.values.items(),
        )
        if value
    ]
    links = [
        {"subj": relation.arguments[0][1], "pred": relation.label, "obj": target}
        for relation in relations
        for _, target in relation.arguments[1:]
    ]
    return {
        **_origin(document.id),
        "text": document.text,
        "denotations": [
            {
                "id": span.id,
                "span": {"begin": span.match.start, "end": span.match.end},
                "obj": span.match.ids[0] if span.match.ids else span.match.type,
            }
            for span in spans
        ],
        "attributes": [{"id": f"A{n}", **item} for n, item in enumerate(attributes, 1)],
        "relations": [{"id": f"R{n}", **item} for n, item in enumerate(links, 1)],
    }


def _origin(id_: str) -> dict[str, str]:
    if known := _SOURCE_ID.fullmatch(id_):
        return {"sourcedb": known[1] or "PubMed", "sourceid": known[2]}
    return {"sourceid": id_} if id_ else {}


class FormatWriter(Writer):
    extension = ".json"
    media_type = "application/json"
    bytes_per_value = 450
    header = b"[\n"
    separator = b",\n"
    footer = b"\n]\n"

    def _encode(self, document: Document) -> bytes:
        return json_line(as_object(document))
