"""Packs sorted entries into records, and builds the hash table and filters that lead to them."""

from collections.abc import Iterator

from mamba.tagger._kernel import insert_keys
from mamba.tagger.guards import name_kind
from mamba.tagger.layout import (
    DOCUMENT,
    ENTRY_HEAD,
    ENTRY_NOT_LAST,
    MAX_FIELD,
    SENSE,
    EntryKind,
)
from mamba.tagger.spill import Entry

_SLOTS_PER_KEY = 1.35
_FILTER_BITS_PER_MARK = 10
_FULLEST_FILTER = 0.27  # With three bits to a mark, about one absent key in forty gets through.


def _spellings(entries: list[Entry]) -> Iterator[tuple[bytes, str, int, list[bytes]]]:
    """Gather the distinct items of entries that differ in nothing else."""
    key, text, kind, item = entries[0]
    items = [item]
    for next_key, next_text, next_kind, item in entries:
        if next_text == text and next_kind == kind:
            if item == items[-1]:
                continue
            if len(items) < MAX_FIELD:
                items.append(item)
                continue
        yield key, text, kind, items
        key, text, kind, items = next_key, next_text, next_kind, [item]
    yield key, text, kind, items


def pack_records(entries: list[Entry], start: int) -> tuple[bytearray, dict[bytes, int]]:
    """The records of one batch, and the offset of each key's when they are written at `start`."""
    records = bytearray()
    offsets: dict[bytes, int] = {}
    kind_at = 0
    for key, text, kind, items in _spellings(entries):
        if key in offsets:
            records[kind_at] |= ENTRY_NOT_LAST
        else:
            offsets[key] = start + len(records)
        count = len(items) if items[0] else 0
        if count > 1:  # Packed numbers sort by their low bytes; the kernel wants their values.
            items.sort(key=SENSE.unpack if kind == EntryKind.NAME else DOCUMENT.unpack)
        written = text.encode("utf-8", "surrogatepass")
        records += ENTRY_HEAD.pack(len(written), count, kind or name_kind(text, key))
        kind_at = len(records) - 1
        records += written
        records += b"".join(items)
    return records, offsets


class Table:
    def __init__(self, key_count: int, key_bytes: int) -> None:
        self.slots = bytearray(8 * (int(key_count * _SLOTS_PER_KEY) + 1))
        self.near_filter = _empty_filter(key_count)
        self.far_filter = _empty_filter(key_bytes // 8)

    def insert(self, offsets: dict[bytes, int]) -> None:
        insert_keys(self.slots, self.near_filter, self.far_filter, offsets)


def _empty_filter(most_marks: int) -> bytearray:
    return bytearray(8 << (most_marks * _FILTER_BITS_PER_MARK // 64).bit_length())


def shrink_filter(bits: bytearray) -> bytearray:
    """Fold the filter in half while it stays sparse: names share most of their beginnings."""
    while len(bits) > 8:
        half = len(bits) // 2
        view = memoryview(bits)
        folded = int.from_bytes(view[:half], "little") | int.from_bytes(view[half:], "little")
        if folded.bit_count() > half * 8 * _FULLEST_FILTER:
            break
        bits = bytearray(folded.to_bytes(half, "little"))
    return bits
