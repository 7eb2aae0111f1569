"""Scoring a tagger against gold annotations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mamba.document import Document
from mamba.learning.gold import comparable_id, dictionary_type
from mamba.mentions import TagOptions
from mamba.tagger import IndexTagger, Matches

_MEASURES = ("exact_span", "first_id", "overlap_with_id", "document_ids")
_Span = tuple[int, int]


class _ScoredSpan(NamedTuple):
    start: int
    end: int
    text: str
    entities: tuple[frozenset[str], ...]  # For each entity, all the ids that it goes by.

    @property
    def span(self) -> _Span:
        return self.start, self.end

    def overlaps(self, other: "_ScoredSpan") -> bool:
        return self.start < other.end and other.start < self.end

    def shares_id(self, other: "_ScoredSpan") -> bool:
        return any(ours & theirs for ours in self.entities for theirs in other.entities)


@dataclass
class Score:
    """`correct` of the `found` are right, and they cover `recalled` of the `gold`."""

    found: int = 0
    correct: int = 0
    gold: int = 0
    recalled: int = 0

    def count(self, found: Sequence[bool], gold: Sequence[bool]) -> None:
        self.found += len(found)
        self.correct += sum(found)
        self.gold += len(gold)
        self.recalled += sum(gold)

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


@dataclass
class TypeResult:
    exact_span: Score = field(default_factory=Score)
    first_id: Score = field(default_factory=Score)
    overlap_with_id: Score = field(default_factory=Score)
    document_ids: Score = field(default_factory=Score)
    false_hits: Counter[str] = field(default_factory=Counter)
    misses: Counter[str] = field(default_factory=Counter)
    wrong_ids: Counter[str] = field(default_factory=Counter)

    def scores(self) -> dict[str, Score]:
        """By measure. Gold without ids has only the first."""
        measures = _MEASURES if self.overlap_with_id.gold else _MEASURES[:1]
        return {measure: getattr(self, measure) for measure in measures}

    def mistakes(self, limit: int) -> dict[str, list[tuple[str, int]]]:
        kinds = {"false_hits": self.false_hits, "misses": self.misses, "wrong_ids": self.wrong_ids}
        return {kind: texts.most_common(limit) for kind, texts in kinds.items()}

    def to_dict(self, limit: int) -> dict[str, Any]:
        scores = {
            measure: {"precision": s.precision, "recall": s.recall, "f1": s.f1, **vars(s)}
            for measure, s in self.scores().items()
        }
        return scores | {
            kind: [{"text": text, "count": count} for text, count in texts]
            for kind, texts in self.mistakes(limit).items()
        }

    def add(
        self,
        found: Sequence[_ScoredSpan],
        found_together: Sequence[_ScoredSpan],
        gold: Sequence[_ScoredSpan],
    ) -> None:
        """Score one document. `found_together` is from asking for all types at once."""
        self._add_spans({hit.span: hit.text for hit in found}, {m.span: m.text for m in gold})
        answers = [hit._replace(entities=hit.entities[:1]) for hit in found_together]
        for hit in _judge(self.first_id, answers, gold)[1]:
            if any(mention.span == hit.span for mention in gold):
                self.wrong_ids[hit.text] += 1
        right, wrong = _judge(self.overlap_with_id, found, gold)
        self._add_document_ids([*right, *wrong], gold)

    def _add_spans(self, found: dict[_Span, str], gold: dict[_Span, str]) -> None:
        self.exact_span.count([span in gold for span in found], [span in found for span in gold])
        self.false_hits.update(text for span, text in found.items() if span not in gold)
        self.misses.update(text for span, text in gold.items() if span not in found)

    def _add_document_ids(self, found: Sequence[_ScoredSpan], gold: Sequence[_ScoredSpan]) -> None:
        ours, theirs = ({e for m in mentions for e in m.entities} for mentions in (found, gold))
        our_ids, their_ids = (frozenset().union(*entities) for entities in (ours, theirs))
        self.document_ids.count(
            [bool(ids & their_ids) for ids in ours], [bool(ids & our_ids) for ids in theirs]
        )


def _judge(
    score: Score, found: Sequence[_ScoredSpan], gold: Sequence[_ScoredSpan]
) -> tuple[list[_ScoredSpan], list[_ScoredSpan]]:
    """Count, and give the right and the wrong hits. Where either side has no id, neither holds."""
    right: list[_ScoredSpan] = []
    wrong: list[_ScoredSpan] = []
    recalled = set()
    for hit in found:
        touched = [mention for mention in gold if mention.overlaps(hit)]
        if hit.entities and (not touched or any(mention.entities for mention in touched)):
            agreeing = [mention for mention in touched if mention.shares_id(hit)]
            (right if agreeing else wrong).append(hit)
            recalled.update(agreeing)
    verdicts = [True] * len(right) + [False] * len(wrong)
    score.count(verdicts, [mention in recalled for mention in gold if mention.entities])
    return right, wrong


def evaluate(
    tagger: IndexTagger,
    documents: Sequence[Document],
    types: Sequence[str],
    *,
    together: bool = False,
    **options: Any,
) -> dict[str, TypeResult]:
    """Score each type, asking for it alone, or `together` with all that the dictionary has.

    `first_id` is what a user gets by default, so for it all types are always asked for together.
    """
    results = {name: TypeResult() for name in types}
    everything = tagger.search(TagOptions.of(options | {"types": None}))
    alone = {name: tagger.search(TagOptions.of(options | {"types": name})) for name in types}
    for document in documents:
        source = document.text, document.breaks, document.id
        matches = everything.tag(*source)
        for name, result in results.items():
            found_together = _found(matches, name)
            found = found_together if together else _found(alone[name].tag(*source), name)
            result.add(found, found_together, _gold(document, name, tagger.types))
    return results


def _gold(document: Document, type_name: str, types: tuple[str, ...]) -> list[_ScoredSpan]:
    return [
        _ScoredSpan(m.start, m.end, m.text, tuple(_entity([id_], type_name) for id_ in m.ids))
        for m in document.matches()
        if dictionary_type(m.type, types) == type_name
    ]


def _found(matches: Matches, type_name: str) -> list[_ScoredSpan]:
    return [
        _ScoredSpan(
            match.start,
            match.end,
            match.text,
            tuple(_entity([e.id, *e.xrefs], type_name) for e in matches.entities(position)),
        )
        for position, match in enumerate(matches)
        if match.type == type_name
    ]


def _entity(identifiers: list[str], type_name: str) -> frozenset[str]:
    return frozenset(comparable_id(identifier, type_name) for identifier in identifiers)
