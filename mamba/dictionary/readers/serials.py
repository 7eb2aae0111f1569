"""A map from 32-bit serials to 48-bit numbers in eight bytes an entry, whatever their order."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator

_VALUE_BITS = 48
_VALUE = (1 << _VALUE_BITS) - 1


class SerialMap:
    """Call `add` for each serial, then `seal`, and only then the other methods.

    The high half of a serial selects a bucket. An entry holds the low half above the value, so
    sorting a bucket sorts it by serial, and never needs more than 65,536 Python objects.
    """

    def __init__(self) -> None:
        self._buckets = [array("Q") for _ in range(1 << 16)]

    def add(self, serial: int, value: int) -> None:
        self._buckets[serial >> 16].append((serial & 0xFFFF) << _VALUE_BITS | value)

    def seal(self) -> Iterator[int]:
        """A serial that was added again keeps its lowest value. Yields the other values."""
        for high, bucket in enumerate(self._buckets):
            if bucket:
                kept, previous = array("Q"), -1
                for entry in sorted(bucket):
                    if entry >> _VALUE_BITS == previous:
                        yield entry & _VALUE
                    else:
                        kept.append(entry)
                        previous = entry >> _VALUE_BITS
                self._buckets[high] = kept

    def find(self, serial: int) -> tuple[int, int] | None:
        """The serial's place, for `replace`, and its value."""
        bucket, low = self._buckets[serial >> 16], serial & 0xFFFF
        # Serials mostly count up without a gap.
        if low < len(bucket) and (entry := bucket[low]) >> _VALUE_BITS == low:
            return low, entry & _VALUE
        place = bisect_left(bucket, low << _VALUE_BITS)
        if place < len(bucket) and (entry := bucket[place]) >> _VALUE_BITS == low:
            return place, entry & _VALUE
        return None

    def replace(self, serial: int, place: int, value: int) -> None:
        self._buckets[serial >> 16][place] = (serial & 0xFFFF) << _VALUE_BITS | value

    def serials_below(self, limit: int) -> Iterator[int]:
        """The serials whose value is under the limit."""
        for high, bucket in enumerate(self._buckets):
            for entry in bucket:
                if entry & _VALUE < limit:
                    yield high << 16 | entry >> _VALUE_BITS
