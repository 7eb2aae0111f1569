"""Teaches a dictionary's model a user's labels, or gives a dictionary its first model."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from mamba.errors import InputError
from mamba.learning.examples import Example
from mamba.learning.lexicon import build_lexicon, opened_for
from mamba.learning.training import (
    Report,
    blank_part,
    judge_weights,
    tagger_with_types,
    train_part,
    with_judge,
)
from mamba.tagger import Index
from mamba.tagger.model import CODES, LANES, MOST_PARTS, Part, Plan, Sizes, learned_types


def teach(index: Index, examples: Sequence[Example], seed: int, report: Report) -> list[Part]:
    """A type that the index's model knows is trained onward. New types get new parts."""
    if index.profile != "mamba":
        raise InputError(f"{index.path} follows JensenLab's rules, which have no place for a model")
    types = list(dict.fromkeys(name for example in examples for name in example.labels))
    model = index.model()
    new_types = [name for name in types if name not in learned_types(model)]
    room = (MOST_PARTS - len(model)) * LANES
    if len(new_types) > room:
        raise InputError(
            f"the gold has {len(new_types)} new types, and this model has room for {room};"
            " choose some with --types"
        )
    tagger = tagger_with_types(index, types)
    parts = []
    for part in (*_new_parts(index, model, new_types, examples, seed, report), *model):
        if own := [each for each in examples if each.labels.keys() & part.plan.learned]:
            corpora = tuple(dict.fromkeys([*part.plan.corpora, *(each.corpus for each in own)]))
            plan, lexicon = replace(part.plan, corpora=corpora), opened_for(part.lexicon, own)
            part = train_part(tagger, replace(part, plan=plan, lexicon=lexicon), own, seed, report)
        parts.append(part)
    return parts


def _new_parts(
    index: Index,
    model: Sequence[Part],
    types: Sequence[str],
    examples: Sequence[Example],
    seed: int,
    report: Report,
) -> Iterator[Part]:
    lexicon = model[-1].lexicon if model else None
    for at in range(0, len(types), LANES):
        learned = tuple(types[at : at + LANES])
        others = [name for name in index.info["types"] if name not in learned]
        sizes = model[-1].plan.sizes if model else Sizes()
        plan = Plan(learned, tuple(others[: CODES - LANES - 1]), sizes)
        if lexicon is None:
            report("Reading the words")
            texts = (example.document.text for example in examples)
            lexicon = build_lexicon(index, plan, examples, texts, seed)
        part = blank_part(plan, lexicon)
        if model:
            # What makes an offer sure is much alike for all types, and few labels cannot show it.
            known = judge_weights(model[-1])
            typical = known[: len(model[-1].plan.learned)].mean(axis=0)
            part = with_judge(part, np.stack([*[typical] * LANES, known[LANES]]))
        yield part
