"""Charging memory before it is taken.

Whatever grows with its input says so first:

    with Charge("the reply", 200 * len(matches)):
        reply = encode(matches)

On a server this counts against the request that the thread works for, and raises `LimitError`
if that request alone takes too much, or `Shortage` if others leave no room. Elsewhere it is free.
"""

from contextvars import ContextVar
from typing import Protocol, Self

__all__ = ["Charge", "Shortage", "hold"]


class Shortage(MemoryError):
    """Other work holds the memory, so a later try may succeed."""

    def __init__(self, message: str, *, is_clients_own: bool) -> None:
        super().__init__(message)
        self.is_clients_own = is_clients_own


class Account(Protocol):
    def add(self, size: int, what: str) -> None:
        """`size` is negative for what is given back."""


#: The server sets it around each piece of work.
current_account: ContextVar[Account | None] = ContextVar("account", default=None)


class Charge:
    """`size` bytes for `what`, until the block ends. A refusal quotes `what`."""

    __slots__ = ("_account", "_size", "_what")

    def __init__(self, what: str, size: int = 0) -> None:
        self._account = current_account.get()
        self._what = what
        self._size = 0
        self.add(size)

    def add(self, size: int) -> None:
        if size and self._account:
            self._account.add(size, self._what)
            self._size += size

    def resize(self, size: int) -> None:
        self.add(size - self._size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resize(0)


def hold(what: str, size: int) -> None:
    """Charge for something that lives until the request, or the piece of a job, ends."""
    Charge(what, size)
