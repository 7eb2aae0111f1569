"""Which records of a run's PubMed XML files no other record revises or deletes."""

import sqlite3
from collections.abc import Iterable, Mapping

from mamba.corpus.inputs import File
from mamba.document import Document
from mamba.formats import Deletion

# A PMID, its version, and its record's number in the file, or None if it is deleted.
Change = tuple[str, int, int | None]

_APPLY = """
INSERT INTO latest VALUES (?, ?, ?, ?) ON CONFLICT (pmid) DO UPDATE
SET version = excluded.version, number = excluded.number, input = excluded.input
WHERE excluded.version >= version OR number IS NULL
"""


def changes_in(file: File) -> list[Change]:
    return changes_of((number, record) for number, record, _ in file.records())


def changes_of(records: Iterable[tuple[int, object]]) -> list[Change]:
    """Failures are left for the run to report."""
    changes: list[Change] = []
    for number, record in records:
        if isinstance(record, Deletion):
            changes.append((record.id, record.version, None))
        elif isinstance(record, Document):
            changes.append((record.id, record.metadata["version"], number))
    return changes


def oldest_first(files: Mapping[int, File]) -> list[int]:
    """By NCBI's numbering if every name has it, and otherwise as the user gave them."""
    from mamba.sources.local import file_number

    numbers = {index: file_number(file.path) for index, file in files.items()}
    return list(files) if None in numbers.values() else sorted(files, key=lambda i: numbers[i] or 0)


class Revisions:
    """In a temporary database, as all of PubMed has tens of millions of PMIDs."""

    def __init__(self, changes: Iterable[tuple[int, list[Change]]] = ()) -> None:
        self._database = sqlite3.connect("")
        self._database.execute(
            "CREATE TABLE latest (pmid TEXT PRIMARY KEY, version, number, input) WITHOUT ROWID"
        )
        for index, listed in changes:
            self._database.executemany(_APPLY, ((*change, index) for change in listed))
        self._database.execute("CREATE INDEX by_input ON latest (input, number)")

    def current(self, index: int) -> frozenset[int]:
        """The numbers of the records to tag in the input with this index."""
        rows = self._database.execute(
            "SELECT number FROM latest WHERE input = ? AND number IS NOT NULL", (index,)
        )
        return frozenset(number for [number] in rows)

    def close(self) -> None:
        self._database.close()
