"""Labelled documents, and what the kernel's feature extractor sees in them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mamba.document import Document
from mamba.learning.gold import comparable_id, dictionary_type
from mamba.tagger import IndexTagger
from mamba.tagger._kernel import OFFER_FEATURES, WORD_FEATURES

Integers = NDArray[np.integer]
Reals = NDArray[np.floating]

WORD = np.dtype(
    [("start", "<i4"), ("end", "<i4"), ("opens", "<i4"), ("rows", "<i4", WORD_FEATURES)]
)
OFFER = np.dtype(
    [
        *((field, "<u4") for field in ("start", "end", "type", "kind", "entity", "score")),
        ("slots", "<i4", OFFER_FEATURES),
        ("values", "<i4", OFFER_FEATURES),
    ]
)
LISTED, FOUND, LINKED = range(3)


class Label(NamedTuple):
    start: int
    end: int
    ids: frozenset[str]


@dataclass(frozen=True, eq=False)
class Example:
    """A document with the labels of the types that its corpus marks. It says nothing of others."""

    document: Document
    labels: dict[str, list[Label]]
    corpus: str
    weight: float = 1.0


def examples_of(
    documents: Iterable[Document],
    types: Collection[str],
    known_types: tuple[str, ...],
    corpus: str,
    weight: float = 1.0,
) -> list[Example]:
    examples = []
    for document in documents:
        labels: dict[str, list[Label]] = {name: [] for name in types}
        for match in document.matches():
            name = dictionary_type(match.type, known_types)
            if name in labels:
                ids = frozenset(comparable_id(id_, name) for id_ in match.ids)
                labels[name].append(Label(match.start, match.end, ids))
        examples.append(Example(document, labels, corpus, weight))
    return examples


def study(
    tagger: IndexTagger, example: Example, model: bytes, hidden: float = 0.0, seed: int = 0
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """Its scored tokens and its offers. The share `hidden` of its names is kept from the model."""
    document = example.document
    words, offers, _ = tagger.study(
        document.text, document.breaks, model, round(hidden * 256), seed & 0xFFFFFFFF
    )
    return np.frombuffer(words, WORD), np.frombuffer(offers, OFFER)
