"""PubAnnotation JSON: an array with an object for each document."""

import re
from typing import Any

from mamba.document import Document
from mamba.formats.characters import json_line
from mamba.formats.standoff import Relation, Span, StandoffWriter

_SOURCE_ID = re.compile(r"(PMC)?([0-9]+)")


def _as_object(document: Document, spans: list[Span], relations: list[Relation]) -> dict[str, Any]:
    """A denotation's `obj` is its first id, or else its type. Attributes hold the rest."""
    facts: list[tuple[str, str, str]] = []
    for span in spans:
        facts += (span.id, "type", span.match.type), (span.id, "name", span.match.name)
        facts += [(span.id, "identifier", id_) for id_ in span.match.ids]
        facts += [(span.id, name, value) for name, value in span.values.items()]
    links = [
        (relation.arguments[0][1], relation.label, target)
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
        "attributes": _numbered("A", [fact for fact in facts if fact[2]]),
        "relations": _numbered("R", links),
    }


def _numbered(letter: str, triples: list[tuple[str, str, str]]) -> list[dict[str, str]]:
    return [
        {"id": f"{letter}{number}", "subj": subject, "pred": predicate, "obj": value}
        for number, (subject, predicate, value) in enumerate(triples, 1)
    ]


def _origin(id_: str) -> dict[str, str]:
    if known := _SOURCE_ID.fullmatch(id_):
        return {"sourcedb": known[1] or "PubMed", "sourceid": known[2]}
    return {"sourceid": id_} if id_ else {}


class FormatWriter(StandoffWriter):
    extension = ".json"
    media_type = "application/json"
    bytes_per_value = 450
    header = b"[\n"
    separator = b",\n"
    footer = b"\n]\n"

    def _encode_standoff(
        self, document: Document, spans: list[Span], relations: list[Relation]
    ) -> bytes:
        return json_line(_as_object(document, spans, relations))
