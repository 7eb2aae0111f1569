"""Streams, deferred replies and background work."""

import pytest
import requests

from tests.server.probing import head, reply
from tests.servers import wait_until

ONE_WORKER = {"queues": {"parse": {"workers": 1}}}


def test_stream_arrives_whole_on_a_connection_that_stays_usable(server):
    sock = server.ask("/stream?count=50&size=100000")
    assert reply(sock).body == b"x" * 5_000_000
    sock.sendall(head("/stream?count=5", method="HEAD"))
    assert reply(sock, "HEAD").status == 200
    sock.sendall(head("/v1/echo?say=next"))
    assert reply(sock).body == b"next"


def test_a_failed_stream_does_not_look_complete(server):
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        server.get("/stream?count=2&fail")


def test_a_slow_reader_holds_neither_memory_nor_a_worker(start):
    server = start(ONE_WORKER)
    slow = server.ask("/stream?count=1000&size=1000000")
    wait_until(lambda: server.metric("mamba_open_bytes") > 1_000_000)
    for _ in range(50):
        assert server.get("/v1/echo").status_code == 200
    assert server.state["counts"]["reads"] < 25
    slow.close()
    server.wait_for_open_requests(0)
    wait_until(lambda: server.state["counts"].get("closes") == 1)


def test_a_stream_with_nothing_to_send_waits_to_be_woken(start):
    server = start(ONE_WORKER)
    reader, leaver = server.ask("/stream?count=1&wait"), server.ask("/stream?count=1&wait")
    server.wait_for_event("waiting", times=2)
    assert server.get("/v1/echo").status_code == 200
    leaver.close()
    wait_until(lambda: server.state["counts"] == {"reads": 4, "closes": 1})
    server.get("/open/a")
    assert reply(reader).body == b"x"
    assert server.state["counts"] == {"reads": 5, "closes": 2}


def test_deferred_replies(start):
    server = start(ONE_WORKER)
    resolved, failed, leaver = (server.ask(f"/later{query}") for query in ("", "?fail", ""))
    server.wait_for_event("deferred", times=3)
    leaver.close()
    server.wait_for_event("abandoned")
    server.get("/open/a")
    assert (reply(resolved).body, reply(failed).status) == (b"at last", 502)
    server.wait_for_open_requests(0)


def test_nothing_waits_for_ever(start):
    server = start({"timeouts": {"request": 2, "stream": 0.2}})
    forgotten = server.ask("/later")
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        server.get("/stream?count=0&wait")
    assert reply(forgotten).status == 504
    server.wait_for_event("abandoned")
    server.wait_for_open_requests(0)


def test_background_work_runs_after_its_timer(start):
    server = start()
    server.get("/background?delay=0.05")
    server.get("/background?delay=3600")
    server.wait_for_log("background work ended")
    assert server.state["events"] == ["began"]
