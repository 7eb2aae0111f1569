"""Charging for a document before it is written out (`mamba.budget`)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mamba.batching import batches
from mamba.budget import hold, is_counted
from mamba.document.annotation import Annotation, with_references
from mamba.document.model import LONG_SPAN, Document, Text
from mamba.document.types import BUILT_IN_TYPES
from mamba.mentions import Match

# The pieces, a buffer that grows ahead of them, and the result.
_COPIES = 5
_LONGEST_ESCAPE = 6
# What some format spells at greater length. 0xE2 starts U+2028, and 0xC2 starts U+0085.
_ESCAPED = bytes(range(32)) + b'"\\&<>\xc2\xe2'
_SMALL, _ROOM_FOR_A_PART = 10_000, 50
_PIECE = 1 << 18
_VALUES_IN_A_PIECE = 2000


def hold_for_writing(document: Document, matches: Sequence[Match], bytes_per_value: int) -> None:
    """`bytes_per_value` is what a writer's objects take for each string or number."""
    if not is_counted() or (not matches and _is_small(document)):
        return
    for values in batches(_values(document, matches), len, _PIECE, _VALUES_IN_A_PIECE):
        data = "".join(values).encode(errors="surrogatepass")
        escapes = len(data) - len(data.translate(None, _ESCAPED))
        size = len(data) + escapes * _LONGEST_ESCAPE
        hold("the output", len(values) * bytes_per_value + size * _COPIES)


def _is_small(document: Document) -> bool:
    """An abstract, as a reader gives it."""
    if document.layers or document.texts or document.types is not BUILT_IN_TYPES:
        return False
    size = len(document.text)
    for name, value in (
        *document.metadata.items(),
        *((each.name, "") for each in document.sections),
    ):
        size += (
            _SMALL if isinstance(value, dict | list) else _ROOM_FOR_A_PART + len(f"{name}{value}")
        )
    return size < _SMALL


def _values(document: Document, matches: Iterable[Match]) -> Iterator[str]:
    """Each as often as any format writes it."""
    yield from (document.id, document.text)
    for section in document.sections:
        yield from (section.name, "", "", "")
    if document.metadata:
        yield from _flattened(document.metadata)
    for declared in () if document.types is BUILT_IN_TYPES else document.types:
        yield from _flattened([declared.name, declared.parent, declared.features])
    for match in matches:
        yield from (document.id, match.text, match.type, match.name, *match.ids)
    for name, text in (("", document), *document.texts.items()):
        if text is not document:
            yield from (name, text.text)
        for layer_name, layer in text.layers.items():
            yield layer_name
            # The same annotation may stand in a layer many times.
            for annotation in (*layer, *with_references(layer)[len(set(map(id, layer))) :]):
                yield document.id + layer_name
                yield from _own_values(text, annotation)
                for _, target in annotation.references():
                    yield "".join(_own_values(text, target))


def _own_values(text: Text, annotation: Annotation) -> Iterator[str]:
    length = annotation.end - annotation.start  # `Text.match` charges for a long one.
    yield text.covered(annotation) if length <= LONG_SPAN else ""
    yield annotation.type
    for name, value in annotation.features.items():
        for item in value if isinstance(value, list | tuple) and value else (value,):
            yield name if isinstance(item, Annotation) else f"{name}{item}"


def _flattened(value: Any) -> Iterator[str]:
    pending = [value]  # Not recursive, as JSON may nest about as deep as Python's stack.
    while pending:
        if isinstance(item := pending.pop(), dict):
            pending += (*item, *item.values())
        elif isinstance(item, list | tuple):
            pending += item
        yield "" if isinstance(item, dict | list | tuple) else str(item)
