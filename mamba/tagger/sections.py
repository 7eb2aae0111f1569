"""Writes the sections of an index one after another, with their checksums."""

import hashlib
import zlib
from typing import IO

from mamba.tagger._kernel import FOLD_VERSION, FORMAT_VERSION
from mamba.tagger.layout import HEADER_SIZE, Extent, pack_header

_ALIGNMENT = 64


class SectionWriter:
    def __init__(self, stream: IO[bytes], profile: int) -> None:
        self._stream = stream
        self._versions = (FORMAT_VERSION, FOLD_VERSION, profile)
        self._extents: list[Extent] = []
        self.digest = hashlib.sha256(repr(self._versions).encode())
        stream.write(bytes(HEADER_SIZE))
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

    def end_section(self, data: bytes | bytearray) -> None:
        self.write(data)
        self._extents.append(Extent(self._offset, self.size, self._crc))
        self._start_section()

    def write_header(self) -> None:
        size = self._stream.tell()
        self._stream.seek(0)
        self._stream.write(pack_header(self._versions, size, self._extents))
