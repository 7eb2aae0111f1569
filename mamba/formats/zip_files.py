"""Opening a zip file, which a workbook is too, within a meter's limits."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from mamba.budget import is_counted
from mamba.errors import InputError
from mamba.formats.metering import Meter

_ENTRY = b"PK\x01\x02"
_BYTES_PER_ENTRY = 800
_PIECE = 1 << 20
# zipfile unpacks a piece of bzip2 or LZMA whole, however large that gets.
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1


@contextmanager
def opened_zip(stream: IO[bytes], refusal: str, meter: Meter) -> Iterator[zipfile.ZipFile]:
    """`stream` must be able to seek. `refusal` starts the message for a damaged file."""
    with meter.keeping() as keep:
        while is_counted() and (piece := stream.read(_PIECE)):
            keep(piece.count(_ENTRY) * _BYTES_PER_ENTRY + len(piece))
        try:
            try:
                archive = zipfile.ZipFile(stream)
            except (ValueError, NotImplementedError) as error:
                raise zipfile.BadZipFile(error) from None
            with archive:
                yield archive
        except zipfile.BadZipFile as error:
            raise InputError(f"{refusal}: {error!s:.200}") from None


def opened_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, meter: Meter) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise zipfile.BadZipFile("it has a password; unpack it first")
    if meter.limit is not None and entry.compress_type not in _BOUNDED:
        raise zipfile.BadZipFile("it is compressed in an unusual way; zip it again with Deflate")
    meter.count_packed(entry.compress_size)  # Many entries may point to the same bytes.
    try:
        return archive.open(entry)
    except (ValueError, NotImplementedError, OverflowError, OSError) as error:
        raise zipfile.BadZipFile(error) from None
