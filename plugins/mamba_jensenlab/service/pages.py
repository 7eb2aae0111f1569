"""The pages that GetHTML and GetURI store. When room runs out, the oldest leave."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mamba.budget import hold
from mamba.server import HttpError
from mamba.store import Database, DiskFullError, NotFoundError, usage_schema
from mamba_jensenlab.service.settings import PageLimits

_FORMAT_VERSION = 1
_SCHEMA = f"""
CREATE TABLE pages (
    hash TEXT NOT NULL UNIQUE,
    client TEXT NOT NULL,
    charged INTEGER NOT NULL,
    stored REAL NOT NULL,
    html BLOB NOT NULL
);
CREATE INDEX by_client ON pages (client);
CREATE INDEX by_age ON pages (stored);
{usage_schema("pages")}
"""
# What a row costs beside its page, so that tiny pages are bounded too.
_ROW_BYTES = 1024


class PageStore:
    """A hash is only ever a key in a table, and never part of a path."""

    def __init__(
        self, state_dir: Path, limits: PageLimits, clock: Callable[[], float] = time.time
    ) -> None:
        self._database = Database(
            state_dir / "pages.sqlite", _SCHEMA, _FORMAT_VERSION, disposable=True
        )
        self._limits = limits
        self._clock = clock

    def put(self, hash: str, page: str, client: str) -> None:
        hold("the stored page", 3 * sys.getsizeof(page))
        html, limits = page.encode(), self._limits
        charged = len(html) + _ROW_BYTES
        if charged > min(limits.max_bytes, limits.max_bytes_per_client):
            raise HttpError(413, "the page is too large to store (plugins.jensenlab.pages)")
        with self._database.write(sync=False) as db:
            db.execute("DELETE FROM pages WHERE hash = ?", (hash,))
            # The client's own pages go first, so that one client cannot push out everyone's.
            for whose, values, room in (
                ("WHERE client = ?", [client], limits.max_bytes_per_client),
                ("", [], limits.max_bytes),
            ):
                used = f"SELECT total(bytes) FROM usage {whose}"
                evict = f"DELETE FROM pages WHERE rowid = (SELECT min(rowid) FROM pages {whose})"
                while db.execute(used, values).fetchone()[0] + charged > room:
                    db.execute(evict, values)
            row = (hash, client, charged, self._clock(), html)
            db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", row)

    def get(self, hash: str) -> str:
        for [size] in self._database.read("SELECT length(html) FROM pages WHERE hash = ?", (hash,)):
            hold("the stored page", 5 * size)
        rows = self._database.read(
            "SELECT html FROM pages WHERE hash = ? AND stored > ?", (hash, self._oldest_kept())
        )
        if not rows:
            raise NotFoundError("no page is stored under this hash; it may have expired")
        return str(rows[0][0], "utf-8")

    def expire(self) -> None:
        with suppress(DiskFullError):  # They are already out of sight.
            self._database.delete("DELETE FROM pages WHERE stored <= ?", (self._oldest_kept(),))

    def close(self) -> None:
        self._database.close()

    def _oldest_kept(self) -> float:
        return self._clock() - self._limits.keep_hours * 3600
