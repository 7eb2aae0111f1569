"""What a tagger finds most often in unlabelled text, for someone to read and judge."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from mamba.document import Document
from mamba.mentions import Match, TagOptions
from mamba.tagger import IndexTagger

_CONTEXT = 120  # Characters on each side, where a sentence is longer.


@dataclass
class Pair:
    """A mention's text with its first id, which is empty if it is unlinked."""

    text: str
    id: str
    name: str
    count: int = 0
    samples: list[str] = field(default_factory=list)


@dataclass
class TypeSurvey:
    mentions: int = 0
    pairs: dict[tuple[str, str], Pair] = field(default_factory=dict)

    def commonest(self, limit: int) -> list[Pair]:
        return sorted(self.pairs.values(), key=lambda pair: -pair.count)[:limit]

    def to_dict(self, limit: int) -> dict[str, Any]:
        pairs = [vars(pair) for pair in self.commonest(limit)]
        return {"mentions": self.mentions, "distinct_pairs": len(self.pairs), "pairs": pairs}


def survey(
    tagger: IndexTagger, documents: Iterable[Document], options: TagOptions, samples: int
) -> tuple[int, dict[str, TypeSurvey]]:
    """The number of documents, and each type's pairs with sentences drawn evenly from them all."""
    search, chance = tagger.search(options), random.Random(0)
    by_type: dict[str, TypeSurvey] = {}
    count = 0
    for document in documents:
        count += 1
        for match in search.tag(document.text, document.breaks, document.id):
            of_type = by_type.setdefault(match.type, TypeSurvey())
            key = " ".join(match.text.split()), match.ids[0] if match.ids else ""
            pair = of_type.pairs.setdefault(key, Pair(*key, match.name))
            of_type.mentions += 1
            pair.count += 1
            place = pair.count - 1 if pair.count <= samples else chance.randrange(pair.count)
            if place < samples:
                pair.samples[place : place + 1] = [_sentence(document, match)]
    return count, dict(sorted(by_type.items()))


def _sentence(document: Document, match: Match) -> str:
    before = document.text[max(0, match.start - _CONTEXT) : match.start].rpartition(". ")[2]
    after = "".join(document.text[match.end : match.end + _CONTEXT].partition(". ")[:2])
    return " ".join(f"{before}[{match.text}]{after}".split())
