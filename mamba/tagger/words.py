"""Ordinary English, units and cue words, which the blocking, spacing and abbreviation rules use."""

import lzma
from array import array
from functools import cache
from pathlib import Path

from mamba.tagger._kernel import hash_of, key_of
from mamba.tagger.layout import TYPES

_DATA = Path(__file__).with_name("data")
_ORDINARY, _FUNCTION, _UNIT, _FIRST_CUE = 1, 2, 4, 8
# Dictionaries list these, but in our texts they are parts of names: `TNF alpha`.
_GREEK_LETTERS = frozenset(map(key_of, "αβγδεζηθικλμνξοπρστυφχψω"))


def _listed(file_name: str) -> list[str]:
    lines = (_DATA / file_name).read_text(encoding="utf-8").splitlines()
    return [word for line in lines for word in line.partition("#")[0].split()]


@cache
def english_words() -> frozenset[bytes]:
    return frozenset(lzma.decompress((_DATA / "english.txt.xz").read_bytes()).split())


@cache
def units() -> frozenset[bytes]:
    return frozenset(map(key_of, _listed("units.txt")))


@cache
def function_words() -> frozenset[bytes]:
    return frozenset(map(key_of, _listed("function_words.txt")))


@cache
def ordinary_words() -> frozenset[bytes]:
    return (english_words() | units() | function_words()) - _GREEK_LETTERS


def is_english_word(word: str) -> bool:
    """Whether SCOWL lists the word, ignoring case."""
    return word.isalpha() and key_of(word) in english_words()


def _word_flags() -> dict[bytes, int]:
    flags = dict.fromkeys(sorted(ordinary_words()), _ORDINARY)
    flags |= dict.fromkeys(function_words(), _ORDINARY | _FUNCTION)
    flags |= {unit: flags.get(unit, 0) | _UNIT for unit in sorted(units())}
    cue = 0
    for word in _listed("cues.txt"):
        if word in TYPES:
            cue = _FIRST_CUE << TYPES.index(word)
        else:
            flags[word.encode()] = flags.get(word.encode(), 0) | cue
    return flags


@cache
def word_table() -> bytes:
    """The WORDS section: an open-addressed table of hash bits and flags."""
    flags = _word_flags()
    size = 1 << (len(flags) * 3 // 2).bit_length()
    slots = array("I", bytes(4 * size))
    for word, bits in flags.items():
        at = hashed = hash_of(word)
        while slots[at % size]:
            at += 1
        slots[at % size] = hashed >> 41 << 9 | bits
    return slots.tobytes()
