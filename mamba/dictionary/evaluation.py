"""Scoring a tagger against gold annotations."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mamba.document import ENTITIES, Document
from mamba.tagger import IndexTagger, Matches

MEASURES = ("exact_span", "overlap_with_id", "document_ids")
# How other tools spell our prefixes, in capitals.
_PREFIXES = {"MSH": "MESH", "MIM": "OMIM", "TAXON": "NCBITAXON", "TAXID": "NCBITAXON",
             "GENE": "NCBIGENE", "GENEID": "NCBIGENE", "ENTREZ": "NCBIGENE"}  # fmt: skip
# PubTator's names for types, in capitals.
_TYPES = {
    "SPECIES": "ORGANISM", "ORGANISMTAXON": "ORGANISM", "GENEORGENEPRODUCT": "GENE",
    "CHEMICALENTITY": "CHEMICAL", "DISEASEORPHENOTYPICFEATURE": "DISEASE",
    "SPECIFICDISEASE": "DISEASE", "DISEASECLASS": "DISEASE",
}  # fmt: skip
_BARE_NUMBERS = {"GENE": "NCBIGENE", "ORGANISM": "NCBITAXON", "DISEASE": "OMIM"}


class _Mention(NamedTuple):
    start: int
    end: int
    text: str
    entities: tuple[frozenset[str], ...]  # For each entity, all the ids that it goes by.

    def overlaps(self, other: "_Mention") -> bool:
        return self.start < other.end and other.start < self.end

    def shares_id(self, other: "_Mention") -> bool:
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
    overlap_with_id: Score = field(default_factory=Score)
    document_ids: Score = field(default_factory=Score)
    false_hits: Counter[str] = field(default_factory=Counter)
    misses: Counter[str] = field(default_factory=Counter)
    wrong_ids: Counter[str] = field(default_factory=Counter)

    def scores(self) -> dict[str, Score]:
        """By measure. Gold without ids has only the first."""
        measures = MEASURES if self.overlap_with_id.gold else MEASURES[:1]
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

    def add(self, found: Sequence[_Mention], gold: Sequence[_Mention]) -> None:
        """Score one document."""
        found_spans, gold_spans = ({m[:2]: m for m in mentions} for mentions in (found, gold))
        self.exact_span.count(
            [span in gold_spans for span in found_spans], [s in found_spans for s in gold_spans]
        )
        self.false_hits.update(m.text for span, m in found_spans.items() if span not in gold_spans)
        self.misses.update(m.text for span, m in gold_spans.items() if span not in found_spans)

        # Where the gold has no id, no id is right or wrong.
        linked = [mention for mention in gold if mention.entities]
        judged, verdicts, recalled = [], [], set()
        for hit in found:
            touched = [mention for mention in gold if mention.overlaps(hit)]
            if touched and not any(mention.entities for mention in touched):
                continue
            agreeing = [mention for mention in touched if mention.shares_id(hit)]
            judged.append(hit)
            verdicts.append(bool(agreeing))
            recalled.update(agreeing)
            if hit[:2] in gold_spans and not agreeing:
                self.wrong_ids[hit.text] += 1
        self.overlap_with_id.count(verdicts, [mention in recalled for mention in linked])

        ours, theirs = ({e for m in mentions for e in m.entities} for mentions in (judged, linked))
        our_ids, their_ids = (frozenset().union(*entities) for entities in (ours, theirs))
        self.document_ids.count(
            [bool(ids & their_ids) for ids in ours], [bool(ids & our_ids) for ids in theirs]
        )


def is_held_out(document_id: str) -> bool:
    """A fixed fifth of any corpus, to leave unseen while tuning a dictionary."""
    return zlib.crc32(document_id.encode(errors="surrogatepass")) % 5 == 0


def gold_types(documents: Iterable[Document]) -> Counter[str]:
    """How many annotations each type has, under the name that a tagger would give it."""
    return Counter(_type(mention[3]) for document in documents for mention in _gold(document))


def evaluate(
    tagger: IndexTagger,
    documents: Sequence[Document],
    types: Sequence[str],
    *,
    together: bool = False,
    abbreviations: bool = True,
    context: bool = True,
) -> dict[str, TypeResult]:
    """Score each type, asking for it alone, or `together` with all that the dictionary has."""
    results = {name: TypeResult() for name in types}
    for document in documents:
        gold = _gold(document)
        for name, result in results.items():
            matches = tagger.tag(
                document.text,
                None if together else [name],
                abbreviations=abbreviations,
                context=context,
                breaks=document.breaks,
                document_id=document.id,
            )
            expected = [
                _Mention(start, end, text, tuple(_normalised([id_], name) for id_ in ids))
                for start, end, text, type_name, ids, _ in gold
                if _type(type_name) == name.upper()
            ]
            result.add(_found(matches, name), expected)
    return results


def _gold(document: Document) -> list[tuple[int, int, str, str, tuple[str, ...], str]]:
    return document.mentions() if ENTITIES in document.layers else []


def _found(matches: Matches, type_name: str) -> list[_Mention]:
    return [
        _Mention(
            match.start,
            match.end,
            match.text,
            tuple(_normalised([e.id, *e.xrefs], type_name) for e in matches.entities(position)),
        )
        for position, match in enumerate(matches)
        if match.type.upper() == type_name.upper()
    ]


def _type(name: str) -> str:
    return _TYPES.get(name.upper(), name.upper())


def _normalised(identifiers: Iterable[str], type_name: str) -> frozenset[str]:
    """PubTator writes `MESH:D001249` also as `D001249`, and `NCBIGene:7157` as `7157`."""
    found = set()
    for identifier in identifiers:
        prefix, _, local = identifier.upper().rpartition(":")
        if not prefix and local.isdecimal():
            prefix = _BARE_NUMBERS.get(type_name.upper(), "")
        elif not prefix and local[:1] in ("C", "D") and local[1:].isdecimal():
            prefix = "MESH"
        found.add(f"{_PREFIXES.get(prefix, prefix)}:{local}")
    return frozenset(found)
