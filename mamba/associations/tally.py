"""The best pairs of as many documents as one request brings."""

import io
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from typing import Annotated

import msgspec
from msgspec import Meta

from mamba.associations.counts import Counts
from mamba.associations.findings import Finder
from mamba.associations.question import Members, Question
from mamba.budget import hold
from mamba.document import Document
from mamba.formats.frames import SPOOL_HEADER, frame, frames
from mamba.mentions import Match
from mamba.tagger import IndexTagger

# A frame's bytes are kept, and then become rows in three of SQLite's tables and an index.
_GROWTH_OF_A_FRAME = 6
_BYTES_PER_CHARACTER, _BYTES_PER_ROW = 10, 400


class Evidence(msgspec.Struct):
    document: str
    sentence: str


class Association(msgspec.Struct):
    first_id: str
    first_name: str
    second_id: str
    second_name: str
    documents: Annotated[int, Meta(description="How many name both.")]
    sentences: Annotated[int, Meta(description="How many name both.")]
    score: float
    evidence: Annotated[list[Evidence], Meta(description="The best, then in the input's order.")]


class Ranking(msgspec.Struct):
    pairs: Annotated[list[Association], Meta(description="Best first.")]
    total: Annotated[int, Meta(description="How many there are without a limit.")]


class Tally:
    """All that it keeps is charged. Each call may come from another thread."""

    def __init__(self, question: Question, tagger: IndexTagger) -> None:
        self._question = question
        self._finder = Finder(question, Members(question, tagger))
        self._spool = io.BytesIO()
        self._spool.write(SPOOL_HEADER)

    def part(self, document: Document, matches: Iterable[Match]) -> bytes:
        """What there is to `add` for a document. Nothing else that this charges for is kept."""
        findings = self._finder.findings(document, matches)
        return frame(findings) if findings else b""

    def add(self, part: bytes) -> None:
        hold("the pairs", _GROWTH_OF_A_FRAME * len(part))
        self._spool.write(part)

    def ranking(self, *, limit: int, evidence: int, least_documents: int) -> Ranking:
        """The first `limit` pairs, each with up to `evidence` sentences."""
        self._spool.seek(0)
        with closing(Counts(self._question, keeps_evidence=evidence > 1)) as counts:
            counts.add(frames(self._spool))
            counts.rank(least_documents)
            rows = counts.rows()
            pairs = [_association(row, evidence) for row in islice(rows, limit)]
            total = len(pairs) + sum(1 for _ in rows)
            _add_evidence(pairs, counts.evidence(), evidence)
        return Ranking(pairs, total)


def _association(row: tuple[str, ...], evidence: int) -> Association:
    _hold(row)
    first_id, first, second_id, second, documents, sentences, score, document, sentence = row
    best = [Evidence(document, sentence)] if sentence and evidence else []
    counts = int(documents), int(sentences)
    return Association(first_id, first, second_id, second, *counts, float(score), best)


def _add_evidence(pairs: list[Association], rows: Iterable[tuple[str, ...]], most: int) -> None:
    """The rows come in the order of the ranking."""
    by_ids = {(pair.first_id, pair.second_id): pair for pair in pairs}
    for first, _, second, _, document, sentence in rows:
        if (pair := by_ids.get((first, second))) is None:
            return
        if len(pair.evidence) < most and Evidence(document, sentence) != pair.evidence[0]:
            _hold((document, sentence))
            pair.evidence.append(Evidence(document, sentence))


def _hold(cells: Iterable[str]) -> None:
    hold("the reply", _BYTES_PER_ROW + _BYTES_PER_CHARACTER * sum(map(len, cells)))
