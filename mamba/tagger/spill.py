"""Sorts a dictionary's entries on disk, so that compiling needs little memory."""

import marshal
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

# key, text as written, kind (0 for any name), packed item
Entry = tuple[bytes, str, int, bytes]

_ENTRIES_IN_MEMORY = 200_000
_BUCKETS_PER_LENGTH = 16
_LONGEST_APART = 127


class Spill:
    """Gives entries back in sorted batches, with all those of a key in one batch.

    Short keys come first. They are the ones that texts hit, so a server touches few pages.
    """

    def __init__(self, folder: Path) -> None:
        # Beside the index, since the system's temporary folder may be held in memory.
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._pending: list[Entry] = []
        self._chunks: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.count = 0
        self.key_bytes = 0

    def add(self, entry: Entry) -> None:
        self._pending.append(entry)
        if len(self._pending) == _ENTRIES_IN_MEMORY:
            self.flush()

    def flush(self) -> None:
        buckets: defaultdict[int, list[Entry]] = defaultdict(list)
        for entry in self._pending:
            size = len(entry[0])
            self.key_bytes += size
            length_class = size if size < _LONGEST_APART else _LONGEST_APART
            bucket = length_class * _BUCKETS_PER_LENGTH + crc32(entry[0]) % _BUCKETS_PER_LENGTH
            buckets[bucket].append(entry)
        self.count += len(self._pending)
        self._pending = []
        for bucket, entries in buckets.items():
            offset = self._file.tell()
            self._chunks[bucket].append((offset, self._file.write(marshal.dumps(entries, 2))))

    def batches(self) -> Iterator[list[Entry]]:
        for _, chunks in sorted(self._chunks.items()):
            entries: list[Entry] = []
            for offset, size in chunks:
                self._file.seek(offset)
                entries += marshal.loads(self._file.read(size))
            entries.sort()
            yield entries

    def close(self) -> None:
        self._file.close()
