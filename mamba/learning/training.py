"""Trains one part of a model, from nothing or onward from what it has learned."""

import io
import zlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from mamba.learning.chains import Tokens, label_tokens, train_chain
from mamba.learning.examples import Example, Reals, study
from mamba.learning.judging import Examiner, train_judge
from mamba.tagger import Index, IndexTagger, IndexWriter
from mamba.tagger.model import (
    JUDGE_UNIT,
    LANES,
    PLACES,
    ROW_UNIT,
    Part,
    Plan,
    pack_model,
)

# The share of each document's listed names that the chains do not see as hits.
_HIDDEN = 0.15
_FOLDS = 4

Report = Callable[[str], None]


def blank_part(plan: Plan, lexicon: bytes) -> Part:
    _, rows, judge = plan.sizes.in_bytes
    return Part(plan, lexicon, bytes(rows), bytes(judge))


def row_weights(part: Part) -> Reals:
    """By row, lane and place."""
    whole = np.frombuffer(part.rows, np.int8).reshape(-1, 2, LANES, 2).transpose(0, 2, 1, 3)
    return whole.reshape(-1, LANES, PLACES).astype(np.float32) / ROW_UNIT


def with_rows(part: Part, weights: Reals) -> Part:
    whole = np.rint(weights * ROW_UNIT).clip(-128, 127).astype(np.int8)
    return replace(part, rows=whole.reshape(-1, LANES, 2, 2).transpose(0, 2, 1, 3).tobytes())


def judge_weights(part: Part) -> Reals:
    """By column, slot and question."""
    weights: Reals = np.frombuffer(part.judge, "<i2").reshape(LANES + 1, -1, 2) / JUDGE_UNIT
    return weights


def with_judge(part: Part, weights: Reals) -> Part:
    whole = np.rint(weights * JUDGE_UNIT).clip(-32767, 32767).astype("<i2")
    return replace(part, judge=whole.tobytes())


def tagger_with_types(index: Index, type_names: Iterable[str]) -> IndexTagger:
    """One that has a number for each of these types, which its names need not have."""
    with IndexWriter(stream := io.BytesIO(), edits_to=index) as writer:
        for name in type_names:
            writer.add_entity(name, name, name)
    return IndexTagger(index).with_edits(Index(stream))


def train_part(
    tagger: IndexTagger, start: Part, examples: Sequence[Example], seed: int, report: Report
) -> Part:
    """Only the types that the examples label change. `start` is what is believed beforehand."""
    whole, by_fold = train_chains(tagger, start, examples, seed, report)
    report("Learning the scores")
    return train_scores(tagger, whole, by_fold, examples, seed)


def _hash(example: Example, seed: int) -> int:
    """The same for a document in every corpus that has it."""
    text = f"{seed} {example.document.id}".encode(errors="surrogatepass")
    return zlib.crc32(text) * 0x9E3779B1 >> 12 & 0xFFFFFFFF


def train_chains(
    tagger: IndexTagger, start: Part, examples: Sequence[Example], seed: int, report: Report
) -> tuple[Part, list[Part]]:
    """From all examples, and from all but those of each fold."""
    packed = pack_model([start], tagger.type_names)
    weights = np.stack([row_weights(start)] * (_FOLDS + 1))
    for lane, name in enumerate(start.plan.learned):
        folds: list[tuple[int, Tokens]] = []
        for example in examples:
            if name in example.labels:
                number = _hash(example, seed)
                words, _ = study(tagger, example, packed, _HIDDEN, number)
                tokens = label_tokens(words, example.labels[name], example.weight)
                folds.append((number % _FOLDS, tokens))
        if not folds:
            continue
        report(f"Learning {name} from {len(folds):,} documents")
        for left_out, each in enumerate(weights):
            seen = [tokens for fold, tokens in folds if fold != left_out]
            if seen:
                each[:, lane] += train_chain(seen, each[:, lane], start.plan.sizes)
    *by_fold, whole = (with_rows(start, each) for each in weights)
    return whole, by_fold


def train_scores(
    tagger: IndexTagger,
    part: Part,
    by_fold: Sequence[Part],
    examples: Sequence[Example],
    seed: int,
) -> Part:
    """The judge learns from chains that have not seen the document, as no user's will have."""
    models = [pack_model([each], tagger.type_names) for each in by_fold]
    verdicts = Examiner(tagger, part.plan).verdicts(
        (example, study(tagger, example, models[_hash(example, seed) % len(models)])[1])
        for example in examples
    )
    return with_judge(part, train_judge(verdicts, judge_weights(part)))
