"""JensenLab's score for two entities that are named together (Franceschini et al., 2013)."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, groupby, product
from typing import NamedTuple, TypeVar

__all__ = ["Weights", "association", "mentions_of", "pairs_among", "weighted_pairs"]

_Member = TypeVar("_Member", bound=Hashable)
_Match = TypeVar("_Match")
_Pair = TypeVar("_Pair", bound=Hashable)
_SEVERAL = -1


class Weights(NamedTuple):
    """What a pair earns, once in a document, for each unit that it shares."""

    document: float = 1
    paragraph: float = 2
    sentence: float = 0.2
    #: 1 scores by the sum alone, and 0 by how far that exceeds chance.
    normalization: float = 0.6


def weighted_pairs(
    matches: Sequence[tuple[tuple[int, ...], _Match]],
    weights: Weights,
    pairs_in: Callable[[Sequence[_Match]], Iterable[_Pair]],
) -> Iterator[tuple[_Pair, float]]:
    """What one document earns. Each match, in text order, follows its paragraph and sentence."""
    for weight, depth in ((weights.document, 0), (weights.paragraph, 1), (weights.sentence, 2)):
        if weight:
            units = groupby(matches, lambda placed: placed[0][:depth])  # noqa: B023
            found = (pairs_in([match for _, match in unit]) for _, unit in units)
            for pair in set().union(*found):
                yield pair, weight


def mentions_of(matches: Iterable[Iterable[_Member]]) -> dict[_Member, int]:
    """Each entity, with the number of its match if it has only one."""
    mentions: dict[_Member, int] = {}
    for number, members in enumerate(matches):
        for member in members:
            mentions[member] = _SEVERAL if member in mentions else number
    return mentions


def pairs_among(
    ones: Iterable[tuple[_Member, int]], others: Iterable[tuple[_Member, int]]
) -> list[tuple[_Member, _Member]]:
    """From items of `mentions_of`. Two meanings of a single mention are not named together."""
    candidates = combinations(ones, 2) if ones is others else product(ones, others)
    return [(a, b) for (a, here), (b, there) in candidates if here != there or here == _SEVERAL]


def association(
    pair: float, first: float, second: float, total: float, normalization: float
) -> tuple[float, float]:
    """The score, and the ratio to chance, from the sums of a pair, its members and all pairs."""
    ratio = pair / first * (total / second)
    return pair**normalization * ratio ** (1 - normalization), ratio
