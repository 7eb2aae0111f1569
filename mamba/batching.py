"""Cutting work into batches, and joining the parts that come of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

__all__ = ["Framing", "batches", "search_in_windows"]

T = TypeVar("T")
_WINDOW = 1 << 18
_LONGEST_MATCH = 5000


def batches(
    items: Iterable[T], weigh: Callable[[T], int], limit: int, most: int | None = None
) -> Iterator[list[T]]:
    """A batch ends with the item that takes its weight to `limit`, or its length to `most`."""
    batch: list[T] = []
    weight = 0
    for item in items:
        batch.append(item)
        weight += weigh(item)
        if weight >= limit or len(batch) == most:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def search_in_windows(pattern: re.Pattern[str], text: str, start: int = 0) -> re.Match[str] | None:
    """`pattern.search` for a short match, a window at a time, as a search holds the GIL."""
    for position in range(start, len(text), _WINDOW):
        found = pattern.search(text, position, position + _WINDOW + _LONGEST_MATCH)
        if found and found.start() < position + _WINDOW:
            return found
    return None


class Framing(NamedTuple):
    """An output is `header + separator.join(parts) + footer`."""

    header: bytes = b""
    separator: bytes = b""
    footer: bytes = b""

    def lead(self, parts_so_far: int) -> bytes:
        """What goes before the next part."""
        return self.separator if parts_so_far else self.header

    def ending(self, parts: int) -> bytes:
        """What goes after the last."""
        return self.footer if parts else self.header + self.footer

    def around(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        count = 0
        for part in parts:
            yield self.lead(count)
            yield part
            count += 1
        yield self.ending(count)

    def size(self, parts: int) -> int:
        """The bytes that it adds to so many parts."""
        return len(self.header) + len(self.separator) * max(0, parts - 1) + len(self.footer)
