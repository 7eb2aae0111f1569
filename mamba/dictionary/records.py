"""What a vocabulary reader yields, whatever the format."""

from collections.abc import Sequence
from typing import NamedTuple

from mamba.tagger import NameRule


class Name(NamedTuple):
    text: str
    rules: NameRule = NameRule.NONE
    as_given: bool = False  # No variants are made of it.


class Concept(NamedTuple):
    """One source's account of an entity. Accounts with the same type and id are merged."""

    id: str
    type: str
    name: str  # The preferred name, or "" to leave it to another account. Only `names` match.
    names: Sequence[Name] = ()
    xrefs: Sequence[str] = ()  # The same thing's ids elsewhere.
    organism: int = 0
    note: str = ""


class Listed(NamedTuple):
    """An entry of a block or allow list, which compares the exact text."""

    text: str
    blocked: bool = True
    document_id: str | None = None


class Dropped(NamedTuple):
    """A name to leave out in any case and spacing, also where it would arise as a variant."""

    text: str
    type: str = ""  # Empty for every type.


Record = Concept | Listed | Dropped


def prefix(identifier: str) -> str:
    """`MESH` for `MESH:D001249`, and nothing for an id that is no CURIE."""
    head, colon, _ = identifier.partition(":")
    return head if colon else ""
