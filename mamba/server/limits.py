"""What each client, and all together, may have open."""

import threading
from typing import Literal, get_args

from mamba.server.config import Limits
from mamba.server.response import HttpError

Kind = Literal["connections", "requests", "jobs", "bytes", "memory", "disk"]

_WORDS = {"memory": "bytes of memory", "disk": "bytes of temporary files"}


class Quota:
    """One counted thing. Only clients that hold some take memory."""

    def __init__(self, kind: Kind, limits: Limits) -> None:
        self.kind = kind
        self.limit: int = getattr(limits, kind)
        self.client_limit: int = getattr(limits, f"client_{kind}")
        self.total = 0
        #: What was forced on clients beyond their own limit. It must not shut the others out.
        self.excess = 0
        self.held: dict[str, int] = {}

    def check(self, client: str, amount: int) -> None:
        kind = self.kind
        things = _WORDS.get(kind, kind)
        # The empty name stands for a proxy's connections, which carry many clients.
        if client and self.held.get(client, 0) + amount > self.client_limit:
            limit = f"limits.client_{kind} is {self.client_limit}"
            raise HttpError(429, f"this client has too many {things} in progress ({limit})")
        if self.total - self.excess + amount > self.limit:
            limit = f"limits.{kind} is {self.limit}"
            raise HttpError(503, f"the server has too many {things} in progress ({limit})")

    def add(self, client: str, amount: int) -> None:
        self.total += amount
        before, limit = self.held.pop(client, 0), self.client_limit
        if held := before + amount:
            self.held[client] = held
        if (held > limit or before > limit) and client:
            self.excess += max(held, limit) - max(before, limit)


class Lease:
    """A connection, request or job that counts against its client's limits."""

    __slots__ = ("_client", "_ledger", "_quota", "_size")

    def __init__(self, ledger: "Ledger", quota: Quota, client: str, size: int) -> None:
        self._ledger = ledger
        self._quota: Quota | None = quota
        self._client = client
        self._size = size

    def resize(self, size: int, *, force: bool = False) -> None:
        """Hold `size` bytes from now on. Over a limit, raises a 429 or 503 `HttpError`."""
        ledger = self._ledger
        with ledger.lock:
            if self._quota:
                if size > self._size and not force:
                    ledger.bytes.check(self._client, size - self._size)
                ledger.bytes.add(self._client, size - self._size)
                self._size = size

    def release(self) -> None:
        """Safe from any thread, and more than once."""
        ledger = self._ledger
        with ledger.lock:
            if self._quota:
                self._quota.add(self._client, -1)
                self._quota = None
                if self._size:
                    ledger.bytes.add(self._client, -self._size)


class Ledger:
    def __init__(self, limits: Limits) -> None:
        self.lock = threading.Lock()
        self.quotas = {kind: Quota(kind, limits) for kind in get_args(Kind)}
        self.bytes = self.quotas["bytes"]
        self.memory = self.quotas["memory"]
        self.request_memory = limits.request_memory

    def open(self, kind: Kind, client: str, size: int = 0, *, force: bool = False) -> Lease:
        quota = self.quotas[kind]
        with self.lock:
            if not force:
                quota.check(client, 1)
            if size:
                if not force:
                    self.bytes.check(client, size)
                self.bytes.add(client, size)
            quota.add(client, 1)
        return Lease(self, quota, client, size)

    @property
    def fullness(self) -> float:
        return max((quota.total - quota.excess) / quota.limit for quota in self.quotas.values())
