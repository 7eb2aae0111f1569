"""Documents, their layers of stand-off annotations, and the declared types of those."""

from mamba.document.annotation import ENTITIES, SENTENCES, Annotation, entities_of, entity
from mamba.document.layer import Layer
from mamba.document.model import Document, Section, Text
from mamba.document.offsets import OffsetMap, OffsetUnit
from mamba.document.sentences import sentence_spans
from mamba.document.serialization import deserialize, from_dict, serialize, to_dict
from mamba.document.types import AnnotationType, TypeSystem

__all__ = [
    "ENTITIES",
    "SENTENCES",
    "Annotation",
    "AnnotationType",
    "Document",
    "Layer",
    "OffsetMap",
    "OffsetUnit",
    "Section",
    "Text",
    "TypeSystem",
    "deserialize",
    "entities_of",
    "entity",
    "from_dict",
    "sentence_spans",
    "serialize",
    "to_dict",
]
