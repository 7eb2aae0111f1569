"""A document as versioned JSON, whole. This is what a checkpoint holds."""

import json
import re
from collections.abc import Callable
from typing import Any

import msgspec

from mamba.budget import Scope, decoded_cost, hold, is_counted, json_cost
from mamba.document.annotation import Annotation, with_references
from mamba.document.cost import hold_for_writing
from mamba.document.model import Document, Section, Text
from mamba.document.types import BUILT_IN_TYPES, SCALARS, AnnotationType
from mamba.errors import InputError

VERSION = 1
_BYTES_PER_VALUE = 150

# A low surrogate right after a high one is left unescaped: JSON would read the two escapes as
# one character, and every later offset would move.
_SURROGATE = re.compile("[\ud800-\udbff]|(?<![\ud800-\udbff])[\udc00-\udfff]")


class _StoredAnnotation(msgspec.Struct, forbid_unknown_fields=True):
    start: int
    end: int
    type: str = "Annotation"
    features: dict[Any, Any] = {}


class _StoredText(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    layers: dict[str, list[int]] = {}


class _StoredDocument(_StoredText, kw_only=True):
    version: int
    id: str
    sections: list[Section] = []
    metadata: dict[str, Any] = {}
    types: list[AnnotationType] = []
    annotations: list[_StoredAnnotation] = []
    texts: dict[str, _StoredText] = {}


def to_dict(document: Document) -> dict[str, Any]:
    """Layers and references hold positions in the one list `annotations`."""
    texts = (document, *document.texts.values())
    annotations = with_references(
        annotation for text in texts for layer in text.layers.values() for annotation in layer
    )
    position = {id(annotation): index for index, annotation in enumerate(annotations)}

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return position[id(value)] if isinstance(value, Annotation) else value

    def stored(text: Text) -> dict[str, Any]:
        layers = {name: plain(list(layer)) for name, layer in text.layers.items()}
        return {"text": text.text, "layers": layers}

    built_in = list(BUILT_IN_TYPES)
    return {
        "version": VERSION,
        "id": document.id,
        **stored(document),
        "sections": [list(section) for section in document.sections],
        "metadata": document.metadata,
        "types": [msgspec.structs.asdict(t) for t in document.types if t not in built_in],
        "annotations": [
            {
                "start": annotation.start,
                "end": annotation.end,
                "type": annotation.type,
                "features": {name: plain(value) for name, value in annotation.features.items()},
            }
            for annotation in annotations
        ],
        "texts": {name: stored(text) for name, text in document.texts.items()},
    }


def from_dict(data: Any) -> Document:
    """Check everything, so that the data may come from anyone."""
    if isinstance(data, dict) and data.get("version", VERSION) != VERSION:
        raise InputError(
            f"the document has format version {data['version']!r:.20};"
            f" this release reads version {VERSION}"
        )
    try:
        stored = msgspec.convert(data, _StoredDocument)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise InputError(f"not a serialized document: {error}") from None
    document = Document(stored.id, stored.text, stored.sections, stored.metadata)
    document.declare(*stored.types)
    annotations = [Annotation(item.start, item.end, item.type) for item in stored.annotations]

    def annotation_at(position: Any) -> Annotation:
        if type(position) is not int or not 0 <= position < len(annotations):
            raise InputError(f"the document refers to annotation {position!r:.20}, which it lacks")
        return annotations[position]

    # Features come second because references may point forwards, or in a circle.
    for annotation, item in zip(annotations, stored.annotations, strict=True):
        kinds = document.types.features(annotation.type)
        for name, value in item.features.items():
            annotation.features[name] = _restored(value, kinds.get(name, "str"), annotation_at)
    texts = [(document.add_text(name, item.text), item) for name, item in stored.texts.items()]
    for text, stored_text in [(document, stored), *texts]:
        for name, positions in stored_text.layers.items():
            text.add_layer(name, map(annotation_at, positions))
    return document


def _restored(value: Any, kind: str, annotation_at: Callable[[Any], Annotation]) -> Any:
    if not kind.endswith("[]"):
        return value if kind in SCALARS else annotation_at(value)
    if not isinstance(value, list):
        return value  # The layer's check refuses it by name.
    return tuple(_restored(item, kind[:-2], annotation_at) for item in value)


def serialize(document: Document) -> bytes:
    """One line of JSON, from which `deserialize` gives back the same document, for any `str`."""
    with Scope():
        hold_for_writing(document, (), _BYTES_PER_VALUE)
        return _serialized(document)


def _serialized(document: Document) -> bytes:
    try:
        line = json.dumps(
            to_dict(document), ensure_ascii=False, separators=(",", ":"), allow_nan=False
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"the metadata of document {document.id!r} is not JSON: {error}") from None
    if not line.isascii():
        line = _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line.encode("utf-8", "surrogatepass")


def deserialize(data: bytes | str) -> Document:
    if is_counted():
        raw = data.encode(errors="surrogatepass") if isinstance(data, str) else data
        # As text, and then both parsed and as annotations.
        hold("the document", decoded_cost(raw) + 2 * json_cost(raw))
    try:
        parsed = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a serialized document: {error}") from None
    return from_dict(parsed)
