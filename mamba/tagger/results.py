"""What the tagger returns."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mamba.errors import LimitError
from mamba.mentions import Match
from mamba.tagger._kernel import RawMatches, read_fields_as_slots

_Meaning = TypeVar("_Meaning")
MAX_MATCHES = 1_000_000
_REMEMBERED_MEANINGS = 1 << 15


read_fields_as_slots(Match)


class Matches(RawMatches, Sequence[Match]):
    """The matches of one text, in text order. Each is built when it is read."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matches | list | tuple):
            return NotImplemented
        return list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def _repr_html_(self) -> str:
        from mamba.tagger.notebooks import highlighted

        return highlighted(self.text, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def within_limit(matches: Matches) -> Matches:
    """For a server, which answers a text in one piece."""
    if len(matches) > MAX_MATCHES:
        raise LimitError(f"the text has over {MAX_MATCHES:,} names; send it in parts")
    return matches


class Meanings(dict[bytes, _Meaning]):
    """For `spans` and `tally`: remembers what `read` makes of the handles of a span's entities."""

    def __init__(self, read: Callable[[Sequence[int]], _Meaning]) -> None:
        self._read = read

    def __missing__(self, handles: bytes) -> _Meaning:
        if len(self) >= _REMEMBERED_MEANINGS:
            self.clear()
        meaning = self[handles] = self._read(memoryview(handles).cast("I"))
        return meaning
