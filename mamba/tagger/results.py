"""What the tagger returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mamba.tagger._kernel import RawMatches, read_fields_as_slots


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
