"""Spacing out the requests to one service."""

import threading
import time
from collections.abc import Callable


class RateLimiter:
    """Grants at most `per_second` turns a second, evenly spaced, to any number of threads."""

    def __init__(self, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval = 1 / per_second
        self._clock = clock
        self._next_turn = clock()
        self._lock = threading.Lock()

    def take_turn(self) -> float:
        """Take a turn and return 0, or return the seconds until there is one."""
        with self._lock:
            now = self._clock()
            if now < self._next_turn:
                return self._next_turn - now
            self._next_turn = now + self._interval
            return 0
