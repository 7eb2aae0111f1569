"""The format of jobs.sqlite, and its rows as Python sees them."""

from enum import StrEnum
from typing import NamedTuple

from mamba.store.quota import usage_schema
from mamba.store.results import Extent

VERSION = 1
SCHEMA = f"""
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    client TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'running',
    error TEXT,
    fingerprint TEXT,
    restarts INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL,
    wanted INTEGER NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    failed INTEGER NOT NULL DEFAULT 0,
    created REAL NOT NULL,
    expires REAL NOT NULL,
    synced INTEGER NOT NULL DEFAULT 0,  -- Results before this offset need no check on resuming.
    charged INTEGER NOT NULL
);
CREATE INDEX by_state ON jobs (state);
CREATE INDEX by_expiry ON jobs (expires);
CREATE TABLE plans (job TEXT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, plan BLOB NOT NULL);
CREATE TABLE batches (
    job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    first INTEGER NOT NULL,
    count INTEGER NOT NULL,
    source INTEGER NOT NULL,
    lines BLOB NOT NULL,
    UNIQUE (job, first)
);
CREATE TABLE results (
    job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    first INTEGER NOT NULL,
    count INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    length INTEGER NOT NULL,
    crc INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    failures BLOB NOT NULL,
    PRIMARY KEY (job, first)
) WITHOUT ROWID;
CREATE TRIGGER add_result AFTER INSERT ON results BEGIN
    UPDATE jobs SET done = done + new.count, failed = failed + new.failed,
        charged = charged + new.length + length(new.failures) WHERE id = new.job;
END;
CREATE TRIGGER drop_result AFTER DELETE ON results BEGIN
    UPDATE jobs SET done = done - old.count, failed = failed - old.failed,
        charged = charged - old.length - length(old.failures) WHERE id = old.job;
END;
{usage_schema("jobs")}
"""
MIGRATIONS = (
    """CREATE TABLE warnings (
        job TEXT NOT NULL,
        first INTEGER NOT NULL,
        count INTEGER NOT NULL,
        PRIMARY KEY (job, first),
        FOREIGN KEY (job, first) REFERENCES results ON DELETE CASCADE
    ) WITHOUT ROWID""",
)


class State(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    DELIVERING = "delivering"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job(NamedTuple):
    id: str
    kind: str
    client: str
    state: str
    error: str | None
    fingerprint: str | None
    restarts: int
    total: int
    wanted: int  # It pauses after this many documents.
    done: int  # The failed ones included.
    failed: int
    created: float
    expires: float
    synced: int
    warned: int  # How many documents have a warning.

    @property
    def is_active(self) -> bool:
        """Whether some process should be working on it."""
        return self.state in (State.RUNNING, State.DELIVERING)


_WARNED = "(SELECT coalesce(sum(count), 0) FROM warnings WHERE job = id)"
JOB_COLUMNS = ", ".join((*Job._fields[:-1], _WARNED))


class Batch(NamedTuple):
    """The documents from position `first` on, all from the plan's source number `source`."""

    first: int
    size: int
    source: int
    length: int  # Of its lines, in bytes.


class Result(NamedTuple):
    first: int
    size: int
    extent: Extent
