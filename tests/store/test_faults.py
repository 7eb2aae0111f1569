"""Migrations, damage and a full disk."""

import shutil
import sqlite3
import subprocess
import sys
import time

import pytest

from mamba import files
from mamba.store import DamagedError, Database, DiskLimits, JobStore
from mamba.store.edits import Change, EditStore

SCHEMA = "CREATE TABLE t (a); INSERT INTO t VALUES (zeroblob(50000))"
HARMS = {
    "emptied": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "garbage": lambda path: path.write_bytes(b"garbage " * 2000),
}
COUNT = "SELECT count(*) FROM t"


def test_a_migration_is_atomic_under_a_kill(tmp_path):
    path = tmp_path / "a.sqlite"
    Database(path, SCHEMA, 1).close()
    endless = """ALTER TABLE t ADD b; INSERT INTO t VALUES (zeroblob(3000000), 1);
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"""
    script = f"""import pathlib, mamba.store
mamba.store.Database(pathlib.Path({str(path)!r}), "", 1, [{endless!r}])"""
    log, deadline = tmp_path / "a.sqlite-wal", time.monotonic() + 60
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            while not (log.exists() and log.stat().st_size > 1_000_000):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
        finally:
            process.kill()
    migrated = Database(path, SCHEMA, 1, ["ALTER TABLE t ADD b DEFAULT 7"])
    assert migrated.read("SELECT length(a), b FROM t") == [(50000, 7)]
    assert migrated.read("PRAGMA user_version") == [(2,)]


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_file_is_kept_and_only_a_disposable_one_is_replaced(tmp_path, harm, caplog):
    path = tmp_path / "a.sqlite"
    Database(path, SCHEMA, 1).close()
    HARMS[harm](path)
    damaged = path.read_bytes()
    with pytest.raises(DamagedError, match=r"a\.sqlite .* restore"):
        Database(path, SCHEMA, 1)
    assert Database(path, SCHEMA, 1, disposable=True).read(COUNT) == [(1,)]
    assert (tmp_path / "a.sqlite.damaged").read_bytes() == damaged
    assert "a.sqlite was damaged" in caplog.text


def test_damage_that_shows_later_is_set_aside_too(tmp_path):
    path = tmp_path / "a.sqlite"
    Database(path, SCHEMA, 1).close()
    content = path.read_bytes()
    path.write_bytes(content[:8192].ljust(len(content), b"x"))
    assert Database(path, SCHEMA, 1, disposable=True).read(COUNT) == [(1,)]
    assert (tmp_path / "a.sqlite.damaged").exists()


@pytest.mark.parametrize("harm", [HARMS["emptied"], lambda path: path.unlink()])
def test_nothing_is_written_to_a_file_that_was_lost_in_use(tmp_path, harm):
    precious = Database(tmp_path / "a.sqlite", SCHEMA, 1)
    disposable = Database(tmp_path / "b.sqlite", SCHEMA, 1, disposable=True)
    harm(precious.path)
    harm(disposable.path)
    with pytest.raises(DamagedError):
        precious.delete("DELETE FROM t")
    assert disposable.delete("DELETE FROM t") == 1
    assert sqlite3.connect(disposable.path).execute(COUNT).fetchall() == [(0,)]


def test_no_result_is_deleted_for_want_of_its_job(tmp_path):
    path = tmp_path / "jobs.sqlite"
    JobStore(tmp_path, DiskLimits()).close()
    shutil.copy(path, tmp_path / "backup")
    (result := tmp_path / "results" / "abc").write_text("precious")
    for harm in (HARMS["emptied"], lambda path: path.unlink()):
        harm(path)
        with pytest.raises(DamagedError, match="Nothing was deleted"):
            JobStore(tmp_path, DiskLimits())
    shutil.copy(tmp_path / "backup", path)
    JobStore(tmp_path, DiskLimits()).close()
    assert result.read_text() == "precious"


def test_deleted_edits_are_missed(tmp_path, caplog):
    store = EditStore(tmp_path)
    store.add([Change("block", "TP53")])
    store.close()
    (tmp_path / "edits.sqlite").unlink()
    EditStore(tmp_path).close()
    assert "edits.sqlite is gone" in caplog.text


def test_a_full_sync_is_used_where_there_is_one(tmp_path, monkeypatch):
    assert Database(tmp_path / "a.sqlite", SCHEMA, 1).read("PRAGMA fullfsync") == [(1,)]
    calls = []
    monkeypatch.setattr(files.fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(files.fcntl, "fcntl", lambda _, command: calls.append(command))
    with files.atomic_write(tmp_path / "a") as file:
        file.write(b"a")
    assert calls == [51, 51]  # The file and its folder.
