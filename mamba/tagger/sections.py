"""Writes the sections of an index one after another, with their checksums."""

import hashlib
import zlib
from typing import IO

from mamba.tagger._kernel import FOLD_VERSION, FORMAT_VERSION
from mamba.tagger.layout import Extent, header_size, pack_header

_ALIGNMENT = 64


class SectionWriter:
    def __init__(self, stream: IO[bytes], profile: int, most_sections: int) -> None:
        self._stream = stream
        self._versions = (FORMAT_VERSION, FOLD_VERSION, profile)
        self._extents: dict[bytes, Extent] = {}
        # Stored jobs hold fingerprints, so equal content has the one that it had in format 1.
        self.digest = hashlib.sha256(repr((1, FOLD_VERSION, profile)).encode())
        stream.write(bytes(header_size(most_sections)))
        self._start_section()

    def _start_section(self) -> None:
        self._stream.write(bytes(-self._stream.tell() % _ALIGNMENT))
        self._offset = self._stream.tell()
        self._crc = 0
        self.size = 0

    def write(self, data: bytes | bytearray) -> None:
        self._stream.write(data)
        self.digest.update(data)
        self._crc = zlib.crc32(data, self._crc)
        self.size += len(data)

    def derived_section(self, tag: bytes, data: memoryview) -> None:
        """One that follows from the others, and so is left out of the fingerprint."""
        self._stream.write(data)
        self._extents[tag] = Extent(self._offset, data.nbytes, zlib.crc32(data))
        self._start_section()

    def end_section(self, tag: bytes, data: bytes | bytearray) -> None:
        self.write(data)
        self._extents[tag] = Extent(self._offset, self.size, self._crc)
        self._start_section()

    def write_header(self) -> None:
        size = self._stream.tell()
        self._stream.seek(0)
        self._stream.write(pack_header(self._versions, size, self._extents))
