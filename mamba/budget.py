"""Charging memory before it is taken.

Whatever grows with its input says so first:

    with Charge("the reply", 200 * len(matches)):
        reply = encode(matches)

On a server this counts against the request that the thread works for, and raises `LimitError`
if that request alone takes too much, or `Shortage` if others leave no room. Elsewhere it is free.
"""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import Protocol, Self

from mamba.batching import batches

__all__ = [
    "Charge",
    "Scope",
    "Shortage",
    "decoded_cost",
    "encoded",
    "escaped_cost",
    "hold",
    "is_counted",
    "json_cost",
    "width_of",
]

_PIECE = 1 << 18
_PIECES_IN_A_BATCH = 1024
# A list or a dict, with its place in another, is the largest.
_BYTES_PER_JSON_VALUE = 120
_LONGEST_ESCAPE = 6
_STARTS_OF_FOUR_BYTES = range(0xF0, 0xF5)
# In prose, `re` finds a backslash several times faster than `bytes` finds a pair of bytes.
_ESCAPED_MARKS = re.compile(rb'\\["\\](?:\\["\\])*+')
_WIDE_ESCAPE = re.compile(rb"\\u")
_SURROGATE_ESCAPE = re.compile(rb"\\u(?:[dD]|\Z)")


class Shortage(MemoryError):
    """Other work holds the memory, so a later try may succeed."""

    def __init__(self, message: str, *, is_clients_own: bool) -> None:
        super().__init__(message)
        self.is_clients_own = is_clients_own


class Payer(Protocol):
    def add(self, size: int, what: str) -> None:
        """`size` is negative for what is given back."""


#: The server sets it around each piece of work.
current_account: ContextVar[Payer | None] = ContextVar("account", default=None)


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


def is_counted() -> bool:
    """If not, working out a size would be wasted."""
    return current_account.get() is not None


def hold(what: str, size: int) -> None:
    """Charge for something that lives until the `Scope`, or else the request, ends."""
    if account := current_account.get():
        account.add(size, what)


class Scope:
    """Gives back all that is charged in its block, which must not pause on a `yield`."""

    __slots__ = ("_outer", "_size", "_token")

    def __enter__(self) -> None:
        self._outer, self._size = current_account.get(), 0
        self._token = current_account.set(self._outer and self)

    def add(self, size: int, what: str) -> None:
        if self._outer:
            self._outer.add(size, what)
            self._size += size

    def __exit__(self, *_: object) -> None:
        current_account.reset(self._token)
        if self._size:
            self.add(-self._size, "")
        self._outer = None


def decoded_cost(data: bytes, charset: str = "utf-8") -> int:
    """The most that `data` takes as a `str`, all of whose characters are as wide as the widest."""
    if len(data) < _PIECE or not charset.startswith("utf-8"):
        return 4 * len(data)
    if data.isascii():
        return len(data)
    return len(data) * (4 if any(byte in data for byte in _STARTS_OF_FOUR_BYTES) else 2)


def json_cost(data: bytes) -> int:
    """The most that JSON takes once parsed. A few megabytes can hold millions of values."""
    if len(data) < _PIECE // 16:
        return len(data) * _BYTES_PER_JSON_VALUE // 8
    values, start, in_string, widest = 0, 0, False, 1
    while start < len(data):
        piece = _ESCAPED_MARKS.sub(b"", data[start : start + _PIECE])
        start += _PIECE
        if piece.endswith(b"\\") and start < len(data):
            start -= 1  # The escape is read whole, with the next piece.
        if widest == 1 and _WIDE_ESCAPE.search(piece):
            widest = 2
        if widest == 2 and _SURROGATE_ESCAPE.search(piece):
            widest = 4
        runs = piece.split(b'"')
        outside = b"".join(runs[in_string::2])
        values += len(outside) - len(outside.translate(None, b",[{"))
        values += outside.count(b"{")  # A dict is twice as large.
        in_string ^= len(runs) % 2 == 0
    return values * _BYTES_PER_JSON_VALUE + max(decoded_cost(data), widest * len(data))


def width_of(text: str) -> int:
    """How many bytes each of its characters takes."""
    return 1 if text.isascii() else min(4, sys.getsizeof(text) // len(text))


def escaped_cost(text: str) -> int:
    """The most that `text` takes once it is escaped for HTML or XML."""
    escapes = sum(map(text.count, "&<>\"'\t\r\n"))
    return width_of(text) * (len(text) + escapes * _LONGEST_ESCAPE)


def encoded(pieces: Iterable[str], charset: str = "utf-8", errors: str = "strict") -> bytes:
    """`"".join(pieces).encode()`, charged as it grows, and never whole as a `str`."""
    encode, output = codecs.getincrementalencoder(charset)(errors).encode, io.BytesIO()
    with Charge("the output") as charge:
        for batch in _in_batches(iter(pieces)):
            text = "".join(batch)
            for start in range(0, len(text), _PIECE):
                data = encode(text[start : start + _PIECE])
                charge.add(len(data) * 5 // 4)  # The buffer grows ahead.
                output.write(data)
        output.write(encode("", True))
        return output.getvalue()


def _in_batches(pieces: Iterator[str]) -> Iterator[list[str]]:
    if is_counted():
        return batches(pieces, len, _PIECE, _PIECES_IN_A_BATCH)
    # To weigh each piece takes as long as to make it.
    return iter(lambda: list(islice(pieces, _PIECES_IN_A_BATCH)), [])
