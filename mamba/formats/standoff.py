"""A document's layers as numbered spans and relations, as BioC, brat and PubAnnotation see them."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from mamba.document import ENTITIES, Annotation, Document
from mamba.formats.writer import Writer
from mamba.mentions import Match
from mamba.tagger import Matches


class Span(msgspec.Struct, gc=False):
    id: str
    layer: str
    match: Match
    values: dict[str, str]


class Relation(NamedTuple):
    layer: str
    label: str
    # Two or more of (role, the id of a span).
    arguments: list[tuple[str, str]]
    values: dict[str, str]


class StandoffWriter(Writer):
    def _encode_with(self, document: Document, matches: Sequence[Match] | None) -> bytes:
        if not isinstance(matches, Matches) or document.layers:
            return super()._encode_with(document, matches)
        # What making a layer of them would come to, in a tenth of the time.
        spans = [
            Span(f"T{number}", ENTITIES, it, {} if it.score is None else {"score": str(it.score)})
            for number, it in enumerate(sorted(matches, key=lambda it: (it.start, -it.end)), 1)
        ]
        return self._encode_standoff(document, spans, [])

    def _encode(self, document: Document) -> bytes:
        return self._encode_standoff(document, *spans_and_relations(document))

    @abstractmethod
    def _encode_standoff(
        self, document: Document, spans: list[Span], relations: list[Relation]
    ) -> bytes: ...


def spans_and_relations(document: Document) -> tuple[list[Span], list[Relation]]:
    """An annotation that only joins two or more others is a relation. Every other is a span, and
    its references, if any, are a relation whose first argument is itself."""
    placed = {id(a): (name, a) for name, layer in document.layers.items() for a in layer}
    references = {
        key: [(role, id(target)) for role, target in a.references() if id(target) in placed]
        for key, (_, a) in placed.items()
    }
    targets = {target for found in references.values() for _, target in found}
    spans: dict[int, Span] = {}
    for key, (layer, annotation) in placed.items():
        is_entity = document.types.is_a(annotation.type, "Entity")
        if is_entity or key in targets or len(references[key]) < 2:
            values = _values(annotation, but=("class", "ids", "name") if is_entity else ())
            spans[key] = Span(f"T{len(spans) + 1}", layer, document.match(annotation), values)
    relations = []
    for key, (layer, annotation) in placed.items():
        if arguments := [(role, spans[target].id) for role, target in references[key]]:
            if key in spans:
                arguments.insert(0, ("source", spans[key].id))
            values = {} if key in spans else _values(annotation, but=())
            relations.append(Relation(layer, annotation.type, arguments, values))
    return list(spans.values()), relations


def _values(annotation: Annotation, but: tuple[str, ...]) -> dict[str, str]:
    left_out = {*but, *(feature for feature, _ in annotation.references())}
    return {name: spelled(v) for name, v in annotation.features.items() if name not in left_out}


def spelled(value: Any, separator: str = "|") -> str:
    """A feature's value for a format that has only strings."""
    if isinstance(value, list | tuple):
        return separator.join(map(spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
