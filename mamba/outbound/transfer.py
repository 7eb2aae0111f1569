"""The sockets of one transfer: opened only to checked addresses, and cut at its deadline."""

import socket
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from mamba.outbound.errors import RefusedError
from mamba.outbound.policy import AddressPolicy


class Transfer:
    """Its sockets have no time-out. Someone must call `cut` at the `deadline`."""

    def __init__(self, policy: AddressPolicy, trusted: bool, seconds: float) -> None:
        self._policy = policy
        self._trusted = trusted
        self.deadline = time.monotonic() + seconds
        self._sockets: list[socket.socket] = []
        self._lock = threading.Lock()

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def cut(self) -> None:
        """End the transfer now, from any thread."""
        with self._lock:
            self.deadline = 0
            for watched in self._sockets:
                with suppress(OSError):
                    watched.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with self._lock:
            while self._sockets:
                self._sockets.pop().close()

    def adapter(self) -> HTTPAdapter:
        """An adapter whose every connection comes from `_connect`."""
        adapter = HTTPAdapter()
        adapter.poolmanager.pool_classes_by_scheme = {
            "http": lambda *args, **kw: _HttpPool(*args, open_socket=self._connect, **kw),
            "https": lambda *args, **kw: _HttpsPool(*args, open_socket=self._connect, **kw),
        }  # type: ignore[dict-item, unused-ignore]
        return adapter

    def _connect(self, host: str, port: int) -> socket.socket:
        *others, last = checked_addresses(
            self._policy, host, port, trusted=self._trusted, seconds=self.seconds_left
        )
        for address in others:
            with suppress(OSError):
                # A dead first address, often IPv6, must leave time for the rest.
                return self._open(address, port, self.seconds_left / (len(others) + 1))
        return self._open(last, port, self.seconds_left)

    def _open(self, address: str, port: int, seconds: float) -> socket.socket:
        opened = socket.create_connection((address, port), max(seconds, 0.001))
        try:
            with self._lock:
                if self.seconds_left <= 0:
                    raise TimeoutError
                self._sockets.append(opened.dup())  # TLS takes the original's descriptor away.
            opened.settimeout(None)
            opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except OSError:
            opened.close()
            raise
        return opened


def checked_addresses(
    policy: AddressPolicy, host: str, port: int, *, trusted: bool, seconds: float
) -> list[str]:
    """Look `host` up once, and return those of its addresses that the policy allows."""
    policy.check_host(host, port, trusted=trusted)
    addresses = _resolve(host, seconds)
    allowed = []
    for address in addresses:
        with suppress(RefusedError):
            policy.check_address(host, port, address)
            allowed.append(address)
    if not allowed:
        policy.check_address(host, port, addresses[0])
    return allowed


def _resolve(host: str, seconds: float) -> list[str]:
    with suppress(ValueError):
        return [str(ip_address(host))]
    answer: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            answer.set_result([str(entry[4][0]) for entry in found])
        except (OSError, ValueError):
            answer.set_exception(socket.gaierror(socket.EAI_NONAME, "its name was not found"))

    try:
        threading.Thread(target=look_up, daemon=True).start()  # getaddrinfo takes no time-out.
    except RuntimeError:  # With no room for a thread, the system's own time-out must do.
        look_up()
    return answer.result(seconds)


class _HttpConnection(HTTPConnection):
    def __init__(self, *args: Any, open_socket: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._open_socket = open_socket

    def _new_conn(self) -> socket.socket:
        opened: socket.socket = self._open_socket(self.host.strip("[]"), self.port)
        return opened


class _HttpsConnection(_HttpConnection, HTTPSConnection):
    pass


class _HttpPool(HTTPConnectionPool):
    ConnectionCls = _HttpConnection


class _HttpsPool(HTTPSConnectionPool):
    ConnectionCls = _HttpsConnection
