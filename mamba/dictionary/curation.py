"""What recipes do to the types and names of a source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mamba.dictionary.priors import respelling_prior
from mamba.dictionary.records import Name, NamedEntity
from mamba.tagger import NameRule, fold


class NameSet:
    """Names in any case and spacing, each for one type or, with the type "", for all."""

    def __init__(self, names_and_types: Iterable[tuple[str, str]] = ()) -> None:
        self._types: dict[str, set[str]] = {}
        for text, type_name in names_and_types:
            self.add(text, type_name)

    def __bool__(self) -> bool:
        return bool(self._types)

    def add(self, text: str, type_name: str) -> None:
        self._types.setdefault(fold(text), set()).add(type_name)

    def has(self, text: str, type_name: str) -> bool:
        types = self._types.get(fold(text)) if self._types else None
        return types is not None and ("" in types or type_name in types)


@dataclass(frozen=True)
class Filter:
    """The rules of one recipe, or of one of its sources."""

    type: str | None = None
    types: frozenset[str] = frozenset()
    exclude_names: re.Pattern[str] | None = None
    max_name_length: int | None = None
    drop: NameSet | None = None
    exact_case: NameSet | None = None
    defined_only: NameSet | None = None
    fallback: bool = False
    as_given: bool = False
    own: bool = False

    def name(self, name: Name, type_name: str) -> Name | None:
        text, rules, as_given, prior = name
        if (
            (self.max_name_length and len(text) > self.max_name_length)
            or (self.exclude_names and self.exclude_names.search(text))
            or (self.drop and self.drop.has(text, type_name))
        ):
            return None
        if self.exact_case and self.exact_case.has(text, type_name):
            rules |= NameRule.EXACT_CASE
        if self.defined_only and self.defined_only.has(text, type_name):
            rules |= NameRule.DEFINED_ONLY
        if self.fallback:
            rules = rules & ~NameRule.OWN | NameRule.FALLBACK
            prior = respelling_prior(prior)
        if self.own and not prior and NameRule.FALLBACK not in rules:
            rules |= NameRule.OWN
        return Name(text, rules, as_given or self.as_given, prior)


class Curation:
    """The filters around a source, from its own outwards through the recipes that include it."""

    def __init__(self, filters: Iterable[Filter] = ()) -> None:
        self.filters = [each for each in filters if each != Filter()]
        self.seen_types: set[str] = set()

    def type(self, type_name: str) -> str | None:
        """The type that an entity gets, or None if it is left out."""
        self.seen_types.add(type_name)
        for each in self.filters:
            if each.types and type_name not in each.types and type_name != each.type:
                return None
            type_name = each.type or type_name
            self.seen_types.add(type_name)
        return type_name

    def name(self, name: Name, type_name: str) -> Name | None:
        for each in self.filters:
            if (kept := each.name(name, type_name)) is None:
                return None
            name = kept
        return name

    def entity(self, entity: NamedEntity) -> NamedEntity | None:
        if not self.filters:
            return entity
        if (type_name := self.type(entity.type)) is None:
            return None
        names = [kept for name in entity.names if (kept := self.name(name, type_name))]
        return entity._replace(type=type_name, names=names)
