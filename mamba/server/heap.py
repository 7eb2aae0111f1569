"""Keeping the process's memory close to what its requests are charged for."""

import ctypes
import gc
import resource
import sys
import threading

from mamba.server.config import MIB
from mamba.server.loop import Loop

# For glibc's mallopt: M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD.
_MALLOC_OPTIONS = {-8: 2, -3: 1 * MIB, -1: 2 * MIB}
_CAPPED_STACK = 2 * MIB
_YOUNG_COLLECTIONS_IN_LARGE_WORK = 500
_libc = ctypes.CDLL(None)


def tune_heap() -> None:
    # glibc would give each worker a heap, and keep in each as much as its largest request took.
    if mallopt := getattr(_libc, "mallopt", None):
        for option, value in _MALLOC_OPTIONS.items():
            mallopt(option, value)
    # `ulimit -d` counts all of each thread's stack, though little of it is ever used.
    is_capped = resource.getrlimit(resource.RLIMIT_DATA)[0] != resource.RLIM_INFINITY
    # Python 3.12 and 3.13 let C code recurse as if every stack had the usual 8 MiB.
    if is_capped and not (3, 12) <= sys.version_info < (3, 14):
        threading.stack_size(_CAPPED_STACK)


class Sweeper:
    """Moves Python's full collections from during large work to its end.

    During it, each would stop all threads to walk a million live objects. After it, a few large
    strings in a traceback's cycle would be too few objects to start one.
    """

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._is_due = False
        self._thresholds = gc.get_threshold()

    def put_off(self) -> None:
        gc.set_threshold(*self._thresholds[:2], _YOUNG_COLLECTIONS_IN_LARGE_WORK)

    def sweep_soon(self) -> None:
        """From any thread, once large work has ended."""
        if not self._is_due:
            self._is_due = True
            self._loop.call_later(0, self._sweep)

    def _sweep(self) -> None:
        self._is_due = False
        gc.set_threshold(*self._thresholds)
        gc.collect()
        if trim := getattr(_libc, "malloc_trim", None):
            trim(0)
