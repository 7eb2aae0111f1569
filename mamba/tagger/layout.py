"""The index file's layout, as kernel/format.h reads it."""

import struct
import zlib
from enum import Enum, IntEnum, IntFlag
from typing import NamedTuple

from mamba.tagger._kernel import hash_of

TYPES = ("GENE", "CHEMICAL", "ORGANISM", "DISEASE", "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE")
PROFILES = ("mamba", "jensenlab")

MAGIC = b"\x89MDX\r\n\x1a\n"
# The magic number and the format version stay where they are in every later format.
PREAMBLE = struct.Struct("<8sIIIIQ")  # magic, format, folding, profile, sections, file size
SECTION_ROW = struct.Struct("<QQI4s")  # offset, size, CRC-32, tag
CRC = struct.Struct("<I")

ENTITY_HEAD = struct.Struct("<IIBHHH")  # organism, serial, type, sizes of id, name and extras
ENTITY_UNIT = 4
EDIT_LAYER = 1 << 31  # Set in the handle of an entity that a live edit adds.
TERM_LAYER = 3 << 30  # Both are set in that of a caller's term.
PATTERN_ENTITY = (1 << 32) - 2  # The handle of every variant.
ENTRY_HEAD = struct.Struct("<HHB")  # text size, item count, kind
ENTRY_LISTING = 12  # One is set in the kind of any entry that is no name.
MEANING = struct.Struct("<IBB")  # handle, type, rules
PRIOR_SHIFT = 4  # The top half of the rules byte is the meaning's prior.
MAX_PRIOR = 15
DOCUMENT = struct.Struct("<Q")
GROUP = struct.Struct("<II")  # child, parent; sorted
# A link is a u64 with one handle above the other. A table of links is sorted.
HANDLE_BITS = 32
HANDLE_MASK = (1 << HANDLE_BITS) - 1
IS_XREF = 1 << HANDLE_BITS
RECORDS_PADDING = 8
MAX_TYPES = 256


class Section(bytes, Enum):
    """Each section, with its tag. One that is absent reads as empty.

    A reader passes over a tag that it does not know, unless that starts with a capital: a capital
    says that the index gives wrong results without the section.
    """

    ENTITIES = b"Ents"
    RECORDS = b"Recs"
    SLOTS = b"Slot"
    NEAR_FILTER = b"Near"
    FAR_FILTER = b"Far "
    WORDS = b"Word"
    GROUPS = b"grps"
    LISTS = b"list"  # The block and allow lists as given, in JSON.
    INFO = b"Info"  # JSON. It comes last, so that opening notices a copy that is half done.
    MODEL = b"modl"  # model.py
    EDITS = b"edit"  # The edits that it was built with, in JSON, for recompiling.
    IDS = b"ids "  # Sorted pairs of u64: an id's hash, and a handle, perhaps with IS_XREF.
    PARENTS = b"up  "  # Links from child to parent, beside the groups.
    CHILDREN = b"down"  # The same and the groups, from parent to child.
    ORTHOLOGS = b"orth"  # Links from a gene to its human ortholog.


FORMAT_1_SECTIONS = tuple(Section)[:9]  # In this order, and without tags. New ones go below them.


def header_size(sections: int) -> int:
    return PREAMBLE.size + sections * SECTION_ROW.size + CRC.size


class Extent(NamedTuple):
    offset: int
    size: int
    crc: int


class Restraint(IntEnum):
    """What a curator says that a name means."""

    ONLY_ENTITY = 0
    NOT_ENTITY = 1
    NOT_TYPE = 2
    NOTHING = 3


class NameRule(IntFlag):
    """Conditions on one name of one entity."""

    NONE = 0
    EXACT_CASE = 1
    DEFINED_ONLY = 2  # Valid only where the document defines it as an abbreviation.
    FALLBACK = 4  # Yields to a plain name of the same type, unless context picks it.
    OWN = 8  # The user's own word.


def pack_header(versions: tuple[int, int, int], size: int, extents: dict[bytes, Extent]) -> bytes:
    header = PREAMBLE.pack(MAGIC, *versions, len(extents), size)
    header += b"".join(SECTION_ROW.pack(*extent, tag) for tag, extent in extents.items())
    return header + CRC.pack(zlib.crc32(header))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def document_hash(document_id: str | None) -> int:
    return 0 if document_id is None else hash_of(encode(str(document_id))) or 1
