"""Sums the findings of a corpus in SQLite, which keeps what outgrows its cache on disk."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mamba.associations.question import Question
from mamba.batching import batches
from mamba.cooccurrence import Weights, association

COLUMNS = (
    "first_id", "first_name", "second_id", "second_name", "documents", "sentences", "score",
    "evidence_document", "evidence",
)  # fmt: skip
EVIDENCE_COLUMNS = (*COLUMNS[:4], "document", "sentence")

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -64000;
    CREATE TABLE sentence (number INTEGER PRIMARY KEY, document, text);
    -- A row for each pair in each document. `best` is a sentence's number under its cost.
    CREATE TABLE shared (first, second, weight, sentences, best);
    CREATE TABLE evidence (first, second, sentence);
"""
_SUM = """
    CREATE TABLE pair AS
    SELECT first, second, total(weight) AS weight, count(*) AS documents,
        sum(sentences) AS sentences, min(best) AS best
    FROM shared GROUP BY first, second
"""
_RANK = """
    CREATE TABLE ranked AS
    SELECT first, second, documents, sentences, best, score(first, second, weight) AS score
    FROM pair WHERE documents >= ? AND is_wanted(second) ORDER BY score DESC, first, second
"""
_PAIRS_IN_A_BATCH = 500
_NUMBER_BITS = 36
_ROWS = f"""
    SELECT first, second, documents, sentences, score, document, text
    FROM ranked CROSS JOIN sentence ON number = best & {(1 << _NUMBER_BITS) - 1}
    ORDER BY ranked.rowid
"""
_EVIDENCE = """
    SELECT first, second, document, text
    FROM ranked CROSS JOIN evidence USING (first, second) CROSS JOIN sentence ON number = sentence
    ORDER BY ranked.rowid, sentence
"""
_WORST_COST = (1 << 26) - 1


class Counts:
    """Call `add`, then `rank`, and then read the rows."""

    def __init__(self, question: Question, *, keeps_evidence: bool) -> None:
        self._question = question
        self._keeps_evidence = keeps_evidence
        self._database = sqlite3.connect("")  # A temporary file, which no crash leaves behind.
        self._database.executescript(_SCHEMA)
        self._numbers: dict[tuple[str, bool], int] = {}
        self._entities: list[tuple[str, str]] = []
        self._sentences = 0

    def close(self) -> None:
        self._database.close()

    def add(self, findings: Iterable[Sequence[Any]]) -> None:
        """Each is a `Findings`, as plain lists."""
        for batch in batches(findings, lambda each: len(each[3]), _PAIRS_IN_A_BATCH):
            self._add(batch)

    def _add(self, findings: Iterable[Sequence[Any]]) -> None:
        insert, rows = self._database.executemany, []
        texts: list[tuple[int, str, str]] = []
        for document, members, sentences, pairs in findings:
            number = [self._number(*member) for member in members]
            # The last, empty one is for pairs that share no sentence.
            base, none = self._sentences, [(_WORST_COST, len(sentences))]
            texts += [(at, document, text) for at, text in enumerate([*sentences, ""], base)]
            self._sentences += len(sentences) + 1
            for first, second, weight, shared in pairs:
                cost, best = min(shared or none)
                best = min(cost, _WORST_COST) << _NUMBER_BITS | base + best
                rows.append((number[first], number[second], weight, len(shared), best))
            if self._keeps_evidence:
                each = (
                    (number[a], number[b], base + at) for a, b, _, ats in pairs for _, at in ats
                )
                insert("INSERT INTO evidence VALUES (?, ?, ?)", each)
        insert("INSERT INTO sentence VALUES (?, ?, ?)", texts)
        insert("INSERT INTO shared VALUES (?, ?, ?, ?, ?)", rows)

    def _number(self, id: str, name: str, is_second: bool) -> int:
        number = self._numbers.setdefault((id, is_second), len(self._entities))
        if number == len(self._entities):
            self._entities.append((id, name))
        return number

    def rank(self, least_documents: int) -> None:
        """Every pair counts towards the scores, whether or not it is wanted."""
        database, wanted = self._database, self._question.wanted
        database.execute(_SUM)
        database.execute("DROP TABLE shared")
        sums: defaultdict[int, float] = defaultdict(float)
        total, exponent = 0.0, Weights().normalization
        for first, second, weight in database.execute("SELECT first, second, weight FROM pair"):
            sums[first] += weight
            sums[second] += weight
            total += weight

        def score(first: int, second: int, weight: float) -> float:
            return round(association(weight, sums[first], sums[second], total, exponent)[0], 6)

        database.create_function("score", 3, score)
        database.create_function(
            "is_wanted", 1, lambda second: not wanted or self._entities[second][0] in wanted
        )
        database.execute(_RANK, [least_documents])

    def rows(self) -> Iterator[tuple[str, ...]]:
        entities = self._entities
        for first, second, documents, sentences, score, *best in self._database.execute(_ROWS):
            counts = str(documents), str(sentences), f"{score:f}"
            yield *entities[first], *entities[second], *counts, *best

    def evidence(self) -> Iterator[tuple[str, ...]]:
        self._database.execute("CREATE INDEX by_pair ON evidence (first, second, sentence)")
        for first, second, document, text in self._database.execute(_EVIDENCE):
            yield *self._entities[first], *self._entities[second], document, text
