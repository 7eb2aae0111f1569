"""Limits, fairness, and clients that are slow or gone."""

import resource
import select
import time

import pytest

from tests.server.probing import head, read_to_end, reply
from tests.servers import wait_until

ONE_WORKER = {"queues": {"tag": {"workers": 1}}}
OTHER, THIRD = "127.0.0.2", "127.0.0.3"


def upload(length, *headers):
    return head("/v1/echo", f"Content-Length: {length}", *headers, method="POST")


def assert_refused(response, status, setting):
    assert (response.status, response.getheader("Retry-After")) == (status, "1")
    assert setting.encode() in response.body


def test_open_requests_are_limited_and_health_checks_are_not(start):
    server = start({"limits": {"client_requests": 2, "requests": 3}})
    held = [server.ask("/work?gate=a") for _ in range(2)]
    server.wait_for_open_requests(2)
    assert_refused(reply(server.ask("/v1/echo")), 429, "limits.client_requests")
    assert_refused(reply(server.ask("/work")), 429, "limits.client_requests")
    assert reply(server.ask("/v1/echo", OTHER)).status == 200
    assert not server.state["overloaded"]

    held.append(server.ask("/work?gate=a", OTHER))
    server.wait_for_open_requests(3)
    assert_refused(reply(server.ask("/v1/echo", THIRD)), 503, "limits.requests")
    assert server.post("/state", data="small").json()["overloaded"]
    assert server.metric('mamba_refusals_total{status="429"}') == 2

    server.get("/open/a")
    assert [reply(sock).status for sock in held] == [200] * 3
    assert server.get("/v1/echo").status_code == 200


def test_bytes_are_limited_whether_declared_or_chunked(start):
    server = start({"limits": {"body_bytes": 50_000, "client_bytes": 60_000, "bytes": 100_000}})
    server.send(upload(40_000))
    server.wait_for_open_requests(1)
    assert_refused(reply(server.send(upload(40_000))), 429, "limits.client_bytes")
    chunked = head("/v1/echo", "Transfer-Encoding: chunked", method="POST")
    assert reply(server.send(chunked + b"9c40\r\n" + bytes(30_000))).status == 429
    assert reply(server.send(b"GET /" + b"a" * 30_000)).status == 429
    server.send(upload(40_000), OTHER)
    server.wait_for_open_requests(2)
    assert_refused(reply(server.send(upload(40_000), THIRD)), 503, "limits.bytes")


def test_silent_connections_count(start):
    server = start({"limits": {"client_connections": 2, "connections": 3}})
    first = server.send(b"")
    server.send(b"")
    assert_refused(reply(server.ask("/state")), 429, "limits.client_connections")
    server.send(b"", OTHER)
    assert_refused(reply(server.ask("/state", THIRD)), 503, "limits.connections")
    first.close()
    wait_until(lambda: reply(server.ask("/state")).status == 200)


def test_more_sockets_than_select_can_watch(start):
    server = start(prefix=["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh"])
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    idle = [server.send(b"", source) for source in (OTHER, THIRD) for _ in range(600)]
    idle[-1].sendall(head("/v1/echo?say=last"))
    assert reply(idle[-1]).body == b"last"
    assert server.state["status"]["connections"] == 1201


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_running_out_of_descriptors_refuses_and_recovers(start):
    server = start()
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (30, 30))
    crowd = [server.send(b"") for _ in range(35)]
    assert_refused(reply(crowd[-1]), 503, "file descriptors")
    crowd[0].sendall(head("/state"))
    assert reply(crowd[0]).status == 200
    for sock in crowd:
        sock.close()
    wait_until(lambda: reply(server.ask("/state")).status == 200)


def test_a_job_counts_until_it_is_released(start):
    server = start({"limits": {"client_jobs": 2}})
    assert [server.post("/jobs").status_code for _ in range(3)] == [204, 204, 429]
    server.delete("/jobs")
    assert server.post("/jobs").status_code == 204


def test_full_queue_answers_at_once(start):
    server = start({"queues": {"tag": {"workers": 1, "size": 1}}})
    server.ask("/work?gate=a&tag=running")
    server.wait_for_event("running")
    server.ask("/work")
    server.wait_for_open_requests(2)
    assert_refused(reply(server.ask("/work")), 503, "queues.tag.size")
    assert server.state["overloaded"]
    assert server.metric('mamba_queue_depth{priority="interactive",queue="tag"}') == 1


def test_small_requests_go_first_and_clients_take_turns(start):
    server = start(ONE_WORKER)
    server.ask("/work?gate=a&tag=first")
    server.wait_for_event("first")
    waiting = [("bulk&priority=BULK", OTHER), ("a1", OTHER), ("a2", OTHER), ("b1", THIRD)]
    for count, (tag, source) in enumerate(waiting, 2):
        server.ask(f"/work?tag={tag}", source)
        server.wait_for_open_requests(count)
    server.get("/open/a")
    server.wait_for_open_requests(0)
    assert server.state["events"] == ["first", "a1", "b1", "a2", "bulk"]


def test_a_stalled_host_gets_eight_downloads_and_blocks_no_other(start):
    server = start()
    for _ in range(40):
        server.ask("/work?queue=download&priority=BULK&lane=stalled&gate=a&tag=stalled")
    server.wait_for_open_requests(40)
    server.wait_for_event("stalled", times=8)
    assert server.get("/work?queue=download&priority=BULK&lane=other").text == "done"
    assert server.state["events"].count("stalled") == 8


def test_work_whose_client_has_left_is_dropped(start):
    server = start(ONE_WORKER)
    server.ask("/work?gate=a&tag=first")
    server.wait_for_event("first")
    leaver = server.ask("/work?tag=unwanted")
    server.wait_for_open_requests(2)
    leaver.close()
    server.wait_for_log('"status":499')
    assert server.state["status"]["open_requests"] == 2  # It still fills a place in the queue.
    server.get("/open/a")
    server.wait_for_open_requests(0)
    assert server.state["events"] == ["first"]


def test_a_dead_worker_is_replaced(start):
    server = start({"queues": {"parse": {"workers": 1}}})
    assert [server.get("/fail/exit").status_code for _ in range(2)] == [500, 500]
    assert server.get("/v1/echo").status_code == 200
    assert server.metric('mamba_worker_restarts_total{queue="parse"}') == 2


def test_idle_slow_and_stuck_requests_time_out(start):
    server = start({"timeouts": {"idle": 2, "header": 0.3, "transfer": 0.3, "request": 0.3}})
    idle, stuck = server.send(b""), server.ask("/work?gate=a")
    for opening in (b"GET / HTTP/1.1\r\nA: ", upload(100_000)):
        sock = server.send(opening)
        while not select.select([sock], [], [], 0.02)[0]:
            sock.sendall(b"a")  # A trickle does not keep it alive.
        assert reply(sock).status == 408
    assert reply(stuck).status == 504
    assert read_to_end(idle) == b""


def test_an_unread_reply_counts_against_its_client(start):
    server = start({"limits": {"client_bytes": 16 << 20}})
    slow = server.ask("/big")
    wait_until(lambda: server.metric("mamba_open_bytes") >= 32 << 20)
    assert reply(server.ask("/big")).status == 429
    assert reply(server.ask("/v1/echo", OTHER)).status == 200
    assert len(reply(slow).body) == 32 << 20
    assert server.get("/v1/echo").status_code == 200


def test_one_clients_unread_replies_do_not_shut_out_the_others(start):
    server = start({"limits": {"client_bytes": 16 << 20, "bytes": 24 << 20}})
    slow = server.ask("/big")
    wait_until(lambda: server.metric("mamba_open_bytes") >= 32 << 20)
    assert reply(server.ask("/v1/echo", OTHER)).status == 200
    reply(slow)
    server.send(upload(15 << 20))
    wait_until(lambda: 15 << 20 <= server.metric("mamba_open_bytes") < 16 << 20)
    assert_refused(reply(server.send(upload(15 << 20), OTHER)), 503, "limits.bytes")


def test_a_slow_but_steady_reader_is_not_cut_off(start):
    server = start({"timeouts": {"transfer": 1.5}})
    slow, received = server.send(head("/big", "Connection: close")), 0
    for _ in range(60):
        received += len(slow.recv(16_384))
        time.sleep(0.05)
    assert received + len(read_to_end(slow)) > 32 << 20


def test_a_client_that_does_not_read_is_cut_off(start):
    server = start({"timeouts": {"transfer": 0.2}})
    slow = server.ask("/big")
    server.wait_for_log('"route":"/big"')
    assert server.metric("mamba_open_bytes") == 0
    assert len(read_to_end(slow)) < 32 << 20
