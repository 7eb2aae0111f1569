"""Jobs on disk. Any process may read or steer one; only the holder of its claim works on it."""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mamba.files import unless_disk_is_full
from mamba.store.database import Database
from mamba.store.errors import DamagedError, DiskFullError, NotFoundError
from mamba.store.job_tables import (
    JOB_COLUMNS,
    MIGRATIONS,
    SCHEMA,
    VERSION,
    Batch,
    Job,
    Result,
    State,
)
from mamba.store.quota import DiskLimits, check_quota
from mamba.store.reserve import keep_reserve
from mamba.store.results import Claim, Extent, Lines, find_lines, read_extent, read_pieces

_ID_BYTES = 16
_JOB_BYTES = 4096  # So that empty jobs are not free.
_UNFINISHED = "state IN ('running', 'paused', 'delivering')"
# With a job's id, an empty file. It stands for a delete that SQLite had no room to write.
_DELETED = "deleted-"
_GONE = "no job has this id; it may have expired"


class JobStore:
    """A plan, a document and a result are bytes here. A document takes one line."""

    def __init__(
        self, state_dir: Path, limits: DiskLimits, clock: Callable[[], float] = time.time
    ) -> None:
        path, self._folder = state_dir / "jobs.sqlite", state_dir / "results"
        files = list(self._folder.glob("*"))
        if not path.exists() and any(map(_has_content, files)):
            raise DamagedError(
                f"{path} is missing, but {self._folder} holds results. Nothing was deleted. "
                f"Restore the file from a backup, or move that folder away to start without jobs"
            )
        self._database = Database(path, SCHEMA, VERSION, MIGRATIONS)
        self._limits = limits
        self._clock = clock
        keep_reserve(state_dir)
        with unless_disk_is_full():
            self._folder.mkdir(mode=0o700, exist_ok=True)
        for file in files:
            self._sweep(file)

    def close(self) -> None:
        self._database.close()

    # Steering

    def create(
        self,
        kind: str,
        client: str,
        plan: bytes,
        batches: Iterable[tuple[int, Sequence[bytes]]],
        wanted: int | None = None,
    ) -> Job:
        """Each batch is a source's number and its documents. On return it is all on disk."""
        keep_reserve(self._folder.parent)
        job_id, total, size = secrets.token_hex(_ID_BYTES), 0, _JOB_BYTES + len(plan)
        with self._database.write() as db:
            db.execute("PRAGMA defer_foreign_keys = ON")  # So that no batch need be kept.
            for source, lines in batches:
                row = (job_id, total, len(lines), source, b"\n".join(lines))
                total, size = total + len(lines), size + len(row[-1])
                db.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?)", row)
            wanted = total if wanted is None else min(wanted, total)
            check_quota(db, client, size, self._limits, "jobs")
            db.execute(
                """INSERT INTO jobs (id, kind, client, total, wanted, created, expires, charged)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
                (job_id, kind, client, total, wanted, self._clock(), self._expiry(), size),
            )
            db.execute("INSERT INTO plans VALUES (?, ?)", (job_id, plan))
            _cut_batch_at(db, job_id, wanted)
            return _job(db, job_id)

    def want_more(self, job_id: str, count: int) -> Job:
        with self._database.write() as db:
            db.execute(
                """UPDATE jobs SET wanted = min(total, wanted + ?), state = 'running', expires = ?
                   WHERE id = ? AND state IN ('running', 'paused')""",
                (count, self._expiry(), job_id),
            )
            job = _job(db, job_id)
            _cut_batch_at(db, job_id, job.wanted)
            return job

    def end(self, job_id: str, state: State, error: str | None = None) -> Job:
        """End a job that has not ended yet. Its input and its plan, with any secret, go."""
        with self._database.write(sync=state == State.CANCELLED) as db:
            db.execute(
                f"""UPDATE jobs SET state = :state, error = :error, expires = :expires,
                        charged = charged
                            - (SELECT length(plan) FROM plans WHERE job = :id)
                            - (SELECT total(length(lines)) FROM batches WHERE job = :id)
                    WHERE id = :id AND {_UNFINISHED}""",
                {"id": job_id, "state": state, "error": error, "expires": self._expiry()},
            )
            db.execute("DELETE FROM plans WHERE job = ?", (job_id,))
            db.execute("DELETE FROM batches WHERE job = ?", (job_id,))
            return _job(db, job_id)

    def drop_results(self, job_id: str) -> None:
        """Free the space of an ended job's results. Its counts and failures stay."""
        (self._folder / job_id).unlink(missing_ok=True)
        with self._database.write(sync=False) as db:
            db.execute(
                """UPDATE jobs SET charged = :base
                       + (SELECT total(length(failures)) FROM results WHERE job = :id)
                   WHERE id = :id""",
                {"id": job_id, "base": _JOB_BYTES},
            )

    def delete(self, job_id: str) -> None:
        # The file goes first, so that deleting makes room on a full disk.
        (self._folder / job_id).unlink(missing_ok=True)
        try:
            self._database.delete("DELETE FROM jobs WHERE id = ?", (job_id,))
        except DiskFullError:
            self._mark_of(job_id).touch(0o600)
        else:
            self._mark_of(job_id).unlink(missing_ok=True)

    def expire(self) -> None:
        due = self._database.read("SELECT id FROM jobs WHERE expires <= ?", (self._clock(),))
        for [job_id] in due:
            self.delete(job_id)
        for mark in self._folder.parent.glob(_DELETED + "?" * 2 * _ID_BYTES):
            self.delete(mark.name.removeprefix(_DELETED))
        keep_reserve(self._folder.parent)

    # Reading

    def get(self, job_id: str) -> Job:
        for job in self._select("id = ?", job_id):
            return job
        raise NotFoundError(_GONE)

    def active(self) -> list[Job]:
        return self._select("state IN ('running', 'delivering') ORDER BY created")

    def newest(self, limit: int, skip: int) -> list[Job]:
        return self._select("TRUE ORDER BY rowid DESC LIMIT ? OFFSET ?", limit, skip)

    def plan(self, job_id: str) -> bytes:
        return self._blob("SELECT plan FROM plans WHERE job = ?", job_id)

    def lines(self, job_id: str, batch: Batch) -> bytes:
        sql = "SELECT lines FROM batches WHERE job = ? AND first = ?"
        return self._blob(sql, job_id, batch.first)

    def unfinished(self, job_id: str, start: int, end: int) -> list[Batch]:
        """The batches between two positions that have no result."""
        rows = self._database.read(
            """SELECT first, count, source, length(lines)
               FROM batches LEFT JOIN results USING (job, first, count)
               WHERE job = ? AND first >= ? AND first < ? AND crc IS NULL ORDER BY first""",
            (job_id, start, end),
        )
        return [Batch(*row) for row in rows]

    def results(self, job_id: str, position: int = 0, limit: int = -1) -> list[Result]:
        """Up to `limit` finished batches that end after `position`, in order."""
        rows = self._database.read(
            """SELECT first, count, offset, length, crc FROM results
               WHERE job = ? AND first + count > ? ORDER BY first LIMIT ?""",
            (job_id, position, limit),
        )
        return [Result(first, size, Extent(*extent)) for first, size, *extent in rows]

    def read(self, job_id: str, result: Result) -> Iterator[bytes]:
        return read_extent(self._folder / job_id, result.extent)

    def find_lines(self, job_id: str, result: Result, skip: int, limit: int, size: int) -> Lines:
        return find_lines(self._folder / job_id, result.extent, skip, limit, size)

    def read_lines(self, job_id: str, lines: Lines) -> Iterator[bytes]:
        return read_pieces(self._folder / job_id, lines.start, lines.end)

    def failures(self, job_id: str) -> Iterator[bytes]:
        """What `add_result` was given, for each batch with failures."""
        sql = "SELECT first, failures FROM results WHERE job = ? AND first > ? AND failed"
        first = -1
        while rows := self._database.read(f"{sql} ORDER BY first LIMIT 20", (job_id, first)):
            first = rows[-1][0]
            yield from (failures for _, failures in rows)

    # Working

    def claim(self, job_id: str) -> Claim | None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        return Claim.take(job_id, self._folder / job_id)

    def resume(self, claim: Claim, fingerprint: str) -> Job:
        """Forget the results that a power cut damaged, or all if `fingerprint` is not theirs."""
        job = self.get(claim.job_id)
        trusted = 0 if job.state == State.DELIVERING else job.synced
        results = self.results(job.id)
        lost = {r for r in results if r.extent.offset >= trusted and not self._is_whole(job, r)}
        with self._database.write(sync=False) as db:
            job = _job(db, job.id)
            if not job.is_active:
                return job
            if lost or job.state == State.RUNNING:
                restart = bool(results) and job.fingerprint != fingerprint
                lost = set(results) if restart else lost
                db.executemany(
                    "DELETE FROM results WHERE job = ? AND first = ?",
                    [(job.id, result.first) for result in lost],
                )
                db.execute(
                    """UPDATE jobs SET state = 'running', error = NULL, fingerprint = ?,
                           restarts = restarts + ?, synced = ? WHERE id = ?""",
                    (fingerprint, restart, 0 if lost else job.synced, job.id),
                )
                job = _job(db, job.id)
        kept = (result.extent for result in results if result not in lost)
        claim.truncate(max((extent.offset + extent.length for extent in kept), default=0))
        return job

    def add_result(
        self,
        claim: Claim,
        batch: Batch,
        content: bytes,
        failed: int,
        failures: bytes,
        warned: int = 0,
    ) -> None:
        """`batch` may be the start of a stored one. Does nothing if the job was stopped."""
        with self._database.write(sync=False) as db:
            job = _job(db, claim.job_id)
            if job.state != State.RUNNING:
                return
            check_quota(db, job.client, len(content) + len(failures), self._limits, "jobs")
            _cut_batch_at(db, job.id, batch.first + batch.size)
            db.execute(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (job.id, batch.first, batch.size, *claim.append(content), failed, failures),
            )
            if warned:
                db.execute("INSERT INTO warnings VALUES (?, ?, ?)", (job.id, batch.first, warned))

    def pause(self, claim: Claim) -> Job:
        """Does nothing if more was asked for meanwhile."""
        synced = claim.sync()
        with self._database.write(sync=False) as db:
            db.execute(
                """UPDATE jobs SET state = 'paused', synced = ?
                   WHERE id = ? AND state = 'running' AND done >= wanted""",
                (synced, claim.job_id),
            )
            return _job(db, claim.job_id)

    def start_delivery(self, claim: Claim, error: str | None) -> Job:
        with self._database.write(sync=False) as db:
            db.execute(
                """UPDATE jobs SET state = 'delivering', error = ?
                   WHERE id = ? AND state = 'running'""",
                (error, claim.job_id),
            )
            return _job(db, claim.job_id)

    def _sweep(self, file: Path) -> None:
        """A kill may leave a deleted job's file. But an old backup would not know a new job's."""
        if not self._database.read("SELECT 1 FROM jobs WHERE id = ?", (file.name,)):
            with suppress(FileNotFoundError):
                age = self._clock() - file.stat().st_mtime
                if not _has_content(file) or age > self._limits.keep_hours * 3600:
                    file.unlink()

    def _is_whole(self, job: Job, result: Result) -> bool:
        try:
            for _ in self.read(job.id, result):
                pass
        except DamagedError:
            return False
        return True

    def _expiry(self) -> float:
        return self._clock() + self._limits.keep_hours * 3600

    def _select(self, condition: str, *values: object) -> list[Job]:
        rows = self._database.read(  # The + keeps SQLite from choosing the index by expiry.
            f"SELECT {JOB_COLUMNS} FROM jobs WHERE +expires > ? AND {condition}",
            (self._clock(), *values),
        )
        return [job for job in map(Job._make, rows) if not self._mark_of(job.id).exists()]

    def _mark_of(self, job_id: str) -> Path:
        return self._folder.with_name(_DELETED + job_id)

    def _blob(self, sql: str, *values: object) -> bytes:
        for [blob] in self._database.read(sql, values):
            return bytes(blob)
        raise NotFoundError(_GONE)


def _has_content(file: Path) -> bool:
    try:
        return file.stat().st_size > 0
    except FileNotFoundError:
        return False


def _job(db: sqlite3.Connection, job_id: str) -> Job:
    if row := db.execute(f"SELECT {JOB_COLUMNS} FROM jobs WHERE id = ?", (job_id,)).fetchone():
        return Job(*row)
    raise NotFoundError(_GONE)


def _cut_batch_at(db: sqlite3.Connection, job_id: str, position: int) -> None:
    """For a job that pauses at `position`, or a result that ends there."""
    row = db.execute(
        """SELECT first, source, lines FROM batches
           WHERE job = :id AND first + count > :at
             AND first = (SELECT max(first) FROM batches WHERE job = :id AND first < :at)""",
        {"id": job_id, "at": position},
    ).fetchone()
    if row:
        first, source, lines = row[0], row[1], row[2].split(b"\n")
        for start, part in (
            (first, lines[: position - first]),
            (position, lines[position - first :]),
        ):
            db.execute(
                "REPLACE INTO batches VALUES (?, ?, ?, ?, ?)",
                (job_id, start, len(part), source, b"\n".join(part)),
            )
