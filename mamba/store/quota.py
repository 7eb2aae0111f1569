"""Disk quotas for a table with the columns `client` and `charged`."""

import sqlite3
from typing import Annotated

from msgspec import Meta, Struct

from mamba.store.errors import QuotaError

Bytes = Annotated[int, Meta(gt=0)]
Hours = Annotated[float, Meta(gt=0, le=1e6)]


class DiskLimits(Struct, frozen=True, forbid_unknown_fields=True):
    max_bytes_per_client: Bytes = 2_000_000_000
    max_bytes: Bytes = 8_000_000_000
    keep_hours: Hours = 72


def usage_schema(table: str) -> str:
    """A running total for each client, so that a check need not read the whole table."""
    charge = """INSERT INTO usage VALUES (new.client, new.charged)
                ON CONFLICT (client) DO UPDATE SET bytes = bytes + new.charged;"""
    refund = """UPDATE usage SET bytes = bytes - old.charged WHERE client = old.client;
                DELETE FROM usage WHERE client = old.client AND bytes = 0;"""
    return f"""
        CREATE TABLE usage (client TEXT PRIMARY KEY, bytes INTEGER NOT NULL) WITHOUT ROWID;
        CREATE TRIGGER charge AFTER INSERT ON {table} BEGIN {charge} END;
        CREATE TRIGGER refund AFTER DELETE ON {table} BEGIN {refund} END;
        CREATE TRIGGER recharge AFTER UPDATE OF charged ON {table} BEGIN {refund} {charge} END
    """


def check_quota(
    db: sqlite3.Connection, client: str, size: int, limits: DiskLimits, things: str
) -> None:
    """Raise `QuotaError` if `size` more bytes of `things` would pass a limit."""
    own, everyone = db.execute(
        "SELECT total(bytes * (client = ?)), total(bytes) FROM usage", (client,)
    ).fetchone()
    section = f"plugins.jobs.{things}"
    if own + size > limits.max_bytes_per_client:
        raise QuotaError(
            f"this client's {things} would take over {limits.max_bytes_per_client} bytes "
            f"({section}.max_bytes_per_client); delete some",
            shared=False,
        )
    if everyone + size > limits.max_bytes:
        raise QuotaError(f"there is no room for more {things} ({section}.max_bytes)", shared=True)
