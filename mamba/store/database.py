"""One versioned SQLite file, shared by threads and processes."""

import fcntl
import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from mamba.files import atomic_write, is_disk_full
from mamba.store.errors import DamagedError, DiskFullError, StoreError
from mamba.store.reserve import borrowed_reserve

log = logging.getLogger(__name__)

_BUSY_SECONDS = 30
_MAX_IDLE_LOG_BYTES = 8_000_000
_CACHE_KIB = 512  # For each connection. The system caches the file anyway.
_LOW_DISK_BYTES = 32_000_000
_SIDE_FILES = ("-wal", "-shm")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# A quota or a limit on file size shows as one of the I/O errors.
_NO_ROOM = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_IOERR_SHMOPEN,
    sqlite3.SQLITE_IOERR_SHMSIZE,
    sqlite3.SQLITE_IOERR_TRUNCATE,
)


class Database:
    """`schema` is that of `version`, and each script in `migrations` leads to the next version.

    A file of any of these versions is brought up to date in one transaction. A damaged file raises
    `DamagedError` and is left as it is, unless it is `disposable`: then a new one takes its place.
    On a full disk it still opens and reads, and writes raise `DiskFullError`.

    One connection writes and another reads, so a reader never waits for a writer, and memory
    does not grow with the number of threads. SQLite's failures are raised as `StoreError`.
    """

    def __init__(
        self,
        path: Path,
        schema: str,
        version: int,
        migrations: Sequence[str] = (),
        *,
        disposable: bool = False,
    ) -> None:
        self.path = path
        self._scripts = (schema, *migrations)
        self._versions = range(version, version + len(self._scripts))
        self._disposable = disposable
        self._write_lock = threading.Lock()
        self._read_lock = threading.Lock()
        #: The reader and the writer. There are none while the disk has no room for side files.
        self._connections: list[sqlite3.Connection] = []
        self._inode: int | None = None
        self._is_closed = False
        try:
            self._open()
        except DiskFullError as error:
            log.warning("%s; nothing is added to it until there is room", error)

    def read(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[Any]:
        """The rows of one query."""
        try:
            return self._read(sql, parameters)
        except DamagedError:
            if not self._disposable:
                raise
            self._replace_damaged()
            return self._read(sql, parameters)

    @contextmanager
    def write(self, *, sync: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction. Once committed it survives a kill and, if `sync`, a power cut too."""
        if self._disposable and self._is_lost():
            self._replace_damaged()
        try:
            with self._write_lock, self._explained():
                if self._is_lost():  # SQLite would go on writing where nobody can read.
                    raise self._damage("it was emptied, deleted or replaced while in use")
                if not self._is_open():
                    with self._without_side_files() as db, db:
                        changes = db.total_changes
                        yield db
                        if db.total_changes > changes and not self.path.exists():
                            raise self._no_room()
                    return
                db = self._connections[1]
                db.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
                db.execute("BEGIN IMMEDIATE")
                with db:
                    yield db
        except DamagedError:
            if self._disposable:
                self._replace_damaged()
            raise
        except DiskFullError:
            self._give_back_space()
            raise

    def delete(self, sql: str, parameters: Sequence[Any] = (), *, sync: bool = False) -> int:
        """Run a DELETE, also on a full disk, and return how many rows went."""

        def run() -> int:
            with self.write(sync=sync) as db:
                return db.execute(sql, parameters).rowcount

        try:
            count = run()
        except DiskFullError:
            with borrowed_reserve(self.path.parent):
                count = run()
                self._give_back_space()
        else:
            if count and shutil.disk_usage(self.path.parent).free < _LOW_DISK_BYTES:
                with borrowed_reserve(self.path.parent):
                    self._give_back_space()
        return count

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._is_closed = True
            self._disconnect()

    def _read(self, sql: str, parameters: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
        with self._explained():
            with self._read_lock:
                if self._connections:
                    return self._connections[0].execute(sql, parameters).fetchall()
            with self._write_lock:
                if self._is_open():
                    return self._connections[1].execute(sql, parameters).fetchall()
                with self._without_side_files() as db:
                    return db.execute(sql, parameters).fetchall()

    def _is_open(self) -> bool:
        if self._is_closed:
            raise StoreError(f"{self.path.name} is closed")
        if not self._connections:
            with suppress(DiskFullError):
                self._open()
        return bool(self._connections)

    def _open(self) -> None:
        with self._explained():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _one_process_at_a_time(self.path.parent):
            try:
                self._connect_both()
            except DamagedError:
                if not self._disposable:
                    raise
                self._set_aside()
                self._connect_both()

    def _connect_both(self) -> None:
        with self._explained():
            if not self.path.exists():
                self._create()
            if not (found := self.path.stat()).st_size:  # SQLite would delete its log.
                raise self._damage("it is empty")
            writer = self._connect()
            try:
                upgrade = self._upgrade(writer)
                writer.execute("PRAGMA journal_mode = WAL")
                writer.executescript(f"BEGIN IMMEDIATE; {upgrade}; COMMIT")
                self._connections, self._inode = [self._connect(), writer], found.st_ino
            except BaseException:
                writer.close()
                raise

    def _create(self) -> None:
        """It appears whole, so an empty file is never a new one."""
        for suffix in _SIDE_FILES:  # Those of a deleted file would be applied to this one.
            with suppress(FileNotFoundError):
                Path(f"{self.path}{suffix}").replace(f"{self.path}.damaged{suffix}")
        with closing(self._in_memory()) as db, atomic_write(self.path) as file:
            os.fchmod(file.fileno(), 0o600)  # SQLite gives its side files the same mode.
            file.write(db.serialize())

    def _in_memory(self) -> sqlite3.Connection:
        db = sqlite3.connect(":memory:", isolation_level=None)
        db.executescript(f"PRAGMA auto_vacuum = INCREMENTAL; {self._scripts_from(0)}")
        return db

    def _connect(self, locking: str = "NORMAL") -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(
                f"""PRAGMA locking_mode = {locking};
                    PRAGMA cache_size = -{_CACHE_KIB};
                    PRAGMA journal_size_limit = {_MAX_IDLE_LOG_BYTES};
                    PRAGMA secure_delete = FAST;
                    PRAGMA fullfsync = ON;
                    PRAGMA foreign_keys = ON;"""
            )
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def _without_side_files(self) -> Iterator[sqlite3.Connection]:
        """An open transaction, with any migration in it, that takes no disk until it commits."""
        exists = self.path.exists()
        with closing(self._connect("EXCLUSIVE") if exists else self._in_memory()) as db:
            db.executescript(f"BEGIN IMMEDIATE; {self._upgrade(db)}")
            yield db

    def _upgrade(self, db: sqlite3.Connection) -> str:
        """The script that brings the file up to date."""
        [found] = db.execute("PRAGMA user_version").fetchone()
        if not db.execute("SELECT 1 FROM sqlite_master").fetchall():
            raise self._damage("it has no tables")
        if found not in self._versions:
            raise StoreError(
                f"{self.path} has format version {found}, but this release reads version "
                f"{self._versions[-1]}; use the release that wrote it, or move it away"
            )
        return self._scripts_from(self._versions.index(found) + 1)

    def _scripts_from(self, start: int) -> str:
        scripts = self._scripts[start:]
        return ";".join((*scripts, f"PRAGMA user_version = {self._versions[-1]}")) * bool(scripts)

    def _is_lost(self) -> bool:
        try:
            found = self.path.stat()
        except FileNotFoundError:
            return bool(self._connections)
        return bool(self._connections) and (found.st_ino != self._inode or not found.st_size)

    def _replace_damaged(self) -> None:
        """The next use opens the new file."""
        with self._write_lock, self._read_lock, _one_process_at_a_time(self.path.parent):
            # Another process may have been first.
            if self._connections and self.path.exists() and self.path.stat().st_ino == self._inode:
                self._set_aside()
            self._disconnect()

    def _set_aside(self) -> None:
        aside = self.path.replace(f"{self.path}.damaged")
        log.warning("%s was damaged, so a new one begins; you may delete %s", self.path, aside.name)

    def _disconnect(self) -> None:
        connections, self._connections = self._connections, []
        for connection in connections:
            connection.close()

    def _give_back_space(self) -> None:
        """SQLite would keep its log and its free pages. Small steps need little room."""
        with self._write_lock, suppress(sqlite3.Error, StoreError):
            before = None
            while self._is_open():
                db = self._connections[1]
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                if (free := db.execute("PRAGMA freelist_count").fetchone()[0]) in (0, before):
                    return
                before = free
                db.executescript("PRAGMA incremental_vacuum(100)")

    def _damage(self, cause: object) -> DamagedError:
        return DamagedError(
            f"{self.path.name} in the state folder is damaged: {cause}. Nothing was deleted. Stop "
            f"the server, then restore the file from a backup, or move it away to start without it"
        )

    def _no_room(self, cause: object = "the disk is full") -> DiskFullError:
        return DiskFullError(f"{self.path.name} in the state folder cannot grow: {cause}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError:
            raise
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0)
            if code & 0xFF in _DAMAGE:
                raise self._damage(error) from error
            if code in _NO_ROOM:
                raise self._no_room(error) from error
            raise StoreError(f"{self.path.name} in the state folder: {error}") from error
        except OSError as error:
            if is_disk_full(error):
                raise self._no_room(error.strerror) from error
            raise


@contextmanager
def _one_process_at_a_time(folder: Path) -> Iterator[None]:
    """SQLite does not wait for its turn when two processes switch a new file to WAL."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
