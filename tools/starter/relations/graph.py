"""The hierarchy while it is being joined together from the vocabularies' own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from mamba.dictionary.records import Heading, NamedEntity

Links = Mapping[str, Iterable[str]]  # A vocabulary's own parents of each of its terms.


class Graph:
    """Its edges join the starter's entities and the headings, and never close a cycle."""

    def __init__(self, entities: Iterable[NamedEntity]) -> None:
        self.by_type: dict[str, dict[str, NamedEntity]] = defaultdict(dict)
        self.headings: dict[str, Heading] = {}
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.with_children: set[str] = set()
        for entity in entities:
            self.by_type[entity.type][entity.id] = entity

    def homes(self, *types: str) -> dict[str, str]:
        """The own id that each id stands for, among the entities and headings of these types."""
        entities = [entity for name in types for entity in self.by_type[name].values()]
        homes = {xref: entity.id for entity in reversed(entities) for xref in entity.xrefs}
        homes |= {key: key for key, heading in self.headings.items() if heading.type in types}
        return homes | {entity.id: entity.id for entity in entities}

    def add_heading(self, identifier: str, type_name: str, name: str) -> None:
        self.headings[identifier] = Heading(identifier, type_name, name)

    def link(self, child: str, parents: Iterable[str]) -> None:
        for parent in sorted(parents):
            is_above = child in self.with_children and child in self.ancestors(parent)
            if parent != child and not is_above:
                self.parents[child].add(parent)
                self.with_children.add(parent)

    def link_nearest(self, child: str, candidates: set[str]) -> None:
        """Link to those that are not above another of them, or above the child already."""
        implied = self.ancestors(child).union(*map(self.ancestors, candidates))
        self.link(child, candidates - implied)

    def ancestors(self, identifier: str) -> set[str]:
        return reached(identifier, self.parents)


def reached(start: str, links: Links, stop: Callable[[str], bool] = lambda _: False) -> set[str]:
    """What the links lead to from a term. They are not followed beyond one that is a `stop`."""
    pending, found = [start], set()
    while pending:
        for parent in links.get(pending.pop(), ()):
            if parent not in found:
                found.add(parent)
                if not stop(parent):
                    pending.append(parent)
    return found


def nearest(term: str, links: Links, homes: Mapping[str, str]) -> set[str]:
    """The homes of the term's nearest ancestors that have one, other than its own."""
    own = homes.get(term)

    def is_kept(other: str) -> bool:
        return homes.get(other, own) != own

    return {homes[other] for other in reached(term, links, is_kept) if is_kept(other)}


def top_down(links: Links) -> list[str]:
    """The terms, each after all that lie above it."""
    return sorted(links, key=lambda term: (len(reached(term, links)), term))
