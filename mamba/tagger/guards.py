"""The built-in blocking rules, applied to each name as it is compiled."""

import re

from mamba.tagger.layout import EntryKind
from mamba.tagger.words import english_words, units

_BARE_NUMBER = re.compile(rb"[^\w]?(\d+(\.\d+|,\d+)?|\d{1,3}(,\d{3})+(\.\d+)?)[^\w]?")
# `50-78-2` is a registry number, and stays.
_REGISTRY_NUMBER = re.compile(r"\d+\W\d+\W\d")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))


def _is_balanced(brackets: bytes) -> bool:
    while brackets:
        inner_pairs_removed = brackets.replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"")
        if len(inner_pairs_removed) == len(brackets):
            return False
        brackets = inner_pairs_removed
    return True


def name_kind(name: str, key: bytes) -> EntryKind:
    """How closely a text must follow this name to match it."""
    if key.isalpha():
        if len(key) == 1 or len(name) == 1:
            return EntryKind.NAME_NEVER
        if key in units():
            return EntryKind.NAME_VERBATIM
        if name.isupper() and name.isalpha() and key in english_words():
            return EntryKind.NAME_EXACT_CASE
    elif not _is_balanced(key.translate(None, _NOT_BRACKETS)) or (
        _BARE_NUMBER.fullmatch(key) and not _REGISTRY_NUMBER.fullmatch(name)
    ):
        return EntryKind.NAME_NEVER
    elif key in units():
        return EntryKind.NAME_VERBATIM
    return EntryKind.NAME
