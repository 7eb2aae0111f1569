"""Sizes the hash table, and the filters in front of it."""

_SLOTS_PER_KEY = 1.35
_FILTER_BITS_PER_MARK = 10
_FULLEST_FILTER = 0.27  # With three bits to a mark, about one absent key in forty gets through.


def empty_slots(most_keys: int) -> bytearray:
    return bytearray(8 * (int(most_keys * _SLOTS_PER_KEY) + 1))


def empty_filter(most_marks: int) -> bytearray:
    return bytearray(8 << (most_marks * _FILTER_BITS_PER_MARK // 64).bit_length())


def shrunk(bits: bytearray) -> bytearray:
    """The filter, folded in half while it stays sparse: names share most of their beginnings."""
    while len(bits) > 8:
        half = len(bits) // 2
        view = memoryview(bits)
        folded = int.from_bytes(view[:half], "little") | int.from_bytes(view[half:], "little")
        if folded.bit_count() > half * 8 * _FULLEST_FILTER:
            break
        bits = bytearray(folded.to_bytes(half, "little"))
    return bits
