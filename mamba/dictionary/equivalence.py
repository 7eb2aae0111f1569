"""Deciding which entities with different ids are one and the same.

Cross-references are often looser than they claim: several diseases may point at one MeSH heading.
So a link counts only where it has no rival, and no entity takes two ids that one source, or one
vocabulary, keeps apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mamba.dictionary.records import NamedEntity, prefix
from mamba.tagger import fold


class Node(NamedTuple):
    type: str
    id: str


Link = tuple[Node, Node]
# A node's entity, and the numbers of the sources that list it.
Describe = Callable[[Node], tuple[NamedEntity, set[int]]]


@dataclass
class _Cluster:
    first_sources: dict[Node, int]
    sources: set[int]
    organism: int

    def can_join(self, other: "_Cluster") -> bool:
        prefixes = {prefix(node.id) for node in self.first_sources}
        return (
            self.sources.isdisjoint(other.sources)
            and prefixes.isdisjoint(prefix(node.id) for node in other.first_sources)
            and (self.organism == other.organism or not self.organism or not other.organism)
        )


def preferred_ids(
    links: Iterable[Link], describe: Describe, prefer: Sequence[str]
) -> dict[Node, str]:
    """The id that each merged entity gives its own up for."""
    clusters: dict[Node, _Cluster] = {}

    def cluster_of(node: Node) -> _Cluster:
        if node not in clusters:
            entity, sources = describe(node)
            clusters[node] = _Cluster({node: min(sources)}, sources, entity.organism)
        return clusters[node]

    for one, other in _unrivalled(links, describe):
        kept, joining = cluster_of(one), cluster_of(other)
        if kept.can_join(joining):
            kept.first_sources |= joining.first_sources
            kept.sources |= joining.sources
            kept.organism = kept.organism or joining.organism
            clusters.update(dict.fromkeys(joining.first_sources, kept))

    wanted = [name.upper().rstrip(":") for name in prefer]

    def rank(node: Node) -> tuple[int, int]:
        own = prefix(node.id).upper()
        place = wanted.index(own) if own in wanted else len(wanted)
        return place, clusters[node].first_sources[node]

    winners = ((node, min(cluster.first_sources, key=rank)) for node, cluster in clusters.items())
    return {node: winner.id for node, winner in winners if winner != node}


def _unrivalled(links: Iterable[Link], describe: Describe) -> list[Link]:
    """The links whose ends choose each other."""
    suitors: dict[Node, set[Node]] = defaultdict(set)
    for one, other in links:
        if prefix(one.id) != prefix(other.id):
            suitors[one].add(other)
            suitors[other].add(one)
    chosen = {node: _choose(node, nodes, describe) for node, nodes in suitors.items()}
    return sorted(
        (node, choice)
        for node, choices in chosen.items()
        for choice in choices
        if node < choice and node in chosen[choice]
    )


def _choose(node: Node, suitors: set[Node], describe: Describe) -> set[Node]:
    """The suitors that are more like the node than any other of their prefix or their source."""
    if len(suitors) == 1:
        return suitors
    entity = describe(node)[0]
    rivals: dict[str | int, list[tuple[int, Node]]] = defaultdict(list)
    for suitor in suitors:
        other, sources = describe(suitor)
        likeness = _likeness(entity, other)
        rivals[prefix(suitor.id)].append((likeness, suitor))
        for source in sources:
            rivals[source].append((likeness, suitor))
    chosen = set(suitors)
    for group in rivals.values():
        group.sort()
        is_clear = len(group) == 1 or group[-1][0] > group[-2][0]
        chosen.difference_update(suitor for _, suitor in (group[:-1] if is_clear else group))
    return chosen


def _likeness(one: NamedEntity, other: NamedEntity) -> int:
    """The same preferred name outweighs all other signs together."""
    if one.name and fold(one.name) == fold(other.name):
        return 4
    is_mutual = one.id in other.xrefs and other.id in one.xrefs
    return is_mutual + _has_name(one, other.name) + _has_name(other, one.name)


def _has_name(entity: NamedEntity, text: str) -> bool:
    return fold(text) in (fold(name.text) for name in entity.names)
