"""How well scores tell the chance that a match has the right type and first id."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from mamba.document import Document
from mamba.learning.gold import comparable_id, dictionary_type
from mamba.tagger import IndexTagger

BINS = 5
# A match's score, and whether it was right.
Outcome = tuple[float, bool]


def outcomes(
    tagger: IndexTagger, documents: Iterable[Document], types: Sequence[str]
) -> list[Outcome]:
    """Of the matches under default options. One that meets only gold without ids is left out."""
    found = []
    for document in documents:
        gold = [(dictionary_type(m.type, tagger.types), m) for m in document.matches()]
        matches = tagger.tag(document.text, breaks=document.breaks, document_id=document.id)
        for at, match in enumerate(matches):
            if match.type not in types or match.score is None:
                continue
            met = [
                each.ids
                for name, each in gold
                if each.start < match.end and match.start < each.end and name == match.type
            ]
            theirs = {comparable_id(id_, match.type) for ids in met for id_ in ids}
            if theirs or not met:
                first = matches.entities(at)[0]
                ours = {comparable_id(id_, match.type) for id_ in (first.id, *first.xrefs)}
                found.append((match.score, bool(ours & theirs)))
    return found


def calibration_error(found: Sequence[Outcome]) -> float:
    """The gap between mean score and share right in equal bins, weighted by their matches."""
    gaps = [0.0] * BINS
    for score, is_right in found:
        gaps[min(int(score * BINS), BINS - 1)] += score - is_right
    return sum(map(abs, gaps)) / len(found)


def precision_of_surer_half(found: Sequence[Outcome]) -> float:
    ranked = sorted(found, key=lambda outcome: -outcome[0])
    return fmean(is_right for _, is_right in ranked[: (len(ranked) + 1) // 2])
