import sqlite3
import stat
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from mamba.store import Database, StoreError

SCHEMA = "CREATE TABLE counter (n INTEGER); INSERT INTO counter VALUES (0)"


def count_up(path, times=20):
    database = Database(path, SCHEMA, 1)

    def once(_):
        with database.write(sync=False) as db:
            [n] = db.execute("SELECT n FROM counter").fetchone()
            db.execute("UPDATE counter SET n = ?", (n + 1,))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(once, range(times)))
    database.close()


def test_threads_and_processes_share_a_new_file(tmp_path):
    with ProcessPoolExecutor(3, get_context("spawn")) as processes:
        path = tmp_path / "a.sqlite"
        script = f"from {__name__} import count_up; count_up(__import__('pathlib').Path(r'{path}'))"
        list(processes.map(exec, [script] * 3))
    assert Database(path, SCHEMA, 1).read("SELECT n FROM counter") == [(60,)]


def test_files_are_the_owners_alone(tmp_path):
    database = Database(tmp_path / "state" / "a.sqlite", SCHEMA, 1)
    files = [database.path.parent, *database.path.parent.iterdir()]
    assert len(files) == 4
    assert not any(stat.S_IMODE(file.stat().st_mode) & 0o077 for file in files)


def test_a_failed_transaction_leaves_nothing(tmp_path):
    database = Database(tmp_path / "a.sqlite", SCHEMA, 1)
    with pytest.raises(KeyError), database.write() as db:
        db.execute("UPDATE counter SET n = 1")
        raise KeyError
    assert database.read("SELECT n FROM counter") == [(0,)]


def test_another_version_is_refused(tmp_path):
    Database(tmp_path / "a.sqlite", SCHEMA, 2).close()
    with pytest.raises(StoreError, match="format version 2, but this release reads version 1"):
        Database(tmp_path / "a.sqlite", SCHEMA, 1)


def test_someone_elses_files_are_refused(tmp_path):
    sqlite3.connect(tmp_path / "a.sqlite").execute("CREATE TABLE theirs (a)").connection.close()
    (tmp_path / "b.sqlite").write_text("no database " * 100)
    for name in ("a.sqlite", "b.sqlite"):
        with pytest.raises(StoreError, match=name):
            Database(tmp_path / name, SCHEMA, 1)
