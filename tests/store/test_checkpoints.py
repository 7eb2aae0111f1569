import sqlite3

import pytest

from mamba.store import CheckpointStore, DamagedError, DiskLimits, NotFoundError, QuotaError


def test_any_text_is_a_key_and_every_put_gets_its_own_id(tmp_path):
    store, key = CheckpointStore(tmp_path), "'; DROP TABLE checkpoints; \0\ud800𝛼"
    first, second = (store.put(key, key, content).id for content in (b"1", b"2"))
    store.close()
    store = CheckpointStore(tmp_path)
    assert store.ids(key) == [first, second]
    assert (store.get(second).document_id, store.get(second).content) == (key, b"2")


def test_pages_hold_while_checkpoints_are_deleted(tmp_path):
    store = CheckpointStore(tmp_path)
    stored = [store.put(str(n), "key", b"").id for n in range(4)]
    store.put("0", "other", b"")
    first = store.page("key", limit=2)
    assert [store.delete(stored[1]), store.delete(stored[1])] == [True, False]
    second = store.page("key", first.next, limit=2)
    assert [info.id for info in first.checkpoints + second.checkpoints] == stored
    assert second.next is None


def test_damage_is_noticed_on_the_way_out(tmp_path):
    store = CheckpointStore(tmp_path)
    stored = store.put("1", "key", b"good")
    with sqlite3.connect(tmp_path / "checkpoints.sqlite") as db:
        db.execute("UPDATE checkpoints SET content = ?", (b"gone",))
    with pytest.raises(DamagedError):
        store.get(stored.id)


def test_quotas_for_one_client_and_for_all(tmp_path):
    store = CheckpointStore(tmp_path, DiskLimits(max_bytes_per_client=15_000, max_bytes=25_000))
    first = store.put("1", "key", bytes(10_000), client="a")
    with pytest.raises(QuotaError, match=r"checkpoints\.max_bytes_per_client"):
        store.put("2", "key", bytes(10_000), client="a")
    store.put("2", "key", bytes(10_000), client="b")
    with pytest.raises(QuotaError, match=r"checkpoints\.max_bytes\)"):
        store.put("3", "key", bytes(10_000), client="c")
    store.delete(first.id)
    assert store.put("3", "key", bytes(10_000), client="a").size == 10_000


def test_an_expired_checkpoint_is_gone_and_frees_its_quota(tmp_path):
    now = 0
    store = CheckpointStore(tmp_path, DiskLimits(max_bytes=1500, keep_hours=1), lambda: now)
    old = store.put("1", "key", bytes(1000))
    now = 3601
    with pytest.raises(NotFoundError):
        store.get(old.id)
    assert [store.put("2", "key", bytes(1000)).id] == store.ids("key")
