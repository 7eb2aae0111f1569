"""Reads what an index and its live edits list under one key, as kernel/format.h lays it out."""

import struct
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mamba.tagger.index import Index
from mamba.tagger.layout import (
    DOCUMENT,
    EDIT_LAYER,
    ENTITY_HEAD,
    ENTITY_UNIT,
    ENTRY_HEAD,
    MEANING,
    PRIOR_SHIFT,
    NameRule,
    Restraint,
    Section,
)

_KIND, _NOT_LAST = 15, 128
_BLOCK, _ALLOW, _RESTRICTION = 4, 5, 8
_RESTRICTION_ITEM = struct.Struct("<IBBBx")
_OWN, _EXACT_CASE = int(NameRule.OWN), int(NameRule.EXACT_CASE)


class Meaning(NamedTuple):
    name: str  # As it is listed.
    handle: int
    type: int
    rules: int
    prior: int


class _Restriction(NamedTuple):
    layer: int
    handle: int
    type: int
    restraint: int


class Record:
    """`offsets` has one for each layer: that of the key's record plus one, or 0."""

    def __init__(self, layers: Sequence[Index], offsets: Sequence[int]) -> None:
        self.meanings: list[Meaning] = []
        self._is_blocked: dict[str, bool] = {}
        self._restrictions: list[tuple[str, bool, _Restriction]] = []
        for layer, (index, offset) in enumerate(zip(layers, offsets, strict=False)):
            for kind, text, items in _entries(index, offset - 1) if offset else ():
                if kind < _BLOCK:
                    self.meanings += [
                        Meaning(text, handle, type, rules, rules >> PRIOR_SHIFT)
                        for handle, type, rules in MEANING.iter_unpack(items)
                    ]
                elif kind in (_BLOCK, _ALLOW):
                    self._is_blocked[text] = kind == _BLOCK
                elif kind == _RESTRICTION:
                    self._restrictions += [
                        (text, any_case, _Restriction(layer, *item))
                        for *item, any_case in _RESTRICTION_ITEM.iter_unpack(items)
                    ]

    def blocks(self, text: str) -> bool:
        return self._is_blocked.get(text, False)

    def allowed(self, has_case_of: Callable[[str], bool]) -> list[Meaning]:
        """The meanings that curators leave, as kernel/restrictions.c finds them for a mention."""
        meanings = self.meanings
        rules = [rule for text, anyhow, rule in self._restrictions if anyhow or has_case_of(text)]
        if not rules:
            return meanings
        own = {
            each.handle
            for each in meanings
            if each.rules & _OWN and (not each.rules & _EXACT_CASE or has_case_of(each.name))
        }
        links = [r for r in rules if r.restraint == Restraint.ONLY_ENTITY and r.handle in own]
        if links:
            rules = [rule for rule in rules if rule.layer >= links[-1].layer]
            linked = {link.handle for link in links if link.layer == links[-1].layer}
            meanings = [each for each in meanings if each.handle in linked]
        return [each for each in meanings if not any(_denies(rule, each) for rule in rules)]


def organism_of(layers: Sequence[Index], handle: int) -> int:
    """Quicker than reading the entity, for a name that thousands of genes share."""
    index = layers[-1 if handle & EDIT_LAYER else 0]
    at = index.extents[Section.ENTITIES].offset + (handle & ~EDIT_LAYER) * ENTITY_UNIT
    try:
        organism: int = ENTITY_HEAD.unpack_from(index.data, at)[0]
    except struct.error:
        raise index.damaged() from None
    return organism


def _denies(rule: _Restriction, meaning: Meaning) -> bool:
    return (
        rule.restraint == Restraint.NOTHING
        or (rule.restraint == Restraint.NOT_ENTITY and rule.handle == meaning.handle)
        or (rule.restraint == Restraint.NOT_TYPE and rule.type == meaning.type)
    )


def _entries(index: Index, offset: int) -> Iterator[tuple[int, str, bytes]]:
    start, size, _ = index.extents[Section.RECORDS]
    data, at, end, flags = index.data, start + offset, min(start + size, len(index.data)), _NOT_LAST
    while flags & _NOT_LAST:
        if at + ENTRY_HEAD.size > end:
            raise index.damaged()
        text_size, count, flags = ENTRY_HEAD.unpack_from(data, at)
        kind, items = flags & _KIND, at + ENTRY_HEAD.size + text_size
        at = items + count * (MEANING.size if kind < _BLOCK else DOCUMENT.size)
        if at > end:
            raise index.damaged()
        yield kind, data[items - text_size : items].decode(errors="replace"), data[items:at]
