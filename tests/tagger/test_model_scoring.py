"""A plain scorer, given only the extractor's features, agrees with the kernel's."""

import math
import random
import struct
from functools import cache
from itertools import pairwise

import pytest

from mamba.tagger._kernel import OFFER_FEATURES, WORD_FEATURES
from mamba.tagger.model import JUDGE_UNIT, LANES, ROW_UNIT, UNIT, pack_model
from tests.tagger.building import build
from tests.tagger.models import SMALL, random_part, with_model

TYPES = ["GENE", "CHEMICAL", "DISEASE", "DEVICE"]
NAMES = [("TP53", "G1", "GENE"), ("breast cancer", "D1", "DISEASE"), ("aspirin", "C1", "CHEMICAL")]
WORDS = ["TP53", "breast cancer", "aspirin", "the", "of", "12", "(", ")", "α-actin", "Xy7", "rose."]
BEGIN, INSIDE, END, SINGLE = range(4)
MARGIN = 23  # Its place among an offer's features.


def records(data, numbers):
    return list(struct.iter_unpack(f"<{numbers}i", data))


def weight(part, rows, lane, place):
    at = place // 2 * 2 * LANES + lane * 2 + place % 2
    weights = memoryview(part.rows).cast("b")
    return sum(weights[row * 4 * LANES + at] for row in rows) * UNIT // ROW_UNIT


def margins(part, island, lane):
    """For each token: the best labelling with it in a name, less the best with it in none."""
    weights = [[weight(part, token[3:], lane, place) for place in range(4)] for token in island]

    def name(first, last):
        if first == last:
            return weights[first][SINGLE]
        inside = sum(each[INSIDE] for each in weights[first + 1 : last])
        return weights[first][BEGIN] + inside + weights[last][END]

    @cache
    def best(start, stop):
        if start >= stop:
            return 0
        names = (name(start, last) + best(last + 1, stop) for last in range(start, stop))
        return max(best(start + 1, stop), *names)

    size = len(island)
    for at in range(size):
        spans = ((first, last) for first in range(at + 1) for last in range(at, size))
        named = max(best(0, a) + name(a, b) + best(b + 1, size) for a, b in spans)
        yield named - best(0, at) - best(at + 1, size)


def score(part, column, slots, values):
    chance = 1.0
    for question in range(2):
        places = ((((column << SMALL.judge_slots) + slot) * 2 + question) * 2 for slot in slots)
        weights = (struct.unpack_from("<h", part.judge, place)[0] for place in places)
        odds = sum(map(int.__mul__, weights, values)) / JUDGE_UNIT / UNIT
        chance /= 1 + math.exp(-odds)
    return chance


@pytest.mark.parametrize("seed", range(6))
def test_margins_and_scores(tmp_path, seed):
    generator, part = random.Random(seed), random_part(seed, TYPES)
    tagger = with_model(build(tmp_path / "x.mdx", NAMES), part)
    compared = 0
    for _ in range(8):
        text = " ".join(generator.choices(WORDS, k=14))
        words, offers, matches = tagger.study(text, (), pack_model([part], tagger.type_names), 0, 0)
        assert matches == tagger.tag(text, unlinked=True)
        tokens = records(words, 3 + WORD_FEATURES)
        opens = [at for at, token in enumerate(tokens) if token[2]]
        islands = [tokens[start:stop] for start, stop in pairwise([*opens, len(tokens)])]
        by_lane = [
            [margin for island in islands for margin in margins(part, island, lane)]
            for lane in range(len(TYPES))
        ]
        scores = set()
        for start, end, type_, kind, _, given, *rest in records(offers, 6 + 2 * OFFER_FEATURES):
            slots, values = rest[:OFFER_FEATURES], rest[OFFER_FEATURES:]
            lane = TYPES.index(tagger.type_names[type_])
            # The kernel's curve has steps of a 32nd in the odds.
            assert given / 1000 == pytest.approx(score(part, lane, slots, values), abs=0.012)
            scores.add(given / 1000)
            under = [
                max(-8 * UNIT, min(8 * UNIT, margin))
                for token, margin in zip(tokens, by_lane[lane], strict=True)
                if start <= token[0] < end
            ]
            assert values[MARGIN] in under
            if kind:
                assert values[MARGIN] == max(under)
            compared += 1
        assert {match.score for match in matches if match.ids} <= scores
    assert compared > 50
