"""HTTP over real sockets."""

import json
import random
import re
import socket
import struct
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import pytest

from tests.server.probing import head, read_to_end, reply
from tests.servers import wait_until


def post(*headers):
    return head("/v1/echo", *headers, method="POST")


def test_keep_alive(server):
    sock = server.send(b"")
    for word in ("one", "two"):
        sock.sendall(head(f"/v1/echo?say={word}"))
        assert reply(sock).body == word.encode()


def test_request_sent_a_byte_at_a_time(server):
    sock = server.send(b"")
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    for byte in post("Transfer-Encoding: chunked") + b"2\r\nab\r\n1\r\nc\r\n0\r\n\r\n":
        sock.sendall(bytes([byte]))
    assert reply(sock).body == b"abc"


def test_pipelined_requests_are_answered_in_order(server):
    requests = b"".join(head(f"/v1/echo?say=[{n}]") for n in range(600))
    received = read_to_end(server.send(requests + head("/nowhere", "Connection: close")))
    assert re.findall(rb"\[(\d+)\]", received) == [b"%d" % n for n in range(600)]


def test_large_body_both_ways(server):
    body = random.Random(0).randbytes(5 << 20)
    assert server.post("/v1/echo", data=body).content == body
    assert server.post("/v1/echo", data=iter([body, body])).content == body * 2


def test_request_line_of_64_kib(server):
    assert len(reply(server.ask("/v1/echo?say=" + "a" * 65_000)).body) == 65_000
    assert reply(server.ask("/v1/echo?say=" + "a" * 66_000)).status == 414


def test_raw_utf8_in_the_query_as_curl_sends_it(server):
    sock = server.send("GET /v1/echo?say=TNF-α HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    assert reply(sock).body.decode() == "TNF-α"


def test_100_continue(server):
    sock = server.send(post("Content-Length: 2", "Expect: 100-continue"))
    assert sock.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    sock.sendall(b"ok")
    assert reply(sock).body == b"ok"


def test_no_100_continue_for_a_body_that_is_too_large(server):
    sock = server.send(post("Content-Length: 999999999", "Expect: 100-continue"))
    assert read_to_end(sock).startswith(b"HTTP/1.1 413 ")


def test_client_that_sends_too_much_still_gets_its_413(server):
    response = server.post("/v1/echo", data=bytes(17 << 20))
    assert response.status_code == 413
    assert "limits.body_bytes" in response.json()["detail"]


def test_head_has_the_length_but_no_body(server):
    received = read_to_end(
        server.send(head("/v1/echo?say=abc", "Connection: close", method="HEAD"))
    )
    assert b"Content-Length: 3\r\n" in received
    assert received.endswith(b"\r\n\r\n")


def test_upgrade_offer_is_served_as_plain_http(server):
    sock = server.send(post("Connection: Upgrade", "Upgrade: h2c", "Content-Length: 2") + b"h2")
    assert reply(sock).body == b"h2"
    sock.sendall(head("/v1/echo?say=again"))
    assert reply(sock).body == b"again"


def test_http_1_0_closes_unless_asked(server):
    sock = server.send(b"GET /v1/echo HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n")
    assert reply(sock).getheader("Connection") == "keep-alive"
    sock.sendall(b"GET /stream?count=3 HTTP/1.0\r\n\r\n")
    assert read_to_end(sock).endswith(b"\r\n\r\nxxx")


def test_bytes_after_a_framing_error_are_dropped(server):
    sock = server.send(post("Transfer-Encoding: chunked") + b"zz\r\n" + head("/v1/echo"))
    assert re.findall(rb"HTTP/1.1 (\d+)", read_to_end(sock)) == [b"400"]


def test_body_of_a_refused_request_is_not_taken_for_a_request(server):
    hidden = head("/v1/echo?say=hidden")
    sock = server.send(head("/nowhere", f"Content-Length: {len(hidden)}", method="POST"))
    assert reply(sock).status == 404
    sock.sendall(hidden + head("/v1/echo?say=next"))
    assert reply(sock).body == b"next"


def test_truncated_request_gets_400(server):
    sock = server.send(post("Content-Length: 10") + b"abc")
    sock.shutdown(socket.SHUT_WR)
    assert reply(sock).status == 400


def test_client_that_has_only_finished_sending_is_answered(start):
    server = start()
    sock = server.ask("/work?gate=a")
    sock.shutdown(socket.SHUT_WR)
    assert sock.recv(1, socket.MSG_PEEK) == b"H"
    server.get("/open/a")
    assert reply(sock).body == b"done"
    assert read_to_end(sock) == b""


def test_date_is_utc_and_there_is_no_cookie(start):
    headers = start(env={"TZ": "XXX-11"}).get("/v1/echo").headers
    assert abs(parsedate_to_datetime(headers["Date"]).timestamp() - time.time()) < 600
    assert "Set-Cookie" not in headers


def test_ipv6_clients_are_grouped_by_network(start):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this system has no IPv6")
    who = start({"host": "::1"}).get("/who/me").json()
    assert (who["client"], who["public"]) == ("::/64", False)


def test_routes(server):
    assert server.get("/who/a%20b").json()["name"] == "a b"
    assert server.get("/REST/LEGACY/x").text == "legacy"
    assert server.get("/any/file.txt").text == "/any/file.txt"
    assert server.get("/who/legacy").json()["name"] == "legacy"


def test_unknown_path_and_method(server):
    missing = server.get("/who/a/b")
    assert missing.headers["Content-Type"] == "application/problem+json"
    assert (missing.status_code, missing.json()["title"]) == (404, "Not Found")
    wrong, options = server.delete("/v1/echo"), server.request("OPTIONS", "/v1/echo")
    assert (wrong.status_code, options.status_code) == (405, 204)
    assert wrong.headers["Allow"] == options.headers["Allow"] == "GET, POST, HEAD, OPTIONS"


def test_a_route_renders_the_servers_refusals_its_own_way(server):
    refused = reply(server.send(head("/legacy", "Content-Length: 999999999", method="POST")))
    assert (refused.status, refused.getheader("Access-Control-Allow-Origin")) == (413, "*")
    assert refused.body.startswith(b"<h1>")


def test_input_error_is_400(server):
    response = server.get("/fail/input")
    assert (response.status_code, response.json()["detail"]) == (400, r"bad <input> \ud800")


@pytest.mark.parametrize("how", ["raise", "nothing", "queue", "header", "type"])
def test_a_plugins_fault_is_500_without_its_text(server, how):
    received = read_to_end(server.send(head(f"/fail/{how}", "Connection: close")))
    assert received.startswith(b"HTTP/1.1 500 ")
    assert b"top secret" not in received
    request_id = json.loads(received.partition(b"\r\n\r\n")[2])["detail"].split()[-1]
    assert f"request {request_id} failed\nTraceback" in server.log


def test_full_disk_is_503(server):
    response = server.get("/fail/disk")
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")


def test_fuzzed_connections_leave_nothing_behind(start):
    server, chance = start(), random.Random(1)
    seeds = [
        head("/who/a?admin", "Authorization: Bearer x", "X-Forwarded-For: ::1", "Origin: a"),
        head("/stream") * 2,
        post("Content-Length: 3", "Expect: 100-continue") + b"abc",
        post("Transfer-Encoding: chunked") + b"1;a\r\nb\r\n0\r\nA: b\r\n\r\n",
    ]
    for _ in range(1500):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randrange(3)):
            place = chance.randrange(len(data))
            data[place : place + chance.randrange(3)] = chance.randbytes(chance.randrange(3))
        with server.connect() as sock, suppress(ConnectionError):
            sock.sendall(data[: chance.choice([len(data), chance.randrange(len(data))])])
            if chance.random() < 0.3:
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            elif chance.random() < 0.7:
                sock.shutdown(socket.SHUT_WR)
                assert b"HTTP/1.1 500" not in read_to_end(sock)
    wait_until(lambda: server.state["status"]["connections"] == 1)
    server.wait_for_open_requests(0)
    assert server.metric("mamba_open_bytes") == 0
    assert "Traceback" not in server.log
