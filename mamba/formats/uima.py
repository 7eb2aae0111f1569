"""A document as a UIMA CAS, for XMI and JSON CAS to spell. The built-in types are DKPro Core's."""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from mamba.document import Annotation, Document, OffsetMap, OffsetUnit, Text, TypeSystem
from mamba.document.annotation import with_references
from mamba.formats.standoff import spelled

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
_ANNOTATION = "uima.tcas.Annotation"
_METADATA = f"{_DKPRO}.metadata.type.MetaDataStringField"
_DIV = f"{_DKPRO}.segmentation.type.Div"
STRING = "uima.cas.String"
FS_ARRAY = "uima.cas.FSArray"
_NAMES = {
    "str": STRING,
    "int": "uima.cas.Long",
    "float": "uima.cas.Double",
    "bool": "uima.cas.Boolean",
    "Annotation": _ANNOTATION,
    "Entity": f"{_DKPRO}.ner.type.NamedEntity",
    "Sentence": f"{_DKPRO}.segmentation.type.Sentence",
}
_RESERVED_FEATURES = ("begin", "end", "sofa", "xmlns")
_MAIN_VIEW = "_InitialView"


class Feature(NamedTuple):
    name: str
    range: str
    element: str | None = None  # An array's.

    @property
    def is_reference(self) -> bool:
        return not (self.element or self.range).startswith("uima.cas.")


class CasType(NamedTuple):
    name: str
    parent: str
    features: list[Feature]


class Structure(NamedTuple):
    """A feature structure. A reference's value is the id of its target."""

    id: int
    type: str
    sofa: int
    begin: int
    end: int
    values: list[tuple[Feature, Any]]


class View(NamedTuple):
    sofa: int
    name: str
    text: str
    members: list[int]


_KEY = Feature("key", STRING)
_DIV_TYPE = Feature("divType", STRING)
_VALUE = Feature("value", STRING)
_IDENTIFIER = Feature("identifier", STRING)


def cas_types(types: TypeSystem) -> Iterator[CasType]:
    yield CasType(_METADATA, _ANNOTATION, [_KEY, _VALUE])
    yield CasType(_DIV, _ANNOTATION, [_DIV_TYPE])
    for declared in types:
        inherited = _features(types, declared.parent)
        features = _features(types, declared.name)
        own = [feature for name, feature in features.items() if name not in inherited]
        yield CasType(_type_name(declared.name), _type_name(declared.parent), own)


def cas_content(document: Document) -> tuple[list[View], list[Structure]]:
    texts: list[tuple[str, Text]] = [(_MAIN_VIEW, document)]
    texts += [(f"{n}_" if n == _MAIN_VIEW else n, text) for n, text in document.texts.items()]
    views = [View(sofa, name, text.text, []) for sofa, (name, text) in enumerate(texts, 1)]
    offsets = {v.sofa: OffsetMap(v.text, OffsetUnit.UTF16).from_code_points for v in views}
    numbers = count(len(views) + 1)

    def structure(number: int, type_: str, sofa: int, span: Any, values: Any) -> Structure:
        begin, end = offsets[sofa](span.start), offsets[sofa](span.end)
        return Structure(number, type_, sofa, begin, end, values)

    whole = Annotation(0, len(document.text))
    structures = [
        structure(next(numbers), _METADATA, 1, whole, [(_KEY, key), (_VALUE, spelled(value))])
        for key, value in (document.metadata | {"id": document.id}).items()
    ]
    for section in document.sections:
        structures.append(structure(next(numbers), _DIV, 1, section, [(_DIV_TYPE, section.name)]))
    views[0].members.extend(found.id for found in structures)

    # An annotation that is only referred to joins the view that leads to it, but not its index.
    placed: dict[int, tuple[int, int, Annotation]] = {}
    indexed = [[a for layer in text.layers.values() for a in layer] for _, text in texts]
    for view, annotations in zip(views, indexed, strict=True):
        for annotation in annotations:
            if id(annotation) not in placed:
                placed[id(annotation)] = next(numbers), view.sofa, annotation
                view.members.append(placed[id(annotation)][0])
    for view, annotations in zip(views, indexed, strict=True):
        for annotation in with_references(annotations):
            if id(annotation) not in placed:
                placed[id(annotation)] = next(numbers), view.sofa, annotation

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return placed[id(value)][0] if isinstance(value, Annotation) else value

    features = {t: _features(document.types, t) for t in {a.type for *_, a in placed.values()}}
    for number, sofa, annotation in placed.values():
        values = [
            (feature, "|".join(value) if feature is _IDENTIFIER else plain(value))
            for name, value in annotation.features.items()
            if (feature := features[annotation.type].get(name))
        ]
        structures.append(structure(number, _type_name(annotation.type), sofa, annotation, values))
    return views, structures


def _type_name(name: str) -> str:
    return _NAMES.get(name) or (name if "." in name else f"mamba.type.{name}")


def _features(types: TypeSystem, type_name: str) -> dict[str, Feature]:
    """Each feature by our name for it. DKPro's entity has no place for a name or a score."""
    kinds = dict(types.features(type_name))
    features = {}
    if types.is_a(type_name, "Entity"):
        features = {"class": _VALUE, "ids": _IDENTIFIER}
        del kinds["class"], kinds["ids"], kinds["name"]
        if not any("score" in each.features and types.is_a(type_name, each.name) for each in types):
            del kinds["score"]
    taken = {*_RESERVED_FEATURES, *(feature.name for feature in features.values())}
    for name, kind in kinds.items():
        cas_name = f"{name}_" if name in taken else name
        item = _type_name(kind.removesuffix("[]"))
        if kind.endswith("[]"):
            array = f"{item}Array" if item.startswith("uima.cas.") else FS_ARRAY
            features[name] = Feature(cas_name, array, item)
        else:
            features[name] = Feature(cas_name, item)
    return features
