"""Deciding which concepts with different ids are one and the same.

Cross-references are often looser than they claim: several diseases may point at one MeSH heading.
So a link counts only where it has no rival, and no entity takes two ids that one source, or one
vocabulary, keeps apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mamba.dictionary.records import Concept, prefix
from mamba.tagger import fold


class Node(NamedTuple):
    type: str
    id: str


Link = tuple[Node, Node]
# A node's concept, and the numbers of the sources that list it.
Describe = Callable[[Node], tuple[Concept, set[int]]]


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
    """The id that each merged concept gives its own up for."""
    clusters: dict[Node, _Cluster] = {}

    def cluster_of(node: Node) -> _Cluster:
        if node not in clusters:
            concept, sources = describe(node)
            clusters[node] = _Cluster({node: min(sources)}, sources, concept.organism)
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
    """The links whose ends each choose the other among the ids of its vocabulary."""
    suitors: dict[tuple[Node, str], set[Node]] = defaultdict(set)
    for one, other in links:
        if prefix(one.id) != prefix(other.id):
            suitors[one, prefix(other.id)].add(other)
            suitors[other, prefix(one.id)].add(one)
    choices = {key: _choose(key[0], nodes, describe) for key, nodes in suitors.items()}
    return sorted(
        (node, choice)
        for (node, _), choice in choices.items()
        if choice and node < choice and choices[choice, prefix(node.id)] == node
    )


def _choose(node: Node, suitors: set[Node], describe: Describe) -> Node | None:
    if len(suitors) == 1:
        return next(iter(suitors))
    concept = describe(node)[0]
    ranked = sorted((_likeness(concept, describe(suitor)[0]), suitor) for suitor in suitors)
    (runner_up, _), (best, choice) = ranked[-2:]
    return choice if best > runner_up else None


def _likeness(one: Concept, other: Concept) -> int:
    """How many of the two have the other's preferred name among their names, or as their own."""
    if one.name and fold(one.name) == fold(other.name):
        return 3
    return sum(
        any(fold(name.text) == preferred for name in concept.names)
        for concept, preferred in ((one, fold(other.name)), (other, fold(one.name)))
    )
