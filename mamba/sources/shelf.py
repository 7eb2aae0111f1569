"""Where a batch's documents wait between their download and their tagging."""

import os
import tempfile
import weakref
from typing import IO

import msgspec

from mamba.budget import Charge, hold
from mamba.sources.records import Missing, Record

# No task's account covers a batch that waits, so what it keeps in memory is bounded instead.
_MEMORY_BYTES = 600_000
_decode = msgspec.msgpack.Decoder(Record).decode


class Shelf:
    """Documents by id. What does not fit in memory goes to a temporary file."""

    def __init__(self) -> None:
        self._kept: dict[str, Record | Missing | tuple[int, int, int]] = {}
        self._room = _MEMORY_BYTES
        self._file: IO[bytes] | None = None

    def __contains__(self, id: str) -> bool:
        return id in self._kept

    def put(self, document: Record | Missing) -> None:
        if isinstance(document, Missing):
            self._kept[document.id] = document
        elif (size := document.memory) <= self._room:
            self._room -= size
            self._kept[document.id] = document
        else:
            if not self._file:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            with Charge("a document", 2 * size):
                offset = self._file.tell()
                length = self._file.write(msgspec.msgpack.encode(document))
                self._file.flush()
            self._kept[document.id] = offset, length, size

    def get(self, id: str) -> Record | Missing:
        kept = self._kept[id]
        if not isinstance(kept, tuple):
            return kept
        assert self._file
        offset, length, size = kept
        hold("a document", size)
        with Charge("a document", length):
            return _decode(os.pread(self._file.fileno(), length, offset))
