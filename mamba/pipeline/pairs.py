"""Entities that share a sentence."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

from mamba.budget import hold
from mamba.document import ENTITIES, SENTENCES, Annotation, AnnotationType, Document
from mamba.document.annotation import BYTES_PER_ANNOTATION
from mamba.errors import InputError
from mamba.pipeline.processor import Processor

PAIR = AnnotationType("Pair", {"first": "Entity", "second": "Entity"})
# A table that is read as one sentence can hold thousands of names, and so millions of pairs.
_MAX_PAIRS = 200_000


class Pairs(Processor):
    """With two `types`, `first` has the one and `second` the other. Else they are in text order.

    Two mentions of one entity are no pair, nor are two that overlap.
    """

    name = "pairs"
    types = (PAIR,)

    def __init__(
        self,
        types: tuple[str, str] | None = None,
        *,
        entities: str = ENTITIES,
        sentences: str = SENTENCES,
        layer: str = "pairs",
        max_pairs: int = _MAX_PAIRS,
    ) -> None:
        if types is not None and len(types) != 2:
            raise InputError("pairs takes two types, such as GENE and DISEASE")
        self._classes = types and [name.upper() for name in types]
        self._max_pairs = max_pairs
        self.reads = (sentences, entities)
        self.writes = (layer,)

    def process(self, document: Document) -> None:
        sentences, entities = (document.layers[name] for name in self.reads)
        every = (
            pair
            for sentence in sentences
            for pair in self._candidates(entities.inside(sentence.start, sentence.end))
        )
        candidates = list(islice(every, self._max_pairs + 1))
        if len(candidates) > self._max_pairs:
            raise InputError(f"it has more than {self._max_pairs:,} pairs (max_pairs)")
        hold("the pairs", len(candidates) * BYTES_PER_ANNOTATION)
        pairs = [
            Annotation(min(a.start, b.start), max(a.end, b.end), "Pair", {"first": a, "second": b})
            for a, b in candidates
            if (a.end <= b.start or b.end <= a.start) and _identity(a) != _identity(b)
        ]
        document.add_layer(self.writes[0], pairs)

    def _candidates(self, found: Sequence[Annotation]) -> Iterator[tuple[Annotation, Annotation]]:
        if not self._classes:
            return combinations(found, 2)
        firsts, seconds = (
            [each for each in found if each.features.get("class", "").upper() == name]
            for name in self._classes
        )
        return combinations(firsts, 2) if len(set(self._classes)) == 1 else product(firsts, seconds)


def _identity(entity: Annotation) -> object:
    return entity.features.get("class"), tuple(entity.features.get("ids", ())) or entity.start
