"""Trains the judge: is an offer a name of its type, and if so, is its first id right?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from mamba.learning.examples import FOUND, Example, Integers, Reals
from mamba.learning.fitting import fit
from mamba.learning.gold import comparable_id
from mamba.tagger import IndexTagger
from mamba.tagger._kernel import OFFER_PLAIN_FLAGS
from mamba.tagger.model import LANES, UNIT, Plan

UNKNOWN = -1
_SHARED_SPREAD = 0.2
_OWN_SPREAD = 0.15
_BIAS_SPREAD = 3.0
# Ids are judged in a corpus only if this share of the tagger's are of a kind that it has.
_LEAST_COMPARABLE = 0.5


class Verdicts(NamedTuple):
    """Offers, each with an answer to both questions: 1, 0 or UNKNOWN."""

    offers: NDArray[np.void]
    lanes: Integers
    answers: Integers
    weights: Reals


class Examiner:
    """Compares offers with labels."""

    def __init__(self, tagger: IndexTagger, plan: Plan) -> None:
        self._tagger, self._plan = tagger, plan
        self._ids_of = cache(self._read_ids)

    def _read_ids(self, handle: int) -> frozenset[str]:
        entity = self._tagger.read_entity(handle)
        return frozenset(comparable_id(id_, entity.type) for id_ in (entity.id, *entity.xrefs))

    def verdicts(self, studied: Iterable[tuple[Example, NDArray[np.void]]]) -> Verdicts:
        sheets = [sheet for example, offers in studied for sheet in self._mark(example, offers)]
        # A corpus with ids from a vocabulary that the dictionary lacks says nothing of ours.
        linked, comparable = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for source, counts, _ in sheets:
            linked[source] += counts[0]
            comparable[source] += counts[1]
        for source, _, (offers, _, answers, _) in sheets:
            if comparable[source] < _LEAST_COMPARABLE * linked[source]:
                answers[offers["kind"] != FOUND, 1] = UNKNOWN
        return Verdicts(*map(np.concatenate, zip(*(sheet[2] for sheet in sheets), strict=True)))

    def _mark(
        self, example: Example, all_offers: NDArray[np.void]
    ) -> Iterator[tuple[tuple[str, str], tuple[int, int], Verdicts]]:
        for name, labels in example.labels.items():
            if name not in self._plan.learned:
                continue
            offers = all_offers[all_offers["type"] == self._tagger.type_names.index(name)]
            starts, ends = np.array([label[:2] for label in labels]).reshape(-1, 2).T
            meets = (offers["start"][:, None] < ends) & (offers["end"][:, None] > starts)
            answers = np.full((len(offers), 2), UNKNOWN, np.int8)
            answers[:, 0] = meets.any(axis=1)
            linked = comparable = 0
            for at in np.flatnonzero(answers[:, 0]):
                start, end, _, kind, entity, *_ = offers[at].item()
                met = [labels[number] for number in np.flatnonzero(meets[at])]
                if kind == FOUND:
                    answers[at, 1] = any(label[:2] == (start, end) for label in met)
                elif theirs := frozenset().union(*(label.ids for label in met)):
                    ours = self._ids_of(entity)
                    answers[at, 1] = bool(ours & theirs)
                    linked += 1
                    comparable += bool(_prefixes(ours) & _prefixes(theirs))
            lanes = np.full(len(offers), self._plan.learned.index(name))
            weights = np.full(len(offers), example.weight)
            sheet = Verdicts(offers, lanes, answers, weights)
            yield (example.corpus, name), (linked, comparable), sheet


def _prefixes(ids: Iterable[str]) -> set[str]:
    return {id_.partition(":")[0] for id_ in ids}


def _regress(
    features: csr_array, start: Reals, spreads: Reals, answers: Integers, weights: Reals
) -> Reals:
    """Weights that explain what the odds `start` leave unexplained."""
    known = np.flatnonzero(answers != UNKNOWN)
    fitted = np.zeros(len(spreads))
    if not len(known):
        return fitted
    features, answers, weights = features[known], answers[known], weights[known]
    used = np.flatnonzero(np.bincount(features.indices, minlength=len(spreads)))

    def loss(scores: Reals) -> tuple[float, Reals]:
        odds = scores[:, 0] + start[known]
        value = weights @ (np.logaddexp(0, odds) - answers * odds)
        return float(value), (weights * (expit(odds) - answers))[:, None]

    fitted[used] = fit(features[:, used], loss, spreads[used], np.ones((1, 1)), 150, 0.1)[:, 0]
    return fitted


def _matrix(slots: Integers, values: Integers, width: int) -> csr_array:
    ends = np.arange(0, slots.size + 1, slots.shape[1], dtype=np.int32)
    data = values.ravel().astype(np.float32) / UNIT
    return csr_array((data, slots.ravel().astype(np.int32), ends), (len(slots), width))


def train_judge(verdicts: Verdicts, start: Reals) -> Reals:
    """Weights by column, slot and question. A type's are ones that all share, plus its own."""
    size = start.shape[1]
    slots, values = verdicts.offers["slots"], verdicts.offers["values"]
    scale = np.ones(size)
    scale[slots[:, 0]] = _BIAS_SPREAD / _SHARED_SPREAD
    shared = _matrix(slots, values, size)
    own = _matrix(slots + verdicts.lanes[:, None] * size, values, LANES * size)
    both = hstack([shared, own], "csr")
    spreads = np.concatenate([scale * _SHARED_SPREAD, np.tile(scale * _OWN_SPREAD, LANES)])
    plain = _matrix(slots[:, :OFFER_PLAIN_FLAGS], values[:, :OFFER_PLAIN_FLAGS], size)

    judge, lanes = start.copy(), np.unique(verdicts.lanes)
    for question, answers in enumerate(verdicts.answers.T):
        known = own @ start[:LANES, :, question].ravel()
        added = _regress(both, known, spreads, answers, verdicts.weights).reshape(-1, size)
        judge[lanes, :, question] += added[0] + added[1 + lanes]
        if not start[LANES].any():
            judge[LANES, :, question] = _regress(
                plain, 0 * known, spreads[:size], answers, verdicts.weights
            )
    return judge
