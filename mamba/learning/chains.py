"""Trains one type's chain: a conditional random field over the places of tokens in names."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mamba.learning.examples import Integers, Label, Reals
from mamba.learning.fitting import fit
from mamba.tagger.model import PLACES, Sizes

BEGIN, INSIDE, END, SINGLE, OUTSIDE, UNREACHABLE = range(6)

# Words are trusted less than classes of words, which carry over better to other corpora.
_CLASS_SPREAD = 0.4
_WORD_SPREAD = 0.6
_STEPS = 45
_LEAST_OUTSIDE_NAMES = 8
# A feature's four weights share what it says of being in a name, of starting and of ending one.
_CAUSES = np.array([[1, 1, 1, 1], [1, 0, 0, 1], [0, 0, 1, 1], *0.5 * np.eye(PLACES)])
_MIXING = np.linalg.cholesky(_CAUSES.T @ _CAUSES).T


class Tokens(NamedTuple):
    """Scored tokens, island after island."""

    rows: Integers
    opens: NDArray[np.bool_]
    places: Integers
    weights: Reals


def label_tokens(words: NDArray[np.void], labels: Iterable[Label], weight: float) -> Tokens:
    """Of labels that overlap, the longest counts. An island whose labels do not fit its tokens is
    left out, as the model can be neither right nor wrong there."""
    starts, ends, opens = words["start"], words["end"], words["opens"].astype(bool)
    islands = np.cumsum(opens)
    places = np.full(len(words), OUTSIDE, np.int8)
    for start, end, _ in sorted(labels, key=lambda label: label.start - label.end):
        first, stop = ends.searchsorted(start, "right"), starts.searchsorted(end)
        if first >= stop or places[first] != OUTSIDE or places[stop - 1] != OUTSIDE:
            continue
        if (starts[first], ends[stop - 1]) != (start, end) or islands[first] != islands[stop - 1]:
            places[first:stop] = UNREACHABLE
        else:
            places[first:stop] = INSIDE
            places[first], places[stop - 1] = (BEGIN, END) if stop - first > 1 else (SINGLE, SINGLE)
    kept = ~np.isin(islands, islands[places == UNREACHABLE])
    weights = np.full(kept.sum(), weight, np.float32)
    return Tokens(words["rows"][kept], opens[kept], places[kept], weights)


class _Likelihood:
    """Takes all islands a step at a time: first tokens, then second ones, longest island first."""

    def __init__(self, tokens: Tokens) -> None:
        firsts = np.flatnonzero(tokens.opens)
        islands = np.cumsum(tokens.opens) - 1
        lengths = np.bincount(islands)
        steps = np.arange(len(islands)) - firsts[islands]
        self.order = np.lexsort((islands, -lengths[islands], steps))
        stops = np.cumsum(np.bincount(steps)).tolist()
        self._steps = [slice(*ends) for ends in zip([0, *stops], stops, strict=False)]
        self._weights = tokens.weights[self.order]
        self._right = (tokens.places[self.order] == np.arange(PLACES)[:, None]).astype(np.float32)

    def __call__(self, scores: Reals) -> tuple[float, Reals]:
        scores = np.ascontiguousarray(scores.T).clip(-25, 25)
        odds = np.exp(scores)
        totals = np.empty(len(self._weights), np.float32)
        # The odds that a name is open, against none being.
        is_open = np.zeros(self._steps[0].stop, np.float32)
        for step in self._steps:
            begin, inside, end, single = odds[:, step]
            inside *= is_open[: len(inside)]
            end *= is_open[: len(end)]
            totals[step] = 1 + end + single
            is_open = np.minimum((begin + inside) / totals[step], 1e25)
        # Backwards, the odds become chances.
        stays_open = np.zeros(self._steps[0].stop, np.float32)
        for step in reversed(self._steps):
            here = odds[:, step]
            chance = stays_open[: here.shape[1]]
            here[:END] *= chance / (here[BEGIN] + here[INSIDE])
            here[END:] *= (1 - chance) / totals[step]
            chance[:] = here[INSIDE] + here[END]
        losses = np.log(totals) - (scores * self._right).sum(axis=0)
        slopes = (odds - self._right) * self._weights
        return float((losses * self._weights).sum(dtype=np.float64)), slopes.T


def train_chain(documents: Iterable[Tokens], start: Reals, sizes: Sizes) -> Reals:
    """What to add to the weights `start`, by row and place."""
    tokens = Tokens(*map(np.concatenate, zip(*documents, strict=True)))
    weights = np.zeros((sizes.rows, PLACES), np.float32)
    if not len(tokens.rows):
        return weights
    likelihood = _Likelihood(tokens)
    rows = tokens.rows[likelihood.order]
    # A row that no name has teaches something only if it is common.
    in_names = np.bincount(tokens.rows[tokens.places != OUTSIDE].ravel(), minlength=sizes.rows)
    is_used = (in_names > 0) | (
        np.bincount(rows.ravel(), minlength=sizes.rows) >= _LEAST_OUTSIDE_NAMES
    )
    used, present = np.flatnonzero(is_used), is_used[rows]
    columns = (np.cumsum(is_used, dtype=np.int32) - 1)[rows[present]]
    ends = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int32)
    features = csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), len(used)))
    spreads = np.where(used < 1 << sizes.class_rows, _CLASS_SPREAD, _WORD_SPREAD)
    known = sum(start[column] for column in rows.T) if start.any() else 0
    weights[used] = fit(
        features, lambda scores: likelihood(scores + known), spreads, _MIXING, _STEPS, 0.02
    )
    return weights
