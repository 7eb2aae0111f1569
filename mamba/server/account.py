"""The memory (`mamba.budget`) and the temporary files of one request, or one background task."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from mamba.budget import Shortage, current_account
from mamba.errors import LimitError
from mamba.server.config import KIB
from mamba.server.response import HttpError
from mamba.server.runtime import Runtime
from mamba.server.spool import Spool

T = TypeVar("T")

# Only whole steps reach the ledger, so an abstract's request never takes its lock.
_STEP = 256 * KIB
_SHARE_THAT_IS_LARGE = 8


class Account:
    """Used by one thread at a time, as the work itself is."""

    __slots__ = ("_client", "_counted", "_is_large", "_ledger", "_spools", "_sweeper", "_used")

    def __init__(self, runtime: Runtime, client: str) -> None:
        self._ledger = runtime.ledger
        self._sweeper = runtime.sweeper
        self._is_large = False
        self._client = client
        self._used = self._counted = 0
        self._spools: tuple[Spool, ...] = ()

    def run(self, work: Callable[[], T]) -> T:
        """Call `work`, and take the charges that it makes."""
        token = current_account.set(self)
        try:
            return work()
        finally:
            current_account.reset(token)

    def run_once(self, work: Callable[[], object]) -> None:
        try:
            self.run(work)
        finally:
            self.close()

    def add(self, size: int, what: str) -> None:
        used = max(0, self._used + size)
        if used - used % _STEP != self._counted:
            # The collector may give memory back at any moment, also while this thread has the
            # lock. The next call, or `close`, then brings the ledger up to date.
            self._count(used - used % _STEP, what, wait=size > 0)
        self._used = used

    def spool(self) -> Spool:
        self._spools += (Spool(self._ledger, self._client),)
        return self._spools[-1]

    def close(self) -> None:
        """Give back all that is still held."""
        for spool in self._spools:
            with suppress(OSError):  # What it cannot flush, nobody will read.
                spool.close()
        if self._counted:
            self._count(0, "", wait=True)
        self._used = 0
        if self._is_large:
            self._sweeper.sweep_soon()

    def _count(self, counted: int, what: str, *, wait: bool) -> None:
        ledger = self._ledger
        if counted > ledger.request_memory // _SHARE_THAT_IS_LARGE and not self._is_large:
            self._is_large = True
            self._sweeper.put_off()
        if counted > (most := ledger.request_memory):
            raise LimitError(
                f"{what} would take the request over {most:,} bytes of memory"
                " (limits.request_memory); send less at a time"
            )
        if not ledger.lock.acquire(wait):
            return
        try:
            if (more := counted - self._counted) > 0:
                ledger.memory.check(self._client, more)
            ledger.memory.add(self._client, more)
            self._counted = counted
        except HttpError as refusal:
            raise Shortage(refusal.detail, is_clients_own=refusal.status == 429) from None
        finally:
            ledger.lock.release()
