"""Declared annotation types: single inheritance, typed features, merging and checking."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping

import msgspec

from mamba.budget import hold
from mamba.document.annotation import Annotation
from mamba.errors import InputError

ROOT = "Annotation"
SCALARS: dict[str, tuple[type, ...]] = {
    "str": (str,),
    "int": (int,),
    "float": (float, int),
    "bool": (bool,),
}
_BYTES_PER_ENTRY = 100
# Names that every output format can spell, XML element and attribute names included.
_FEATURE_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_TYPE_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)


class AnnotationType(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A declaration. A feature's kind is `str`, `int`, `float`, `bool` or an annotation type's
    name; `[]` after it makes it a list."""

    name: str
    features: dict[str, str] = {}
    parent: str = ROOT

    def __hash__(self) -> int:
        return hash(self.name)


_BUILT_IN = (
    AnnotationType("Entity", {"class": "str", "ids": "str[]", "name": "str"}),
    AnnotationType("Sentence"),
)


class TypeSystem:
    """The built-in types and those declared. Immutable: `merge` gives a new one."""

    def __init__(self, declarations: Iterable[AnnotationType] = ()) -> None:
        self._types: dict[str, AnnotationType] = {}
        for declaration in (*_BUILT_IN, *declarations):
            self._add(declaration)
        self._lineage = {name: self._trace(name) for name in (ROOT, *self._types)}
        self._features = {name: self._inherit(name) for name in self._lineage}

    def __iter__(self) -> Iterator[AnnotationType]:
        """Every declaration, parents before their children."""
        return iter(sorted(self._types.values(), key=lambda t: len(self._lineage[t.name])))

    def __contains__(self, name: object) -> bool:
        return name in self._lineage

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeSystem) and self._types == other._types

    def __hash__(self) -> int:
        return hash(frozenset(self._types))

    def merge(self, declarations: Iterable[AnnotationType]) -> "TypeSystem":
        """Declarations of one name pool their features; they must agree on parent and kinds."""
        new = [type_ for type_ in declarations if self._types.get(type_.name) != type_]
        return TypeSystem([*self._types.values(), *new]) if new else self

    def features(self, name: str) -> Mapping[str, str]:
        """The kind of each feature of a type, inherited ones included."""
        self.require(name)
        return self._features[name]

    def is_a(self, name: str, ancestor: str) -> bool:
        return ancestor in self._lineage.get(name, ())

    def require(self, name: str) -> None:
        if name not in self._lineage:
            raise InputError(f"annotation type {name!r} is not declared")

    def check(self, annotation: Annotation) -> None:
        """Refuse an undeclared type or feature, or a value of the wrong kind."""
        kinds = self.features(annotation.type)
        for feature, value in annotation.features.items():
            kind = kinds.get(feature)
            if kind is None:
                raise InputError(f"type {annotation.type} has no feature {feature!r}")
            if not self._fits(value, kind):
                got = value.type if isinstance(value, Annotation) else f"{value!r:.60}"
                raise InputError(f"feature {annotation.type}.{feature} takes {kind}, not {got}")

    def _fits(self, value: object, kind: str) -> bool:
        if kind in SCALARS:
            if isinstance(value, bool):
                return kind == "bool"
            finite = not isinstance(value, float) or math.isfinite(value)
            return finite and isinstance(value, SCALARS[kind])
        if kind.endswith("[]"):
            return isinstance(value, list | tuple) and all(self._fits(v, kind[:-2]) for v in value)
        return isinstance(value, Annotation) and self.is_a(value.type, kind)

    def _add(self, new: AnnotationType) -> None:
        if new.name == ROOT or new.name in SCALARS or not _TYPE_NAME.fullmatch(new.name):
            raise InputError(f"{new.name!r} cannot be the name of an annotation type")
        old = self._types.get(new.name, new)
        if old.parent != new.parent:
            raise InputError(f"type {new.name} is given two parents: {old.parent} and {new.parent}")
        features = dict(old.features)
        _pool(new.name, features, new.features)
        self._types[new.name] = AnnotationType(new.name, features, new.parent)

    def _trace(self, name: str) -> tuple[str, ...]:
        lineage = [name]
        while lineage[-1] != ROOT:
            parent = self._types[lineage[-1]].parent
            if len(lineage) > len(self._types):
                raise InputError(f"type {parent} inherits from itself")
            if parent != ROOT and parent not in self._types:
                raise InputError(f"type {lineage[-1]} has the undeclared parent {parent!r}")
            lineage.append(parent)
        hold("the annotation types", _BYTES_PER_ENTRY * len(lineage))
        return tuple(lineage)

    def _inherit(self, name: str) -> dict[str, str]:
        features: dict[str, str] = {}
        for ancestor in reversed(self._lineage[name][:-1]):
            _pool(name, features, self._types[ancestor].features)
        if "Entity" in self._lineage[name]:
            features.setdefault("score", "float")  # A type may have a score of its own kind.
        hold("the annotation types", _BYTES_PER_ENTRY * len(features))
        for feature, kind in features.items():
            item = kind.removesuffix("[]")
            if item not in SCALARS and item not in self._lineage:
                raise InputError(f"feature {name}.{feature} has the unknown kind {kind!r}")
        return features


def _pool(type_name: str, features: dict[str, str], more: Mapping[str, str]) -> None:
    for feature, kind in more.items():
        if not _FEATURE_NAME.fullmatch(feature):
            raise InputError(f"{feature!r} cannot be the name of a feature of {type_name}")
        if features.setdefault(feature, kind) != kind:
            raise InputError(
                f"feature {type_name}.{feature} is declared as both {features[feature]} and {kind}"
            )


BUILT_IN_TYPES = TypeSystem()
