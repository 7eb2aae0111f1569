"""The clue words, as the table that kernel/clues.c reads."""

import struct
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path

from mamba.tagger._kernel import key_of

VARIANT = "VARIANT"

_ORGANISMS = (
    *("HUMAN", "MOUSE", "RAT", "FLY", "YEAST", "OTHER", "MICROBE", "MANY"),
    *("MAMMAL", "HUMAN_HINT", "MOUSE_HINT"),
)
_FLAGS = (
    *("GENE_HEAD", "DISEASE_HEAD", "CELL_HEAD", "PROTEIN_HEAD", "LINKER", "BODY", "ACTS"),
    *("REAGENT", "GRAFT", "INFECTION", "EXPRESSED", "MOLECULAR", "COUNTED", "CONJUNCTION"),
    *("DESIGNATOR", "MONTH", "BEFORE_DATE", "LABEL", "ADDRESS", "RESIDUE", "ET", "STOP"),
    *("GENERIC", "PERSON"),
)
_BITS = {name: 1 + number for number, name in enumerate(_ORGANISMS)} | {
    name: 16 << number for number, name in enumerate(_FLAGS)
}
_SLOTS = 2048
_SLOT = struct.Struct("<II")  # part of the word's hash, its clues
_LOW_64 = (1 << 64) - 1

# The table, then the numbers of the types GENE_FAMILY, CELL_LINE and VARIANT.
Guide = tuple[bytes, int, int, int]


def guide(type_names: Sequence[str], *, finds_variants: bool) -> Guide:
    def number(name: str) -> int:
        return type_names.index(name) if name in type_names else 0

    variant = number(VARIANT) if finds_variants else 0
    return clue_table(), number("GENE_FAMILY"), number("CELL_LINE"), variant


def _clues() -> dict[bytes, int]:
    clues = {"".join(codon).encode(): _BITS["RESIDUE"] for codon in product("acgt", repeat=3)}
    bits = 0
    for line in (Path(__file__).with_name("data") / "clues.list").read_text("utf-8").splitlines():
        if line.startswith("["):
            bits = _BITS[line.strip("[]")]
        elif not line.startswith("#"):
            for key in map(key_of, line.split()):
                clues[key] = clues.get(key, 0) | bits
    return clues


def _hash(word: bytes) -> int:
    head, tail = (int.from_bytes(part, "little") for part in (word[:8], word[-8:]))
    mixed = (head * 0x9E3779B97F4A7C15 + len(word)) & _LOW_64
    return (mixed ^ mixed >> 32 ^ tail) * 0xD6E8FEB86659FD93 & _LOW_64


@cache
def clue_table() -> bytes:
    """Cuckoo hashing: a word that finds its slot taken moves the other to its second one."""
    slots: dict[int, tuple[int, int]] = {}
    for word, bits in _clues().items():
        moving = _hash(word), bits
        at = moving[0] >> 53
        for _ in range(_SLOTS):
            evicted, slots[at] = slots.get(at), moving
            if evicted is None:
                break
            moving = evicted
            at ^= moving[0] >> 53 ^ (moving[0] >> 40) % _SLOTS
        else:
            raise RuntimeError(f"the table of clues has no room for {word!r}")
    table = bytearray(_SLOTS * _SLOT.size)
    for at, (hashed, bits) in slots.items():
        _SLOT.pack_into(table, at * _SLOT.size, hashed >> 8 & 0xFFFFFFFF, bits)
    return bytes(table)
