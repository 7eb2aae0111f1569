"""The listening socket, and the set of open connections."""

import errno
import os
import socket
from collections import deque
from contextlib import suppress
from selectors import EVENT_READ

from mamba.errors import MambaError
from mamba.server import wire
from mamba.server.connection import IDLE, Connection
from mamba.server.exchange import NO_ROUTE
from mamba.server.limits import Lease
from mamba.server.response import HttpError, Response
from mamba.server.site import Site

_BACKLOG = 4096
_ACCEPTS_PER_TURN = 64
_SWEEP_SECONDS = 0.5
_PAUSE_SECONDS = 0.02
_LAST_READ_BYTES = 65536
_TURNED_AWAY_AT_ONCE = 16
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


def bind(host: str, port: int) -> socket.socket:
    """Take the port, but do not open it yet. `::` takes IPv4 as well."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, kind, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        sock = socket.socket(family, kind)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        if family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, False)
        sock.bind(address)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(host, port, error) from None
    return sock


def _cannot_listen(host: str, port: int, error: Exception) -> MambaError:
    if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
        return MambaError(f"port {port} on {host} is already in use; choose another with --port")
    return MambaError(f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}")


class Listener:
    def __init__(self, site: Site, sock: socket.socket) -> None:
        self._site = site
        self._loop = site.runtime.loop
        self._socket = sock
        self._connections: dict[Connection, Lease] = {}
        self._turned_away: deque[socket.socket] = deque()
        # Given up when descriptors run out, so that one more client can be told.
        self._spare: int | None = None
        try:
            sock.listen(_BACKLOG)
        except OSError as error:
            host, port = sock.getsockname()[:2]
            raise _cannot_listen(host, port, error) from None
        sock.setblocking(False)
        self._resume_accepting()
        self._loop.call_later(_SWEEP_SECONDS, self._sweep)

    @property
    def busy(self) -> bool:
        return any(connection.busy for connection in self._connections)

    def stop_accepting(self) -> None:
        for _ in range(_BACKLOG // _ACCEPTS_PER_TURN):
            self._accept(EVENT_READ)  # Those in the backlog believe that they are connected.
        with suppress(KeyError):
            self._loop.selector.unregister(self._socket)
        self._socket.close()

    def close_idle(self) -> None:
        for connection in [each for each in self._connections if each.phase is IDLE]:
            connection.close()

    def abort_all(self, error: HttpError) -> None:
        for connection in list(self._connections):
            connection.abort(error)
            connection.close()

    def _accept(self, events: int) -> None:
        for _ in range(_ACCEPTS_PER_TURN):
            try:
                sock, address = self._socket.accept()
            except OSError as error:
                if error.errno in _SHORTAGES:
                    self._shed()
                return
            try:
                self._open(sock, address[0])
            except OSError:
                sock.close()  # The client has gone again.

    def _open(self, sock: socket.socket, address: str) -> None:
        sock.setblocking(False)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        peer = self._site.trust.peer(address)
        ledger = self._site.runtime.ledger
        try:
            lease = ledger.open("connections", "" if peer.is_proxy else peer.client)
        except HttpError as error:
            self._turn_away(sock, error)
            return
        try:
            self._connections[Connection(self._site, sock, peer, self._forget)] = lease
        except OSError:
            lease.release()
            raise

    def _forget(self, connection: Connection) -> None:
        self._connections.pop(connection).release()

    def _turn_away(self, sock: socket.socket, error: HttpError) -> None:
        """Answer unasked. The socket is closed a little later, lest a reset overtake the reply."""
        response = Response.problem(error)
        assert isinstance(response.body, bytes)
        request_id = next(self._site.request_ids)
        head = wire.encode_head(response, error.headers, request_id, keep_alive=False)
        with suppress(OSError):
            sock.send(head + response.body)
            sock.shutdown(socket.SHUT_WR)
        self._site.runtime.metrics.count_reply(NO_ROUTE, error.status, self._loop.now, 0)
        self._turned_away.append(sock)
        self._close_turned_away(keep=_TURNED_AWAY_AT_ONCE)

    def _close_turned_away(self, keep: int = 0) -> None:
        while len(self._turned_away) > keep:
            with self._turned_away.popleft() as sock, suppress(OSError):
                sock.recv(_LAST_READ_BYTES)

    def _shed(self) -> None:
        """Out of descriptors: tell one waiting client so, and leave the rest for a moment."""
        if self._spare is not None:
            os.close(self._spare)
            self._spare = None
        with suppress(OSError):
            sock, _ = self._socket.accept()
            sock.setblocking(False)
            self._turn_away(sock, HttpError(503, "the server is out of file descriptors"))
        with suppress(KeyError):
            self._loop.selector.unregister(self._socket)
            self._loop.call_later(_PAUSE_SECONDS, self._resume_accepting)

    def _resume_accepting(self) -> None:
        self._close_turned_away()
        if self._spare is None:
            with suppress(OSError):
                self._spare = os.open(os.devnull, os.O_RDONLY)
        if self._socket.fileno() >= 0:
            self._loop.selector.register(self._socket, EVENT_READ, self._accept)

    def _sweep(self) -> None:
        # A deadline is one assignment. Reading all, twice a second, costs less than a heap.
        self._loop.call_later(_SWEEP_SECONDS, self._sweep)
        now = self._loop.now
        for connection in [each for each in self._connections if each.deadline <= now]:
            connection.time_out()
        self._close_turned_away()
