"""Long work as short turns in a queue."""

import time
from collections.abc import Callable, Generator

from mamba.formats import is_packed
from mamba.jobs import as_http_errors
from mamba.server import Next, Outcome, Priority, Request

_TURN_SECONDS = 0.003
_SMALL_BODY = 64 * 1024

#: Yields wherever it can pause, and returns the reply or the next stage.
Work = Generator[None, None, Outcome]


def in_turns(work: Work, request: Request, queue: str = "tag", lane: str | None = None) -> Next:
    """Only the first turn of a small request goes ahead of bulk work.

    Each turn may have another thread, so `work` must keep no parser or cursor over a pause.
    """

    @as_http_errors()
    def turn() -> Outcome:
        deadline = time.monotonic() + _TURN_SECONDS
        try:
            next(work)
            while time.monotonic() < deadline:
                next(work)
        except StopIteration as end:
            reply: Outcome = end.value
            return reply
        return Next(queue, turn, Priority.BULK, lane)

    return Next(queue, turn, priority_of(request), lane)


def reading_turn(read: Callable[[], Outcome], request: Request) -> Next:
    """In a lane, since reading cannot pause: others keep some of the queue's workers."""
    priority = priority_of(request)
    return Next("parse", read, priority, "uploads" if priority == Priority.BULK else None)


def priority_of(request: Request) -> Priority:
    is_small = len(request.body) <= _SMALL_BODY and not is_packed(request.body)
    return Priority.INTERACTIVE if is_small else Priority.BULK
