"""Drawing pieces from a `Stream`, one at a time."""

import logging
from collections.abc import Callable
from functools import partial

from mamba.server.account import Account
from mamba.server.loop import guarded
from mamba.server.queues import Priority, QueueFull
from mamba.server.request import Request
from mamba.server.response import Stream
from mamba.server.runtime import Runtime

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.1


class Pump:
    """Everything but `_read` runs on the listener thread, the two callbacks too."""

    def __init__(
        self,
        runtime: Runtime,
        request: Request,
        account: Account,
        stream: Stream,
        on_piece: Callable[[bytes | None], None],
        on_failure: Callable[[], None],
    ) -> None:
        self._loop = runtime.loop
        self._pool = runtime.pools[stream.queue]
        self._request = request
        self._account = account
        self._stream = stream
        self._on_piece = on_piece
        self._on_failure = on_failure
        self._reading = False
        self._woken = False
        self._closed = False
        #: Whether the stream has said that it has nothing yet.
        self.waiting = False
        stream._on_wake = partial(self._loop.post, self._wake)

    def ask(self) -> None:
        if self._closed:
            return
        self._woken = self.waiting = False
        try:
            self._pool.submit(self._read, self._request.client, Priority.BULK)
        except QueueFull:
            self._loop.call_later(_RETRY_SECONDS, self.ask)
        else:
            self._reading = True

    def close(self) -> None:
        self._closed = True
        self._stream._on_wake = None
        if not self._reading:
            guarded(self._stream.close)
            self._account.close()

    def _wake(self) -> None:
        self._woken = True
        if self.waiting:
            self.ask()

    def _read(self) -> None:
        piece: bytes | None = b""
        failed = True
        try:
            if not self._closed:
                piece = self._account.run(self._stream.read)
            failed = not isinstance(piece, bytes | None)
        finally:
            self._loop.post(self._take, piece, failed)

    def _take(self, piece: bytes | None, failed: bool) -> None:
        self._reading = False
        if self._closed:
            self.close()
        elif failed:
            log.error("request %s is cut short: its stream gave no bytes", self._request.id)
            self._on_failure()
        elif piece != b"":
            self._on_piece(piece)
        elif self._woken:
            self.ask()
        else:
            self.waiting = True
