"""A document: text that never changes, and named layers of annotations over it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from mamba.budget import hold
from mamba.document.annotation import ENTITIES, Annotation, with_references
from mamba.document.layer import Layer
from mamba.document.types import BUILT_IN_TYPES, AnnotationType, TypeSystem
from mamba.errors import InputError
from mamba.mentions import Match

LONG_SPAN = 1000
# As a string of wide characters, and as each copy of it with escapes.
_BYTES_PER_CHARACTER = 24


class Section(NamedTuple):
    name: str
    start: int
    end: int


class Text:
    """A text with its layers. A document is one, and may hold more under names of their own."""

    __slots__ = ("_layers", "_text", "_types")

    def __init__(self, text: str, types: TypeSystem = BUILT_IN_TYPES) -> None:
        self._text = text
        self._types = types
        self._layers: dict[str, Layer] = {}

    @property
    def text(self) -> str:
        return self._text

    @property
    def types(self) -> TypeSystem:
        return self._types

    @property
    def layers(self) -> Mapping[str, Layer]:
        return self._layers

    def add_layer(self, name: str, annotations: Iterable[Annotation]) -> Layer:
        """Check the annotations and store them as a layer, in place of any of that name."""
        items = list(annotations)
        for annotation in with_references(items):
            self._types.check(annotation)
        for annotation in items:
            start, end = annotation.start, annotation.end
            if not (type(start) is type(end) is int and 0 <= start <= end <= len(self._text)):
                raise InputError(
                    f"layer {name!r}: {annotation.type} at {start!r}-{end!r} is not a span of"
                    f" the text, which has {len(self._text)} characters"
                )
        layer = self._layers[name] = Layer(items, self._types)
        return layer

    def remove_layer(self, name: str) -> None:
        self._layers.pop(name, None)

    def covered(self, span: Annotation | Section) -> str:
        """The text under an annotation or a section."""
        return self._text[span.start : span.end]

    def match(self, annotation: Annotation) -> Match:
        """An annotation in the shape of a match. One with no `class` gives its type's name."""
        if (length := annotation.end - annotation.start) > LONG_SPAN:
            hold("the annotations' texts", length * _BYTES_PER_CHARACTER)
        features = annotation.features if self._types.is_a(annotation.type, "Entity") else {}
        return Match(
            annotation.start,
            annotation.end,
            self.covered(annotation),
            features.get("class", annotation.type),
            tuple(features.get("ids", ())),
            features.get("name", ""),
            score if isinstance(score := features.get("score"), float) else None,
        )

    def matches(self, layer: str = ENTITIES) -> list[Match]:
        """A layer in the shape of the tagger's matches; none if the layer is absent."""
        return [self.match(annotation) for annotation in self._layers.get(layer, ())]

    def mentions(self, layer: str = ENTITIES) -> list[tuple[Any, ...]]:
        """`matches` as tuples to unpack, which stay this long however a match grows."""
        return [(m.start, m.end, m.text, m.type, m.ids, m.name) for m in self.matches(layer)]

    def _retype(self, types: TypeSystem) -> None:
        self._types = types
        self._layers = {name: Layer(layer, types) for name, layer in self._layers.items()}


class Document(Text):
    """`sections` are in text order and do not overlap. `metadata` holds JSON values."""

    __slots__ = ("_texts", "id", "metadata", "sections")

    def __init__(
        self,
        id: str,
        text: str,
        sections: Iterable[Section] = (),
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(text)
        self.id = id
        self.sections = tuple(sections)
        self.metadata: dict[str, Any] = dict(metadata) if metadata else {}
        self._texts: dict[str, Text] = {}
        position = 0
        for name, start, end in self.sections:
            if not position <= start <= end <= len(text):
                raise InputError(
                    f"section {name!r} at {start}-{end} overlaps another or lies outside the text"
                )
            position = end

    @classmethod
    def from_sections(
        cls, id: str, parts: Iterable[tuple[str, str]], metadata: Mapping[str, Any] | None = None
    ) -> Self:
        """Join (name, text) pairs with one space: title, one space, abstract.

        An empty part gives no section, but keeps its space unless nothing follows it.
        """
        texts, sections, start = [], [], 0
        for name, text in parts:
            texts.append(text)
            if text:
                sections.append(Section(name, start, start + len(text)))
            start += len(text) + 1
        while texts and not texts[-1]:
            texts.pop()
        return cls(id, " ".join(texts), sections, metadata)

    @property
    def breaks(self) -> tuple[int, ...]:
        """Where a new section starts, for the tagger's `breaks`."""
        return tuple([start for _, start, _ in self.sections if start])

    @property
    def texts(self) -> Mapping[str, Text]:
        """The further texts, such as a translation."""
        return self._texts

    def add_text(self, name: str, text: str) -> Text:
        if name in self._texts:
            raise InputError(f"document {self.id!r} already has a text named {name!r}")
        added = self._texts[name] = Text(text, self._types)
        return added

    def declare(self, *declarations: AnnotationType) -> None:
        """Make annotation types usable in every text of this document."""
        types = self._types.merge(declarations)
        if types != self._types:
            for text in (self, *self._texts.values()):
                text._retype(types)

    def copy(self) -> "Document":
        """A document that can be given other layers without changing this one."""
        twin = Document(self.id, self._text, self.sections, self.metadata)
        twin._types, twin._layers = self._types, dict(self._layers)
        for name, text in self._texts.items():
            twin.add_text(name, text._text)._layers = dict(text._layers)
        return twin

    def __reduce__(self) -> str | tuple[Any, ...]:
        """Most documents have no layers, and need not take the built-in types along."""
        if self._layers or self._texts or self._types is not BUILT_IN_TYPES:
            return object.__new__, (type(self),), self.__getstate__()
        return type(self), (self.id, self._text, self.sections, self.metadata)

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self._text)} characters, layers {list(self._layers)}>"
