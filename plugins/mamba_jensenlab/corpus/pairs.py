"""Scores pairs of entities by how often they share a document, a paragraph and a sentence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement

from mamba.cooccurrence import Weights, association, mentions_of, pairs_among, weighted_pairs
from mamba_jensenlab.corpus.documents import Sentence
from mamba_jensenlab.corpus.narrowing import Members

Placed = tuple[Sentence, Members]

_SERIAL_BITS = 32


class PairScores:
    """`type_pairs` are in ascending order. None scores the pairs of all types."""

    def __init__(self, weights: Weights, type_pairs: Collection[tuple[int, int]] | None) -> None:
        self._weights = weights
        self._type_pairs = type_pairs
        # Two serials in one number take a third of the memory of a tuple.
        self._sums: defaultdict[int, float] = defaultdict(float)
        self._types: dict[int, int] = {}

    def add(self, matches: Sequence[Placed]) -> None:
        """Count one document. Its matches are in text order."""
        for pair, weight in weighted_pairs(matches, self._weights, self._pairs):
            self._sums[pair] += weight

    def _pairs(self, matches: Iterable[Members]) -> list[int]:
        by_type: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for member, number in mentions_of(matches).items():
            by_type[member.type].append((member.serial, number))
            self._types[member.serial] = member.type
        return [
            a << _SERIAL_BITS | b if a < b else b << _SERIAL_BITS | a
            for one, other in combinations_with_replacement(sorted(by_type), 2)
            if self._type_pairs is None or (one, other) in self._type_pairs
            for a, b in pairs_among(by_type[one], by_type[other])
        ]

    def rows(self) -> Iterator[str]:
        types, exponent = self._types, self._weights.normalization
        with_type: defaultdict[tuple[int, int], float] = defaultdict(float)
        of_types: defaultdict[frozenset[int], float] = defaultdict(float)
        for pair, s_ij in self._sums.items():
            i, j = divmod(pair, 1 << _SERIAL_BITS)
            with_type[i, types[j]] += s_ij
            with_type[j, types[i]] += s_ij
            of_types[frozenset((types[i], types[j]))] += s_ij
        for pair in sorted(self._sums):
            i, j = divmod(pair, 1 << _SERIAL_BITS)
            s_ij, s_i, s_j = self._sums[pair], with_type[i, types[j]], with_type[j, types[i]]
            s = of_types[frozenset((types[i], types[j]))]
            score, ratio = association(s_ij, s_i, s_j, s, exponent)
            yield f"{i}\t{j}\t{score:f}\t{ratio:f}\t{s:f}\t{s_i:f}\t{s_j:f}\t{s_ij:f}\n"
