"""Downloaded documents, bounded in size and age. The oldest leave first.

sqlite3 gives up the GIL for every row, and a busy server is slow to hand it back. So each
statement here moves a whole batch.
"""

import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from mamba.budget import hold
from mamba.store.database import Database
from mamba.store.errors import DiskFullError
from mamba.store.quota import Bytes, Hours

_VERSION = 1
_SCHEMA = """
CREATE TABLE documents (key TEXT NOT NULL UNIQUE, expires REAL NOT NULL, json BLOB NOT NULL);
CREATE INDEX by_expiry ON documents (expires)
"""
_USED_BYTES = """SELECT (page_count - freelist_count) * page_size
                 FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_EVICT = "DELETE FROM documents WHERE rowid IN (SELECT rowid FROM documents ORDER BY rowid LIMIT ?)"


class CacheLimits(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    max_bytes: Bytes = 1_000_000_000
    keep_hours: Hours = 168


class DocumentCache:
    def __init__(
        self, state_dir: Path, limits: CacheLimits, clock: Callable[[], float] = time.time
    ) -> None:
        self._database = Database(state_dir / "cache.sqlite", _SCHEMA, _VERSION, disposable=True)
        self._limits = limits
        self._clock = clock

    def get(self, keys: Sequence[str]) -> bytes:
        """A JSON array of the values that are present, in any order."""
        # The + keeps SQLite from choosing the index by expiry.
        rows = f"FROM documents WHERE +expires > ? AND key IN ({','.join('?' * len(keys))})"
        asked = (self._clock(), *keys)
        [[size]] = self._database.read(f"SELECT total(length(json)) {rows}", asked)
        if not size:
            return b"[]"
        hold("cached documents", 6 * int(size))  # With their copies, and once decoded.
        [[values]] = self._database.read(f"SELECT CAST(group_concat(json) AS BLOB) {rows}", asked)
        return b"[%b]" % (values or b"")

    def put(self, values: Mapping[str, bytes]) -> None:
        """Each value is JSON."""
        expires = self._clock() + self._limits.keep_hours * 3600
        with self._database.write(sync=False) as db:
            db.execute(
                f"REPLACE INTO documents VALUES {','.join(['(?, ?, ?)'] * len(values))}",
                [field for key, value in values.items() for field in (key, expires, value)],
            )
            self._shrink(db, step=len(values) // 4 + 1)

    def expire(self) -> None:
        with suppress(DiskFullError):  # They are already out of sight.
            self._database.delete("DELETE FROM documents WHERE expires <= ?", (self._clock(),))

    def close(self) -> None:
        self._database.close()

    def _shrink(self, db: sqlite3.Connection, step: int) -> None:
        while db.execute(_USED_BYTES).fetchone()[0] > self._limits.max_bytes:
            if not db.execute(_EVICT, (step,)).rowcount:
                return
