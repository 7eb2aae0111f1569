"""An index that is written to while in use."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from mamba.dictionary import live
from mamba.errors import UnavailableError
from mamba.live import starter
from mamba.tagger import DamagedIndexError, Index
from tests.jobs.setups import wait_for_job
from tests.servers import ServerProcess, wait_until
from tests.tagger.building import build

TEXT = "TP53 and asthma. " * 50


def index_of(path, prefix):
    return build(path, [("TP53", f"{prefix}:1", "GENE"), ("asthma", f"{prefix}:2", "DISEASE")])


def write_in_place(path, data):
    with path.open("r+b") as file:
        file.write(data)


def copy_keeping_the_time(path, data):
    status = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture
def other(tmp_path):
    return index_of(tmp_path / "other.mdx", "B").index.path.read_bytes()


@pytest.mark.parametrize(
    "change", [lambda path, _: path.write_bytes(b""), write_in_place, copy_keeping_the_time]
)
@pytest.mark.parametrize(
    "read",
    [
        lambda tagger, _: tagger.tag(TEXT),
        lambda tagger, _: tagger.lookup("TP53"),
        lambda tagger, _: list(tagger.index.names()),
        lambda _, matches: list(matches),
        lambda _, matches: matches.to_json(),
        lambda _, matches: matches.to_plain_tsv("1"),
        lambda _, matches: matches.characters(),
        lambda _, matches: matches.entities(0),
    ],
)
def test_the_library_raises_a_clear_error(tmp_path, other, change, read):
    tagger = index_of(tmp_path / "x.mdx", "A")
    matches = tagger.tag(TEXT)
    time.sleep(0.02)  # A tick of the file system's clock.
    change(tagger.index.path, other)
    with pytest.raises(UnavailableError, match=r"x\.mdx was written to while in use"):
        read(tagger, matches)


def test_renaming_and_deleting_do_no_harm(tmp_path):
    tagger = index_of(tmp_path / "x.mdx", "A")
    time.sleep(0.02)
    tagger.index.path.rename(tmp_path / "y.mdx").unlink()
    assert tagger.tag("TP53")[0].ids == ("A:1",)


def test_a_bus_error_elsewhere_is_not_swallowed(tmp_path):
    script = (
        "import mmap, sys; from mamba.tagger import Index; index = Index(sys.argv[1]);"
        "file = open(sys.argv[2], 'w+b'); file.truncate(9); mapped = mmap.mmap(file.fileno(), 0);"
        "file.truncate(0); mapped[0]"
    )
    arguments = [index_of(tmp_path / "x.mdx", "A").index.path, tmp_path / "plain"]
    ended = subprocess.run([sys.executable, "-c", script, *arguments], check=False, timeout=30)
    assert ended.returncode == -signal.SIGBUS


def test_a_damaged_starter_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MAMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(starter, "_compile", lambda path: index_of(path, "A"))
    monkeypatch.setattr(live, "_RECOVERY_POLL_SECONDS", 0.01)
    dictionary = live.LiveDictionary(None, tmp_path / "state")
    try:
        dictionary.edit(live.Change("block", "asthma"))
        path = dictionary.tagger.index.path
        write_in_place(path, path.read_bytes().replace(b"A:1", b"Z:1"))
        assert not dictionary.is_whole
        wait_until(lambda: dictionary.is_whole)
        assert [match.ids for match in dictionary.tagger.tag("TP53 asthma")] == [("A:1",)]
    finally:
        dictionary.close()


def test_damage_done_while_no_server_ran_is_found_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setenv("MAMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(starter, "_compile", lambda path: index_of(path, "A"))
    path = starter.starter_index()
    live.LiveDictionary(path, tmp_path).close()
    with monkeypatch.context() as patch:
        patch.setattr(Index, "verify", lambda _: pytest.fail("an unchanged index was read again"))
        live.LiveDictionary(path, tmp_path).close()
    time.sleep(0.02)
    copy_keeping_the_time(path, path.read_bytes().replace(b"A:1", b"Z:1"))
    with pytest.raises(DamagedIndexError, match="entities section fails its checksum"):
        live.LiveDictionary(path, tmp_path)
    with closing(live.LiveDictionary(None, tmp_path)) as dictionary:
        assert dictionary.tagger.tag("TP53")[0].ids == ("A:1",)


def test_a_streamed_reply_names_the_cause_for_each_document_left(tmp_path):
    path = index_of(tmp_path / "x.mdx", "A").index.path
    with ServerProcess(tmp_path, dictionary=path) as server:
        # The reply is too large for the sockets' buffers, so it waits for us.
        asked = {"documents": [{"text": TEXT}] * 5000}
        reply = server.post("/v1/annotate", json=asked, stream=True)
        path.write_bytes(b"")
        documents = reply.json()["documents"]
    assert len(documents) == 5000 and "was written to" in documents[-1]["error"]
    assert all(len(each["annotations"]) == 100 or each["error"] for each in documents)


def ids_in(annotations):
    return tuple(each["ids"][0] for each in annotations)


def test_a_server_under_load_is_right_or_unready_and_recovers(tmp_path, other):
    path = index_of(tmp_path / "x.mdx", "A").index.path
    first, answers = path.read_bytes(), {("A:1", "A:2") * 50, ("B:1", "B:2") * 50}
    done = Event()

    def ask():
        seen = set()
        while not done.is_set():
            reply = server.post("/v1/annotate", json={"text": TEXT})
            seen.add(ids_in(reply.json()["annotations"]) if reply.ok else reply.status_code)
        return seen

    def status():
        return server.get("/readyz").status_code

    with ServerProcess(tmp_path, dictionary=path) as server, ThreadPoolExecutor(3) as pool:
        clients = [pool.submit(ask) for _ in range(3)]
        try:
            documents = [{"id": str(number), "text": TEXT} for number in range(3000)]
            job = server.post("/v1/jobs", json={"documents": documents}).headers["Location"]
            with path.open("wb", buffering=0) as slow_copy:
                slow_copy.write(other[: len(other) // 2])
                time.sleep(1.2)
                assert status() == server.get("/v1/lookup?name=TP53").status_code == 503
                refused = server.post("/v1/jobs", json={"documents": documents[:1]})
                assert refused.status_code == 503 and "was written to" in refused.text
                slow_copy.write(other[len(other) // 2 :])
            wait_until(lambda: status() == 200)
            time.sleep(0.2)
            write_in_place(path, first[: len(first) // 2])
            assert status() == 503
            write_in_place(path, first)
            wait_until(lambda: status() == 200)
        finally:
            done.set()
        assert set().union(*(client.result() for client in clients)) == {503, *answers}
        wait_for_job(server, job, state="done", failed=0)
        results = server.get(f"{job}/results").json()["documents"]
        assert {ids_in(each["annotations"]) for each in results} in [{each} for each in answers]
