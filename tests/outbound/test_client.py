import gzip
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from mamba.outbound import (
    AddressPolicy,
    HttpClient,
    RefusedError,
    StreamedBody,
    TooLargeError,
    TransferError,
)
from tests.jobs.mocks import Answer, Mock, serve_over_https
from tests.servers import wait_until


@pytest.fixture
def mock():
    with Mock(lambda call: Answer(b"hello")) as mock:
        yield mock


def client_for(*mocks, **limits):
    return HttpClient(AddressPolicy([mock.host for mock in mocks]), **limits)


def test_get_and_post(mock):
    client = client_for(mock)
    assert client.fetch(mock.url).body == b"hello"
    client.fetch(mock.url, StreamedBody(4, lambda: [b"ab", b"cd"]), {"Content-Type": "a/b"})
    assert [(call.method, call.body) for call in mock.calls] == [("GET", b""), ("POST", b"abcd")]
    assert mock.calls[1].headers["Content-Length"] == "4"


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:7f00:1]"]
)
def test_loopback_is_refused_however_it_is_spelt(mock, host):
    for use in (HttpClient().fetch, HttpClient().check):
        with pytest.raises(RefusedError, match="--allow-host"):
            use(f"http://{host}:{mock.server_port}/")
    assert not mock.calls


def test_the_address_that_was_checked_is_the_one_connected_to(mock, monkeypatch):
    real, looked_up = socket.getaddrinfo, []

    def resolve(host, *arguments, **options):
        looked_up.append(host)
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    assert client_for(mock).fetch(f"http://docs.test:{mock.server_port}/").body == b"hello"
    assert looked_up.count("docs.test") == 1
    assert mock.calls[0].headers["Host"] == f"docs.test:{mock.server_port}"


def test_a_redirect_is_checked_too_and_keeps_the_body(mock):
    with Mock(lambda call: Answer(status=301, headers={"Location": f"{mock.url}/new"})) as moved:
        with pytest.raises(RefusedError, match=mock.host):
            client_for(moved).fetch(moved.url)
        assert not mock.calls
        reply = client_for(moved, mock).fetch(moved.url, StreamedBody(2, lambda: [b"ab"]))
    assert (reply.url, mock.calls[0].body) == (f"{mock.url}/new", b"ab")


def test_redirects_end(mock):
    mock.answer = lambda call: Answer(status=302, headers={"Location": "/again"})
    with pytest.raises(TransferError, match="redirected more than"):
        client_for(mock).fetch(mock.url)


def test_proxies_and_netrc_are_not_used(mock, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password mine")
    with Mock() as proxy:
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        client_for(mock, proxy).fetch(mock.url)
    assert not proxy.calls
    assert "Authorization" not in mock.calls[0].headers


@pytest.mark.parametrize(
    "answer",
    [
        Answer(b"x" * 1001),
        Answer([b"x" * 600] * 2),
        Answer(gzip.compress(b"x" * 100_000), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "undeclared", "compressed"],
)
def test_the_size_limit(mock, answer):
    mock.script.append(answer)
    with pytest.raises(TooLargeError, match=r"outbound\.max_bytes"):
        client_for(mock, max_bytes=1000).fetch(mock.url)


@pytest.mark.parametrize("head", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_one_deadline_ends_a_trickle_of_headers_or_body(head):
    def trickle():
        with listener.accept()[0] as peer, suppress(OSError):
            peer.sendall(head)
            while True:
                peer.sendall(b"x")
                time.sleep(0.01)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, daemon=True).start()
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(TransferError, match=r"within 0\.3 s \(outbound\.timeout\)"):
            HttpClient(AddressPolicy([host]), timeout=0.3).fetch(f"http://{host}/")


def test_a_deadline_holds_beside_a_later_one(mock):
    mock.gate.clear()
    patient = client_for(mock, timeout=1000)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(patient.fetch, mock.url)
        wait_until(lambda: mock.calls)
        with pytest.raises(TransferError, match=r"within 0\.05 s"):
            client_for(mock, timeout=0.05).fetch(mock.url)
        mock.gate.set()
        assert waiting.result().body == b"hello"


def test_a_transfer_needs_no_new_thread(mock, monkeypatch):
    def start_unless_ours(thread):
        if threading.current_thread() is ours:
            raise RuntimeError("can't start new thread")
        start(thread)

    client, ours, start = client_for(mock), threading.current_thread(), threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", start_unless_ours)
    assert client.fetch(f"http://localhost:{mock.server_port}/").body == b"hello"


def test_a_short_reply_is_an_error_that_quotes_no_key(mock):
    mock.script.append(Answer([b"half"], headers={"Content-Length": "8"}))
    with pytest.raises(TransferError, match=mock.host) as raised:
        client_for(mock).fetch(f"{mock.url}/?apikey=hush")
    assert "hush" not in str(raised.value)


def test_interrupt_ends_a_transfer(mock):
    mock.gate.clear()
    client = client_for(mock, timeout=1000)
    with ThreadPoolExecutor() as pool:
        fetching = pool.submit(client.fetch, mock.url)
        wait_until(lambda: mock.calls)
        client.interrupt()
        assert isinstance(fetching.exception(), TransferError)


def test_https_checks_the_certificate_against_the_name(mock, tmp_path, monkeypatch):
    certificate = serve_over_https(mock, tmp_path)
    client, port = client_for(mock), mock.server_port
    with pytest.raises(TransferError, match="certificate verify failed"):
        client.fetch(f"https://localhost:{port}/")
    monkeypatch.setattr("requests.adapters.DEFAULT_CA_BUNDLE_PATH", str(certificate))
    assert client.fetch(f"https://localhost:{port}/").body == b"hello"
    with pytest.raises(TransferError, match="mismatch"):
        client.fetch(f"https://127.0.0.1:{port}/")
