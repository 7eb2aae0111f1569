"""Serialized documents, kept under a routing key until someone takes them."""

import secrets
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from mamba.budget import hold
from mamba.errors import InputError
from mamba.files import StrPath
from mamba.store.database import Database
from mamba.store.errors import DamagedError, NotFoundError
from mamba.store.quota import DiskLimits, check_quota, usage_schema

_VERSION = 1
_SCHEMA = f"""
CREATE TABLE checkpoints (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused, so it can be a cursor.
    id BLOB NOT NULL UNIQUE,
    document_id BLOB NOT NULL,
    routing_key BLOB NOT NULL,
    crc INTEGER NOT NULL,
    created REAL NOT NULL,
    expires REAL NOT NULL,
    client TEXT NOT NULL,
    charged INTEGER NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX by_routing_key ON checkpoints (routing_key, serial);
CREATE INDEX by_expiry ON checkpoints (expires);
{usage_schema("checkpoints")}
"""
_INFO = "id, document_id, routing_key, crc, length(content), created, expires"
_EXPIRE = "DELETE FROM checkpoints WHERE expires <= ?"
_ROW_BYTES = 256  # So that empty checkpoints are not free.
MAX_KEY_LENGTH = 1000
NO_SUCH_CHECKPOINT = "no checkpoint has this id; it may have expired"


class CheckpointInfo(Struct, frozen=True):
    id: str
    document_id: str
    routing_key: str
    crc: int  # CRC-32, as zlib computes it.
    size: int
    created: float  # Seconds since 1970.
    expires: float


class Checkpoint(CheckpointInfo, frozen=True):
    content: bytes


class CheckpointPage(Struct, frozen=True):
    checkpoints: list[CheckpointInfo]
    next: int | None  # The following page's `cursor`, if there is one.


class CheckpointStore:
    """Safe from many threads and processes."""

    def __init__(
        self,
        state_dir: StrPath,
        limits: DiskLimits | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._database = Database(Path(state_dir) / "checkpoints.sqlite", _SCHEMA, _VERSION)
        self._limits = limits or DiskLimits()
        self._clock = clock

    def put(
        self, document_id: str, routing_key: str, content: bytes, *, client: str = ""
    ) -> CheckpointInfo:
        """Store `content` under a new id."""
        if not routing_key:
            raise InputError("the routing key is empty")
        if max(len(routing_key), len(document_id)) > MAX_KEY_LENGTH:
            raise InputError(f"a routing key or document id is over {MAX_KEY_LENGTH} characters")
        hold("the checkpoint", 2 * len(content))  # SQLite copies it, and again into its row.
        crc = zlib.crc32(content)
        now = self._clock()
        expires = now + self._limits.keep_hours * 3600
        info = CheckpointInfo(
            secrets.token_hex(16), document_id, routing_key, crc, len(content), now, expires
        )
        keys = [_blob(info.id), _blob(document_id), _blob(routing_key)]
        charged = _ROW_BYTES + len(content) + 2 * sum(map(len, keys))
        with self._database.write() as db:
            db.execute(_EXPIRE, (now,))
            check_quota(db, client, charged, self._limits, "checkpoints")
            db.execute(
                "INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*keys, crc, now, expires, client, charged, content),
            )
        return info

    def get(self, checkpoint_id: str) -> Checkpoint:
        row = "FROM checkpoints WHERE id = ? AND expires > ?"
        asked = (_blob(checkpoint_id), self._clock())
        for [size] in self._database.read(f"SELECT length(content) {row}", asked):
            hold("the checkpoint", 2 * size)
        rows = self._database.read(f"SELECT {_INFO}, content {row}", asked)
        if not rows:
            raise NotFoundError(NO_SUCH_CHECKPOINT)
        checkpoint = Checkpoint(*_fields(rows[0]))
        if zlib.crc32(checkpoint.content) != checkpoint.crc:
            raise DamagedError(f"checkpoint {checkpoint.id} is damaged: its CRC does not match")
        return checkpoint

    def page(self, routing_key: str, cursor: int = 0, limit: int = 100) -> CheckpointPage:
        """Up to `limit` checkpoints of a routing key, oldest first."""
        rows = self._database.read(
            f"""SELECT serial, {_INFO} FROM checkpoints
                WHERE routing_key = ? AND serial > ? AND expires > ? ORDER BY serial LIMIT ?""",
            (_blob(routing_key), cursor, self._clock(), limit + 1),
        )
        infos = [CheckpointInfo(*_fields(row[1:])) for row in rows[:limit]]
        return CheckpointPage(infos, rows[limit - 1][0] if len(rows) > limit else None)

    def ids(self, routing_key: str) -> list[str]:
        """The ids under a routing key at this moment, oldest first."""
        rows = self._database.read(
            "SELECT id FROM checkpoints WHERE routing_key = ? AND expires > ? ORDER BY serial",
            (_blob(routing_key), self._clock()),
        )
        return [checkpoint_id.decode() for [checkpoint_id] in rows]

    def delete(self, checkpoint_id: str) -> bool:
        """Whether there was such a checkpoint."""
        sql = "DELETE FROM checkpoints WHERE id = ? AND expires > ?"
        return self._database.delete(sql, (_blob(checkpoint_id), self._clock())) > 0

    def expire(self) -> None:
        """Free the space of expired checkpoints, which are already out of sight."""
        self._database.delete(_EXPIRE, (self._clock(),))

    def close(self) -> None:
        self._database.close()


def _blob(text: str) -> bytes:
    """SQLite's text cannot hold a lone surrogate."""
    return text.encode(errors="surrogatepass")


def _fields(row: tuple[Any, ...]) -> Iterator[Any]:
    yield from (key.decode(errors="surrogatepass") for key in row[:3])
    yield from row[3:]
