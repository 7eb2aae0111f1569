"""Curators' changes to the dictionary, kept apart from it so that they outlive a reload."""

import logging
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from mamba.store.database import Database
from mamba.store.errors import NotFoundError

log = logging.getLogger(__name__)

Action = Literal["add", "link", "block", "allow"]

FILE_NAME = "edits.sqlite"
_FORMAT_VERSION = 1
# AUTOINCREMENT never gives an id twice, so undoing a stale id cannot hit another edit.
_SCHEMA = """
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL,
    action TEXT NOT NULL,
    name TEXT NOT NULL,
    entity_id TEXT,
    type TEXT,
    organism INTEGER NOT NULL,
    document_id TEXT
)"""
_MIGRATIONS = ("ALTER TABLE edits ADD COLUMN ignore_case INTEGER NOT NULL DEFAULT 0",)
_LARGEST_ID = (1 << 63) - 1


class Change(NamedTuple):
    """docs/editing.md says which fields each action takes."""

    action: Action
    name: str
    entity_id: str | None = None
    type: str | None = None
    organism: int = 0
    document_id: str | None = None
    ignore_case: bool = False


class Edit(NamedTuple):
    id: int
    created: str
    change: Change


class EditStore:
    def __init__(self, state_dir: Path) -> None:
        path, witness = state_dir / FILE_NAME, state_dir / ".had-edits"
        if witness.exists() and not path.exists():
            log.warning("%s is gone, and its edits with it; restore it from a backup", path)
            witness.unlink(missing_ok=True)
        self._database = Database(path, _SCHEMA, _FORMAT_VERSION, _MIGRATIONS)
        self._witness = witness
        if self.revision()[1]:
            self._leave_witness()

    def _leave_witness(self) -> None:
        with suppress(OSError):
            self._witness.touch(mode=0o600)

    def add(self, changes: Iterable[Change]) -> list[Edit]:
        """Store all the changes, or none."""
        created = datetime.now(UTC).isoformat(timespec="seconds")
        insert = "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        with self._database.write() as connection:
            self._leave_witness()
            return [
                Edit(connection.execute(insert, (created, *change)).lastrowid or 0, created, change)
                for change in changes
            ]

    def remove(self, edit_id: int) -> None:
        delete = "DELETE FROM edits WHERE id = ?"
        if abs(edit_id) > _LARGEST_ID or not self._database.delete(delete, (edit_id,), sync=True):
            raise NotFoundError(f"there is no edit {edit_id}")

    def all(self) -> list[Edit]:
        """Oldest first."""
        rows = self._database.read("SELECT * FROM edits ORDER BY id")
        return [
            Edit(edit_id, created, Change(*change)._replace(ignore_case=any(change[6:])))
            for edit_id, created, *change in rows
        ]

    def revision(self) -> tuple[int | None, int]:
        """Differs whenever `all` does."""
        [(newest, count)] = self._database.read("SELECT max(id), count(*) FROM edits")
        return newest, count

    def close(self) -> None:
        self._database.close()


def changes_in(state_dir: Path) -> tuple[Change, ...]:
    """Those of a server's state folder, if it has any."""
    if not (state_dir / FILE_NAME).exists():
        return ()
    with closing(EditStore(state_dir)) as store:
        return tuple(edit.change for edit in store.all())
