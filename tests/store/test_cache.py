import json

from mamba.store.cache import CacheLimits, DocumentCache


def test_the_oldest_documents_leave_a_full_cache(tmp_path):
    cache = DocumentCache(tmp_path, CacheLimits(max_bytes=200_000))
    for batch in range(50):
        cache.put({f"{batch}-{n}": json.dumps([batch, "x" * 2000]).encode() for n in range(10)})
    assert [value[0] for value in json.loads(cache.get(["0-0", "49-9"]))] == [49]
    cache.close()
    assert (tmp_path / "cache.sqlite").stat().st_size < 250_000


def test_old_documents_are_not_served(tmp_path):
    now = 0
    cache = DocumentCache(tmp_path, CacheLimits(keep_hours=1), lambda: now)
    cache.put({"a": b"1"})
    now = 3000
    cache.put({"b": b"2"})
    now = 4000
    assert cache.get(["a", "b"]) == b"[2]"
    cache.expire()
    now = 0
    assert cache.get(["a", "b"]) == b"[2]"
