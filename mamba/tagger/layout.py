"""The index file's layout, as kernel/format.h reads it."""

import struct
import zlib
from enum import IntEnum, IntFlag
from typing import NamedTuple

from mamba.tagger._kernel import hash_of

TYPES = ("GENE", "CHEMICAL", "ORGANISM", "DISEASE", "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE")
PROFILES = ("mamba", "jensenlab")

MAGIC = b"\x89MDX\r\n\x1a\n"
# The magic number and the format version stay where they are in every later format.
PREAMBLE = struct.Struct("<8sIII4xQ")  # magic, format, folding, profile, file size
SECTION_ROW = struct.Struct("<QQI4x")  # offset, size, CRC-32
CRC = struct.Struct("<I")

ENTITY_HEAD = struct.Struct("<IIBHHH")  # organism, serial, type, sizes of id, name and extras
ENTITY_UNIT = 4
EDIT_LAYER = 1 << 31  # Set in the handle of an entity that a live edit adds.
ENTRY_HEAD = struct.Struct("<HHB")  # text size, item count, kind
ENTRY_LISTING = 4  # Set in the kind of a block or allow entry.
MEANING = struct.Struct("<IBB")  # handle, type, rules
DOCUMENT = struct.Struct("<Q")
GROUP = struct.Struct("<II")  # child, parent; sorted
RECORDS_PADDING = 8
MAX_FIELD = 0xFFFF
MAX_TYPES = 256


class Section(IntEnum):
    ENTITIES = 0
    RECORDS = 1
    SLOTS = 2
    NEAR_FILTER = 3
    FAR_FILTER = 4
    WORDS = 5
    GROUPS = 6
    LISTS = 7  # The block and allow lists as given, in JSON.
    INFO = 8  # JSON


HEADER_SIZE = PREAMBLE.size + len(Section) * SECTION_ROW.size + CRC.size


class Extent(NamedTuple):
    offset: int
    size: int
    crc: int


class NameRule(IntFlag):
    """Conditions on one name of one entity."""

    NONE = 0
    EXACT_CASE = 1
    DEFINED_ONLY = 2  # Valid only where the document defines it as an abbreviation.
    FALLBACK = 4  # Yields to a plain name of the same type, unless context picks it.


def pack_header(versions: tuple[int, int, int], size: int, extents: list[Extent]) -> bytes:
    header = PREAMBLE.pack(MAGIC, *versions, size)
    header += b"".join(SECTION_ROW.pack(*extent) for extent in extents)
    return header + CRC.pack(zlib.crc32(header))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def document_hash(document_id: str | None) -> int:
    return 0 if document_id is None else hash_of(encode(str(document_id))) or 1
