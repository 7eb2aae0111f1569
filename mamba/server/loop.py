"""The listener thread's loop: ready sockets, timers, and calls posted by other threads."""

import heapq
import logging
import selectors
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

log = logging.getLogger(__name__)

_LONGEST_SLEEP = 60.0


class Timer:
    """A call that is due later."""

    def __init__(self, due: float, callback: Callable[[], object]) -> None:
        self._due = due
        self._callback: Callable[[], object] | None = callback

    def __lt__(self, other: "Timer") -> bool:
        return self._due < other._due

    def cancel(self) -> None:
        """Safe from any thread, and after the call."""
        self._callback = None


class Loop:
    """`post` and `call_later` are for any thread; the rest is for the one that calls `run`."""

    def __init__(self) -> None:
        #: A socket's data is its callback, which takes the ready events.
        self.selector = selectors.DefaultSelector()
        #: When the loop last woke.
        self.now = monotonic()
        self._posted: deque[tuple[Callable[..., object], tuple[Any, ...]]] = deque()
        self._timers: list[Timer] = []
        self._asleep = False
        self._running = True
        self._bell, self.bell_push = socket.socketpair()
        self._bell.setblocking(False)
        self.bell_push.setblocking(False)
        self.selector.register(self._bell, selectors.EVENT_READ, lambda _: self._bell.recv(4096))

    def post(self, callback: Callable[..., object], *arguments: Any) -> None:
        self._posted.append((callback, arguments))
        # `run` says that it sleeps before it looks for posts, so none is missed, and a busy loop
        # costs its workers no system call.
        if self._asleep:
            self._asleep = False
            with suppress(BlockingIOError):
                self.bell_push.send(b"\0")

    def call_later(self, delay: float, callback: Callable[[], object]) -> Timer:
        timer = Timer(monotonic() + delay, callback)
        self.post(heapq.heappush, self._timers, timer)
        return timer

    def stop(self) -> None:
        self._running = False

    def run(self) -> None:
        posted, timers = self._posted, self._timers
        while self._running:
            self._asleep = True
            pause = min(timers[0]._due - monotonic(), _LONGEST_SLEEP) if timers else None
            ready = self.selector.select(0 if posted else pause)
            self._asleep = False
            self.now = monotonic()
            for key, events in ready:
                guarded(key.data, events)
            for _ in range(len(posted)):
                callback, arguments = posted.popleft()
                guarded(callback, *arguments)
            while timers and timers[0]._due <= self.now:
                if due := heapq.heappop(timers)._callback:
                    guarded(due)


def guarded(callback: Callable[..., object], *arguments: Any) -> None:
    """Call something whose failure must not end the calling thread."""
    try:
        callback(*arguments)
    except (Exception, SystemExit):
        log.exception("%s failed", getattr(callback, "__qualname__", "a callback"))
