"""A server with only the probe plugin, and a client that speaks over plain sockets."""

import http.client
import socket
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from tests.servers import PATIENCE, ServerProcess, wait_until

WITHOUT_BUILT_INS = {"disabled_plugins": sorted(entry_points(group="mamba.plugins").names)}


class ProbeServer(ServerProcess):
    def __init__(self, folder, config=None, **options):
        plugins = {"plugin_folders": [Path(__file__).parent / "plugins"], **WITHOUT_BUILT_INS}
        super().__init__(folder, plugins | (config or {}), **options)
        self.sockets = []

    def __exit__(self, *_):
        self.kill()
        for sock in self.sockets:
            sock.close()

    def send(self, data, source="127.0.0.1"):
        sock = socket.socket()
        self.sockets.append(sock)
        sock.settimeout(PATIENCE)
        try:
            sock.bind((source, 0))
        except OSError:
            pytest.skip("this system has only one loopback address")
        sock.connect((self.host, self.port))
        sock.sendall(data)
        return sock

    def ask(self, target, source="127.0.0.1"):
        """Send a GET without waiting for its reply."""
        return self.send(head(target), source)

    @property
    def state(self):
        return self.get("/state").json()

    def wait_for_event(self, event, times=1):
        wait_until(lambda: self.state["events"].count(event) >= times, event)

    def wait_for_open_requests(self, count):
        wait_until(lambda: self.state["status"]["open_requests"] == count, f"{count} requests")


def head(target, *headers, method="GET"):
    lines = [f"{method} {target} HTTP/1.1", "Host: localhost", *headers, "", ""]
    return "\r\n".join(lines).encode("latin-1")


def reply(sock, method="GET"):
    """The next reply, with its content in `.body`. No further reply may be under way."""
    response = http.client.HTTPResponse(sock, method=method)
    response.begin()
    response.body = response.read()
    return response


def read_to_end(sock):
    with sock.makefile("rb") as stream:
        return stream.read()
