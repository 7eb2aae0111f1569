"""Which records of PubMed XML files no other record revises or deletes."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

from mamba.store.pubmed import KEEP_LATEST

#: A PMID, its version, and its record's number in the file, or None if it is deleted.
Change = tuple[str, int, int | None]


class Revisions:
    """In a temporary database, as all of PubMed has tens of millions of PMIDs. For one thread."""

    def __init__(self, files: Iterable[tuple[int, Iterable[Change]]] = ()) -> None:
        """`files` has a key and the changes of each file, oldest first."""
        self._places: dict[int, int] = {}
        self._database = sqlite3.connect("")
        self._database.execute(
            """CREATE TABLE citations (pmid TEXT PRIMARY KEY, version, file_number, content)
               WITHOUT ROWID"""
        )
        for place, (key, changes) in enumerate(files):
            self._places[key] = place
            rows = ((pmid, version, place, number) for pmid, version, number in changes)
            self._database.executemany(KEEP_LATEST, rows)
        self._database.execute("CREATE INDEX by_file ON citations (file_number, content)")

    def current(self, key: int) -> frozenset[int]:
        """The numbers of the records to tag in one file."""
        rows = self._database.execute(
            "SELECT content FROM citations WHERE file_number = ? AND content IS NOT NULL",
            (self._places[key],),
        )
        return frozenset(number for [number] in rows)

    def close(self) -> None:
        self._database.close()


def current_numbers(changes: Iterable[Change]) -> frozenset[int]:
    """The numbers of the records to tag in a file that stands alone."""
    with closing(Revisions([(0, changes)])) as revisions:
        return revisions.current(0)
