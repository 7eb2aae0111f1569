"""Editing and reloading the dictionary of a running server."""

import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.servers import ServerProcess, wait_until
from tests.tagger.building import build

ADMIN = {"Authorization": "Bearer secret"}
EDITS = "/v1/dictionary/edits"
TERMS = [("TP53", "X:1", "GENE"), ("WAS", "X:2", "GENE"), ("cystic fibrosis", "X:3", "DISEASE")]


def server_of(folder, index, **options):
    return ServerProcess(folder, {"admin_token": "secret"}, dictionary=index, **options)


@pytest.fixture
def index(tmp_path):
    return build(tmp_path / "x.mdx", TERMS).index.path


@pytest.fixture
def server(tmp_path, index):
    with server_of(tmp_path, index) as server:
        yield server


def edit(server, action, name, **fields):
    reply = server.post(EDITS, json={"action": action, "name": name, **fields}, headers=ADMIN)
    assert reply.status_code == 201, reply.text
    return reply.json()


def found(server, text, document_id="0"):
    reply = server.post("/v1/annotate", json={"documents": [{"id": document_id, "text": text}]})
    return [(each["text"], *each["ids"]) for each in reply.json()["documents"][0]["annotations"]]


def test_names_are_added_blocked_and_allowed_and_each_edit_can_be_undone(server):
    text = "p53 and TP53 Was in zorb fevers (ZF)"
    edits = [
        edit(server, "add", "p53", entity_id="X:1"),
        edit(server, "add", "zorb fever", entity_id="MY:1", type="disease"),
        edit(server, "block", "TP53"),
        edit(server, "allow", "Was"),
        edit(server, "allow", "TP53", document_id="7"),
    ]
    added = [("Was", "X:2"), ("zorb fevers", "MY:1"), ("ZF", "MY:1")]
    assert found(server, text) == [("p53", "X:1"), *added]
    assert found(server, text, "7") == [("p53", "X:1"), ("TP53", "X:1"), *added]
    assert server.get("/v1/lookup?name=p53").json()["entities"][0]["name"] == "TP53"
    assert server.get(EDITS, headers=ADMIN).json() == {"edits": edits}

    for each in edits:
        assert server.delete(f"{EDITS}/{each['id']}", headers=ADMIN).status_code == 204
    assert found(server, text) == [("TP53", "X:1")]
    for gone in (edits[0]["id"], "x", 10**30):
        assert server.delete(f"{EDITS}/{gone}", headers=ADMIN).status_code == 404


def test_the_later_edit_holds_and_one_without_effect_says_so(server):
    edit(server, "block", "p53")
    assert "allow it too" in edit(server, "add", "p53", entity_id="X:1")["warning"]
    assert "warning" not in edit(server, "allow", "p53")
    assert "add it too" in edit(server, "allow", "zorb")["warning"]
    assert found(server, "p53") == [("p53", "X:1")]


def test_unusable_edits_are_refused_by_cause_and_all_need_the_token(server):
    for body, cause in [
        ({"action": "add", "name": "p53"}, "give the id"),
        ({"action": "add", "name": "p53", "entity_id": "MY:1"}, "give its type"),
        ({"action": "add", "name": "p53", "entity_id": "MY:1", "type": "GEEN"}, "unknown type"),
        ({"action": "block", "name": "--"}, "no letter or digit"),
        ({"action": "block", "name": "x" * 1001}, "at most 1,000"),
        ({"action": "allow", "name": "p53", "type": "GENE"}, "give no entity"),
        ({"action": "ban", "name": "p53"}, "action"),
    ]:
        reply = server.post(EDITS, json=body, headers=ADMIN)
        assert reply.status_code == 400 and cause in reply.json()["detail"]
    routes = [
        ("GET", EDITS),
        ("POST", EDITS),
        ("DELETE", f"{EDITS}/1"),
        ("POST", "/v1/dictionary/reload"),
    ]
    for method, path in routes:
        assert (
            server.request(method, path, headers={"Authorization": "Bearer x"}).status_code == 401
        )
    assert server.get(EDITS, headers=ADMIN).json() == {"edits": []}


def test_edits_survive_a_kill_and_a_reload(server, index):
    edit(server, "add", "p53", entity_id="X:1")
    server.restart(kill=True)
    assert found(server, "p53, gout") == [("p53", "X:1")]
    build(index, [("gout", "X:9", "DISEASE"), *TERMS])
    server.signal(signal.SIGHUP)
    wait_until(lambda: found(server, "p53, gout") == [("p53", "X:1"), ("gout", "X:9")])


def test_a_damaged_or_missing_index_leaves_the_old_one_serving(server, index):
    data = bytearray(index.read_bytes())
    data[data.index(b"X:1")] ^= 1
    index.unlink()
    for cause in ("No such file", "fails its checksum"):
        reply = server.post("/v1/dictionary/reload", headers=ADMIN)
        assert reply.status_code == 409 and cause in reply.json()["detail"]
        assert found(server, "TP53") == [("TP53", "X:1")]
        index.write_bytes(data)


def test_no_request_fails_or_sees_half_a_change(server, index):
    edit(server, "add", "p53", entity_id="X:1")
    seen, done = [], threading.Event()

    def ask():
        while not done.is_set():
            seen.append(None)
            seen[-1] = tuple(found(server, "p53, gout, gout"))

    asking = threading.Thread(target=ask)
    asking.start()
    try:
        for terms in [[("gout", "X:9", "DISEASE"), *TERMS], TERMS] * 4:
            build(index, terms)
            assert server.post("/v1/dictionary/reload", headers=ADMIN).status_code == 200
            edit(server, "block", "other")
            asked = len(seen)
            wait_until(lambda asked=asked: len(seen) > asked + 1, "another answer")
    finally:
        done.set()
        asking.join()
    assert set(seen) == {(("p53", "X:1"),), (("p53", "X:1"), ("gout", "X:9"), ("gout", "X:9"))}


def test_servers_that_share_a_state_folder_share_edits(tmp_path, server, index):
    with server_of(tmp_path / "other", index, state_dir=server.state_dir) as other:
        edit(server, "block", "TP53")
        wait_until(lambda: found(other, "TP53") == [])
        fingerprints = {
            each.get("/v1/dictionary").json()["fingerprint"] for each in (server, other)
        }
        assert len(fingerprints) == 1


def test_edits_of_a_later_format_are_refused(server):
    server.stop()
    with closing(sqlite3.connect(server.state_dir / "edits.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "format version 99" in server.failure()
