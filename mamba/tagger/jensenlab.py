"""What JensenLab's options ask of a scan, and a quick way to read its result."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from mamba.tagger._kernel import is_stop_text

__all__ = ["JensenLabOptions", "Meanings", "is_stop_text"]

_Meaning = TypeVar("_Meaning")

_REMEMBERED_MEANINGS = 1 << 15


class JensenLabOptions(NamedTuple):
    """The first two work under either profile, and the others under `jensenlab`."""

    taxa: bytes | None = None  # Only their genes match. 32-bit numbers; None for any taxon.
    trigger: int = -1  # The number of a type in the index. Its matches add their taxa.
    max_tokens: int = 5
    by_character: bool = False
    without_lists: bool = False
    without_stop_pattern: bool = False


class Meanings(dict[bytes, _Meaning]):
    """For `Matches.spans`: remembers what `read` makes of the handles of a span's entities."""

    def __init__(self, read: Callable[[Sequence[int]], _Meaning]) -> None:
        self._read = read

    def __missing__(self, handles: bytes) -> _Meaning:
        if len(self) >= _REMEMBERED_MEANINGS:
            self.clear()
        meaning = self[handles] = self._read(memoryview(handles).cast("I"))
        return meaning
