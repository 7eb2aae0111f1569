"""One thread for the whole process, which cuts the transfers that pass their deadline.

A socket's own time-out starts again with every byte, so it cannot limit a whole transfer.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_LONGEST_SLEEP = 3600


class Watchdog:
    def __init__(self) -> None:
        self._deadlines: dict[Callable[[], None], float] = {}
        self._wakes_at = math.inf
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Call it early, while there is surely room for a thread. Further calls do nothing."""
        with self._changed:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._watch, name="deadlines", daemon=True)
                self._thread.start()

    @contextmanager
    def watching(self, deadline: float, cut: Callable[[], None]) -> Iterator[None]:
        """Call `cut`, which must not block, if `time.monotonic` reaches `deadline` in the block."""
        self.start()  # A fork leaves the thread behind.
        with self._changed:
            self._deadlines[cut] = deadline
            if deadline < self._wakes_at:  # Seldom, so most transfers wake no one.
                self._changed.notify()
        try:
            yield
        finally:
            with self._changed:
                self._deadlines.pop(cut, None)

    def _watch(self) -> None:
        with self._changed:
            while True:
                with suppress(MemoryError):
                    now = time.monotonic()
                    for cut in [cut for cut, due in self._deadlines.items() if due <= now]:
                        cut()
                        del self._deadlines[cut]
                    self._wakes_at = min(self._deadlines.values(), default=math.inf)
                    self._changed.wait(min(self._wakes_at - now, _LONGEST_SLEEP))


WATCHDOG = Watchdog()
