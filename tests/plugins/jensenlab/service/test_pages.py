import sqlite3
from contextlib import closing, suppress

import pytest

from mamba.server import HttpError
from mamba.store import NotFoundError, StoreError
from mamba_jensenlab.service.pages import PageStore
from mamba_jensenlab.service.settings import PageLimits

PAGE = "x" * 10_000
LIMITS = PageLimits(max_bytes=35_000, max_bytes_per_client=25_000, keep_hours=1)


def kept(store, hashes):
    found = ""
    for hash in hashes:
        with suppress(NotFoundError):
            assert store.get(hash) == PAGE
            found += hash
    return found


def test_a_client_pushes_out_its_own_pages_before_the_oldest_of_all(tmp_path):
    with closing(PageStore(tmp_path, LIMITS)) as store:
        store.put("a", PAGE, "quiet")
        for hash in "bcddd":
            store.put(hash, PAGE, "busy")
        assert kept(store, "abcd") == "acd"
        store.put("e", PAGE, "third")
        assert kept(store, "abcde") == "cde"


def test_a_page_over_the_limit_is_refused_and_pushes_nothing_out(tmp_path):
    with closing(PageStore(tmp_path, LIMITS)) as store:
        store.put("a", PAGE, "client")
        with pytest.raises(HttpError, match="too large"):
            store.put("a", PAGE * 3, "client")
        assert kept(store, "a") == "a"


def test_old_pages_are_not_served_and_then_deleted(tmp_path):
    now = 0
    with closing(PageStore(tmp_path, LIMITS, lambda: now)) as store:
        store.put("a", PAGE, "client")
        now = 3000
        store.put("b", PAGE, "client")
        now = 3601
        assert kept(store, "ab") == "b"
        store.expire()
        now = 0
        assert kept(store, "ab") == "b"


def test_another_format_version_is_refused(tmp_path):
    PageStore(tmp_path, LIMITS).close()
    with closing(sqlite3.connect(tmp_path / "pages.sqlite")) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(StoreError, match="format version 2"):
        PageStore(tmp_path, LIMITS)
