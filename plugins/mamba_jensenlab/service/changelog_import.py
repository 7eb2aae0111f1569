"""Importing the original's change log as live edits."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from mamba.errors import InputError
from mamba.store import Database, DiskFullError
from mamba_jensenlab.changelog import Entry, read_changelog
from mamba_jensenlab.service.curation import Curation

_log = logging.getLogger(__name__)

_FORMAT_VERSION = 1
_SCHEMA = "CREATE TABLE imported (line BLOB PRIMARY KEY) WITHOUT ROWID"


class _Line(NamedTuple):
    key: bytes
    entry: Entry


def import_changelog(path: Path, curation: Curation, state_dir: Path) -> None:
    """Make each line's edit once, however often the server starts and the file grows."""
    try:
        _import_new_lines(path, curation, state_dir)
    except DiskFullError as error:
        _log.warning("%s waits for the next start: %s", path, error)


def _import_new_lines(path: Path, curation: Curation, state_dir: Path) -> None:
    database = Database(state_dir / "changelog-imports.sqlite", _SCHEMA, _FORMAT_VERSION)
    # The transaction also makes a second process wait, and then find the lines done.
    with closing(database), database.write() as db:
        done = {key for [key] in db.execute("SELECT line FROM imported")}
        new = [line for line in _keyed(read_changelog(path)) if line.key not in done]
        applied = _apply_usable(new, curation, path) if new else []
        db.executemany("INSERT INTO imported VALUES (?)", ([line.key] for line in applied))
    if applied:
        _log.info("Imported %d edit%s from %s", len(applied), "s" * (len(applied) > 1), path)


def _keyed(entries: Iterable[Entry]) -> Iterator[_Line]:
    """A line is known by its content and by how often that has come before."""
    seen: Counter[Entry] = Counter()
    for entry in entries:
        seen[entry] += 1
        content = "\t".join(map(str, (seen[entry], *entry)))
        yield _Line(hashlib.sha256(content.encode()).digest(), entry)


def _apply_usable(lines: Sequence[_Line], curation: Curation, path: Path) -> list[_Line]:
    """Each `apply` compiles all edits, so unusable lines are singled out by halving."""
    try:
        curation.apply([line.entry for line in lines])
    except InputError as error:
        if half := len(lines) // 2:
            first = _apply_usable(lines[:half], curation, path)
            return first + _apply_usable(lines[half:], curation, path)
        entry = lines[0].entry
        _log.warning("%s: skipped %s of %r: %s", path, entry.action, entry.name, error)
        return []
    return list(lines)
