"""A local copy of PubMed: the latest state of each PMID in the files that were loaded."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from mamba.store.database import Database

FILE_NAME = "pubmed.sqlite"

_VERSION = 1
_SCHEMA = """
CREATE TABLE citations (
    pmid INTEGER PRIMARY KEY,
    version INTEGER NOT NULL,
    file_number INTEGER,  -- Its file's place in NCBI's series, if the name told.
    content BLOB          -- Compressed. NULL once deleted.
);
CREATE TABLE files (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL)
"""
#: The one rule for which record of a PMID counts.
KEEP_LATEST = """
INSERT INTO citations VALUES (?, ?, ?, ?) ON CONFLICT (pmid) DO UPDATE
SET version = excluded.version, file_number = excluded.file_number, content = excluded.content
WHERE (excluded.version >= version OR content IS NULL)
  AND coalesce(excluded.file_number >= file_number, TRUE)
"""


class PubMedStore:
    def __init__(self, state_dir: Path) -> None:
        self._database = Database(state_dir / FILE_NAME, _SCHEMA, _VERSION)

    def get(self, pmids: Sequence[int]) -> dict[int, bytes | None]:
        """The PMIDs that are known. A deleted one has None."""
        rows = self._database.read(
            f"SELECT pmid, content FROM citations WHERE pmid IN ({','.join('?' * len(pmids))})",
            pmids,
        )
        return {pmid: content and zlib.decompress(content) for pmid, content in rows}

    def has_file(self, sha256: str) -> bool:
        return bool(self._database.read("SELECT 1 FROM files WHERE sha256 = ?", (sha256,)))

    def apply(
        self,
        name: str,
        sha256: str,
        file_number: int | None,
        changes: Iterable[tuple[int, int, bytes | None]],
    ) -> None:
        """Apply all of one file's (PMID, version, content), or none. Older news is passed over."""
        rows = (
            (pmid, version, file_number, content and zlib.compress(content))
            for pmid, version, content in changes
        )
        with self._database.write() as db:
            db.executemany(KEEP_LATEST, rows)
            db.execute("REPLACE INTO files VALUES (?, ?)", (sha256, name))

    def counts(self) -> tuple[int, int, int]:
        """Files, citations and deleted citations."""
        [[files]] = self._database.read("SELECT count(*) FROM files")
        [[known, present]] = self._database.read(
            "SELECT count(*), count(length(content)) FROM citations"
        )
        return files, present, known - present

    def close(self) -> None:
        self._database.close()
