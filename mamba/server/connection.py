"""One client's socket. Only the listener thread touches it, and it never blocks."""

import socket
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from selectors import EVENT_READ, EVENT_WRITE

from mamba.server import wire
from mamba.server.config import KIB
from mamba.server.exchange import UNCOUNTED_BYTES, Exchange
from mamba.server.limits import Lease
from mamba.server.parser import Head, RequestParser
from mamba.server.request import Request
from mamba.server.response import HttpError
from mamba.server.site import Site
from mamba.server.trust import Peer

_READ_BYTES = 64 * KIB
_LINGER_SECONDS = 5
_PROBE_AFTER_SECONDS = 0.05


class Phase(Enum):
    IDLE = auto()
    HEAD = auto()
    BODY = auto()
    WORKING = auto()
    #: Sending the reply, or waiting for a stream's next piece.
    REPLYING = auto()
    #: The next request is already in the buffer, and waits for the other sockets' turn.
    PIPELINED = auto()
    #: Dropping input: to close with bytes unread would reset the connection and lose the reply.
    LINGERING = auto()
    CLOSED = auto()


IDLE, HEAD, BODY, WORKING, REPLYING, PIPELINED, LINGERING, CLOSED = Phase


class Connection:
    """Stays registered for reading while a request runs, so it sees the client leave."""

    def __init__(
        self, site: Site, sock: socket.socket, peer: Peer, on_close: Callable[["Connection"], None]
    ) -> None:
        self._site = site
        self._loop = site.runtime.loop
        self._timeouts = site.runtime.config.timeouts
        self._socket = sock
        self._peer = peer
        self._on_close = on_close
        self._parser = RequestParser(site.runtime.config.limits)
        self._exchange: Exchange | None = None
        self._long_head: Lease | None = None
        self._unsent: bytes | memoryview = b""
        self._reply_complete = False
        self._probed = False
        self._events = 0
        self.phase = IDLE
        #: The listener calls `time_out` once this has passed.
        self.deadline = self._loop.now + self._timeouts.idle
        self._watch(EVENT_READ)

    @property
    def busy(self) -> bool:
        """Whether a stopping server should wait for it."""
        pump = self._exchange and self._exchange.pump
        if pump and pump.waiting:
            # Behind a proxy, another process may take over the work that the stream waits for.
            return self._peer.is_proxy
        return self.phase not in (IDLE, LINGERING)

    def _on_ready(self, events: int) -> None:
        try:
            if events & self._events & EVENT_WRITE:
                self._flush()
            if events & self._events & EVENT_READ:
                self._read()
        except BaseException:
            self.close()  # Else the same fault would spin the loop.
            raise

    def _read(self) -> None:
        try:
            data = self._socket.recv(_READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            self.close()
            return
        if not data:
            self._on_end_of_input()
        elif self.phase is not LINGERING:
            self._parser.feed(data)
            if self.phase is BODY:
                self._credit(len(data))
            if self.phase in (IDLE, HEAD, BODY):
                self._parse()
            elif self._parser.held >= UNCOUNTED_BYTES:
                self._watch(self._events & ~EVENT_READ)

    def _parse(self) -> None:
        parser, head = self._parser, None
        try:
            if not self._exchange:
                head = parser.head()
                if not head:
                    self._await_head()
                    return
                if not self._admit(head):
                    return
            assert self._exchange
            body = parser.body()
            if body is None:
                self._exchange.count_chunks(parser.held)
        except HttpError as error:
            self._refuse_and_close(error)
            return
        if body is not None:
            self._enter(WORKING, self._timeouts.request)
            self._exchange.start(body)
        elif head:
            self._enter(BODY, self._timeouts.transfer)
            self._watch(EVENT_READ)
            if head.expects_continue:
                self._write(wire.CONTINUE)

    def _await_head(self) -> None:
        held = self._parser.held
        if held and self.phase is not HEAD:
            self._enter(HEAD, self._timeouts.header)
        elif self.phase is PIPELINED:
            self._enter(IDLE, self._timeouts.idle)
        self._watch(EVENT_READ)
        if self._long_head:
            self._long_head.resize(held)
        elif held > UNCOUNTED_BYTES:
            self._long_head = self._site.runtime.ledger.open("requests", self._peer.client, held)

    def _begin(self, head: Head) -> Exchange:
        if self._long_head:
            self._long_head.release()
            self._long_head = None
        self._exchange = Exchange(self._site, self, self._peer, head)
        return self._exchange

    def _admit(self, head: Head) -> bool:
        exchange = self._begin(head)
        try:
            exchange.admit()
        except Exception as error:
            # A client that waits for 100 Continue may or may not send its body now.
            if head.expects_continue or not self._parser.skip_body():
                exchange.keep_alive = False
            exchange.refuse(error)
            return False
        return True

    def _refuse_and_close(self, error: HttpError) -> None:
        """For faults after which nobody can tell where the next request starts."""
        exchange = self._exchange or self._begin(
            Head(Request("-", "", b"", {}), 0, 0, False, False, False)
        )
        exchange.keep_alive = False
        exchange.refuse(error)

    def _on_end_of_input(self) -> None:
        if self.phase in (HEAD, BODY):
            self._refuse_and_close(HttpError(400, "the request ended before it was complete"))
        elif self.phase in (IDLE, LINGERING) or (self._exchange and self._exchange.pump):
            self.close()
        else:
            self._watch(self._events & ~EVENT_READ)
            self._loop.call_later(_PROBE_AFTER_SECONDS, self._probe)

    def _probe(self) -> None:
        """Tell a client that has left from one that has only finished sending, as `nc` does.

        Every reply starts with the same byte. Sent early, it draws a reset from a closed socket.
        """
        if self.phase is WORKING and not self._probed:
            self._probed = True
            self._write(wire.FIRST_BYTE)
        if self.phase is WORKING:
            if self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                self.close()
            else:
                self._loop.call_later(_PROBE_AFTER_SECONDS, self._probe)

    def send(self, data: bytes, *, last: bool) -> None:
        """Send a reply, or a piece of one."""
        if self._probed:
            self._probed, data = False, data.removeprefix(wire.FIRST_BYTE)
        self._reply_complete = last
        self._enter(REPLYING, self._timeouts.transfer)
        self._write(data)
        if self._unsent and self._exchange:
            self._exchange.count_unsent(len(data))

    def _write(self, data: bytes) -> None:
        self._unsent = bytes(self._unsent) + data if self._unsent else data
        self._flush()

    def _flush(self) -> None:
        try:
            sent = self._socket.send(self._unsent)
        except BlockingIOError:
            sent = 0
        except OSError:
            self.close()
            return
        if sent < len(self._unsent):
            self._unsent = memoryview(self._unsent)[sent:]
            self._credit(sent)
            self._watch(self._events | EVENT_WRITE)
            return
        self._unsent = b""
        self._watch(self._events & ~EVENT_WRITE)
        if self.phase is REPLYING and (exchange := self._exchange):
            if self._reply_complete:
                self._finish(exchange)
            elif exchange.pump:
                self._enter(REPLYING, self._timeouts.stream)
                exchange.pump.ask()

    def _finish(self, exchange: Exchange) -> None:
        self._exchange = None
        exchange.end()
        if not exchange.keep_alive:
            self._parser = RequestParser(self._site.runtime.config.limits)
            self._enter(LINGERING, _LINGER_SECONDS)
            self._watch(EVENT_READ)
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
        elif self._parser.buffer:
            self._enter(PIPELINED, self._timeouts.idle)
            self._loop.post(self._parse_pipelined)
        else:
            self._enter(IDLE, self._timeouts.idle)
            self._watch(EVENT_READ)

    def _parse_pipelined(self) -> None:
        if self.phase is PIPELINED:
            self._parse()

    def time_out(self) -> None:
        if self._unsent:
            # A socket counts as writable only when megabytes have left, so ask it.
            self._flush()
            if self.deadline > self._loop.now:
                return
        if self.phase is HEAD:
            self.abort(HttpError(408, "the headers came too slowly (timeouts.header)"))
        elif self.phase is BODY:
            self.abort(HttpError(408, "the body came too slowly (timeouts.transfer)"))
        else:
            self.abort(HttpError(504, "the request took too long (timeouts.request)"))

    def abort(self, error: HttpError) -> None:
        """Close, after answering with `error` if a request still waits for its answer."""
        if self.phase in (HEAD, BODY, WORKING):
            self._refuse_and_close(error)
        else:
            self.close()

    def close(self) -> None:
        if self.phase is CLOSED:
            return
        self.phase = CLOSED
        self._watch(0)
        self._socket.close()
        self._unsent = b""
        self._on_close(self)
        if self._long_head:
            self._long_head.release()
        if exchange := self._exchange:
            self._exchange = None
            exchange.end()

    def _enter(self, phase: Phase, seconds: float) -> None:
        self.phase = phase
        self.deadline = self._loop.now + seconds

    def _credit(self, size: int) -> None:
        """Bytes moved buy time, so a steady transfer may take long but a trickle may not."""
        earned = self.deadline + size / self._timeouts.min_bytes_per_second
        self.deadline = min(earned, self._loop.now + self._timeouts.transfer)

    def _watch(self, events: int) -> None:
        if events == self._events:
            return
        selector = self._loop.selector
        if not events:
            selector.unregister(self._socket)
        elif self._events:
            selector.modify(self._socket, events, self._on_ready)
        else:
            selector.register(self._socket, events, self._on_ready)
        self._events = events
