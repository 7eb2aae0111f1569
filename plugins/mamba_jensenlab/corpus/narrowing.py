"""Narrows a document's ambiguous matches, by its other matches and by groups."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

_REMEMBERED_ENTITIES = 1 << 17


class Member(NamedTuple):
    """An entity, as the output names it."""

    serial: int
    type: int
    handle: int


Members = tuple[Member, ...]


def narrowed(matches: Sequence[Members]) -> list[Members]:
    """Each match keeps its entities that are named elsewhere, or else names them all."""
    named = {members[0] for members in matches if len(members) == 1}
    result = []
    for members in matches:
        if len(members) > 1:
            members = tuple([member for member in members if member in named]) or members
            named.update(members)
        result.append(members)
    return result


class Groups:
    def __init__(self, parents: Callable[[Member], Members]) -> None:
        self._parents = lru_cache(_REMEMBERED_ENTITIES)(parents)

    def resolved(self, matches: Sequence[Members]) -> list[Members]:
        """Each match's entities and the groups that they share. Empty if it stays ambiguous."""
        counts = Counter(type for members in matches for type in {each.type for each in members})
        return [self._resolved(members, counts) for members in matches]

    def _resolved(self, members: Members, counts: Counter[int]) -> Members:
        while members:
            shared = self._parents(members[0])
            for member in members[1:]:
                others = self._parents(member)
                shared = tuple([group for group in shared if group in others])
            if shared or len(members) == 1:
                return tuple(dict.fromkeys(members + shared))
            fewest = min(counts[member.type] for member in members)
            members = tuple([member for member in members if counts[member.type] > fewest])
        return ()
