"""One versioned SQLite file, shared by threads and processes."""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mamba.store.errors import StoreError

_BUSY_SECONDS = 30
_MAX_IDLE_LOG_BYTES = 8_000_000
_CACHE_KIB = 512  # For each connection. The system caches the file anyway.


class Database:
    """Creates `schema` in a new file, and refuses a file of any other `version`.

    One connection writes and another reads, so a reader never waits for a writer, and memory
    does not grow with the number of threads. SQLite's failures are raised as `StoreError`.
    """

    def __init__(self, path: Path, schema: str, version: int) -> None:
        self.path = path
        self._write_lock = threading.Lock()
        self._read_lock = threading.Lock()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._explained(), _one_process_at_a_time(path.parent):
            if not path.exists():  # Closing a descriptor would drop this process's locks on it.
                path.touch(mode=0o600)  # SQLite gives its side files the same mode.
            self._writer = self._connect()
            try:
                self._prepare(schema, version)
            except BaseException:
                self._writer.close()
                raise
            self._reader = self._connect()

    def read(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        """The rows of one query."""
        with self._read_lock, self._explained():
            return self._reader.execute(sql, parameters).fetchall()

    @contextmanager
    def write(self, *, sync: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction. Once committed it survives a kill and, if `sync`, a power cut too."""
        with self._write_lock, self._explained():
            self._writer.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
            self._writer.execute("BEGIN IMMEDIATE")
            with self._writer:
                yield self._writer

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._reader.close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        return connection

    def _prepare(self, schema: str, version: int) -> None:
        [found] = self._writer.execute("PRAGMA user_version").fetchone()
        is_new = not found and not self._writer.execute("SELECT 1 FROM sqlite_master").fetchone()
        if found != version and not is_new:
            raise StoreError(
                f"{self.path} has format version {found}, but this release reads version "
                f"{version}; use the release that wrote it, or move it away"
            )
        self._writer.executescript(
            f"""PRAGMA journal_mode = WAL;
                PRAGMA journal_size_limit = {_MAX_IDLE_LOG_BYTES};
                PRAGMA secure_delete = FAST;
                PRAGMA foreign_keys = ON;"""
        )
        if is_new:
            self._writer.executescript(
                f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT;"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError:
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{self.path.name} in the state folder: {error}") from error


@contextmanager
def _one_process_at_a_time(folder: Path) -> Iterator[None]:
    """SQLite does not wait for its turn when two processes switch a new file to WAL."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
