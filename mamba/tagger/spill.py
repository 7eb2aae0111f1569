"""Keeps the buckets of a dictionary's names on disk, so that compiling needs little memory."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import IO


class Spill:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._bounds: defaultdict[int, array[int]] = defaultdict(lambda: array("Q"))
        self.size = 0

    def write(self, bucket: int, part: bytes) -> None:
        self._bounds[bucket].extend((self.size, len(part)))
        self.size += self._file.write(part)

    def buckets(self) -> Iterator[bytearray]:
        for _, bounds in sorted(self._bounds.items()):
            whole = bytearray()
            for offset, size in zip(bounds[::2], bounds[1::2], strict=True):
                self._file.seek(offset)
                whole += self._file.read(size)
            yield whole
