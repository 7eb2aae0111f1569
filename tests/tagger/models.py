"""Models that need no training: of random weights, and of one fixed opinion."""

import random
import struct

from mamba.tagger import IndexTagger
from mamba.tagger.model import LANES, Part, Plan, Sizes
from mamba.tagger.rewriting import copy_with_model

SMALL = Sizes(lexicon_buckets=4, class_rows=7, word_rows=8, judge_slots=7)


def random_part(seed, learned, spread=8):
    generator = random.Random(seed)
    lexicon, rows, judge = SMALL.in_bytes
    weights = (generator.randint(-spread, spread - 1) % 256 for _ in range(rows))
    verdicts = [generator.randint(-80, 90) for _ in range(judge // 2)]
    return Part(
        Plan(tuple(learned), ("ORGANISM",), SMALL),
        generator.randbytes(lexicon),
        bytes(weights),
        struct.pack(f"<{len(verdicts)}h", *verdicts),
    )


def opinionated_part(learned, *, begin=0, inside=0, end=0, single=0, verdict):
    """Every feature has these weights, so every token is alike. `verdict` is the judge's."""
    lexicon, rows, judge = SMALL.in_bytes
    halves = [[begin, inside] * LANES, [end, single] * LANES]
    row = bytes(weight % 256 for half in halves for weight in half)
    return Part(
        Plan(tuple(learned), (), SMALL),
        bytes(lexicon),
        row * (rows // len(row)),
        struct.pack("<h", verdict) * (judge // 2),
    )


def with_model(tagger, *parts):
    path = tagger.index.path.with_suffix(".model.mdx")
    copy_with_model(tagger.index, parts, path)
    return IndexTagger(path)
