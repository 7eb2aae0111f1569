"""Keeps the buckets of a dictionary's names on disk, so that compiling needs little memory."""

import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path


class Spill:
    def __init__(self, folder: Path) -> None:
        # Beside the index, since the system's temporary folder may be held in memory.
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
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

    def close(self) -> None:
        self._file.close()
