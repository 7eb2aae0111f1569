"""What the tagger returns."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from mamba.tagger._kernel import RawMatches, read_fields_as_slots

_Meaning = TypeVar("_Meaning")
_REMEMBERED_MEANINGS = 1 << 15


class Entity(NamedTuple):
    """One concept of a dictionary."""

    id: str
    type: str
    name: str
    xrefs: tuple[str, ...] = ()
    organism: int = 0  # The taxon of a gene, or an organism's own; 0 if there is none.
    serial: int = 0  # Its number in a JensenLab dictionary.
    note: str = ""


class Match(NamedTuple):
    """A name in a text: `text[start:end]`, counted in code points."""

    start: int
    end: int
    text: str
    type: str
    ids: tuple[str, ...]
    name: str  # The preferred name of the first id.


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

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Meanings(dict[bytes, _Meaning]):
    """For `spans` and `tally`: remembers what `read` makes of the handles of a span's entities."""

    def __init__(self, read: Callable[[Sequence[int]], _Meaning]) -> None:
        self._read = read

    def __missing__(self, handles: bytes) -> _Meaning:
        if len(self) >= _REMEMBERED_MEANINGS:
            self.clear()
        meaning = self[handles] = self._read(memoryview(handles).cast("I"))
        return meaning
