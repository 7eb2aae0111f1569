"""Tar archives, read as a stream."""

import tarfile
from collections.abc import Iterator
from typing import IO, Any

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats.archives import Member, member_path, read_members
from mamba.formats.source import InputStream

_LONGEST_HEADER = 1 << 17
_MOST_GLOBAL_FIELDS = 100


def read(source: InputStream) -> Iterator[Document]:
    try:
        yield from read_members(source, _members(source.stream))
    except tarfile.TarError as error:
        raise InputError(f"{source.name} cannot be unpacked: {error!s:.200}") from None


class _Guarded:
    """tarfile takes a member's header into memory, however long that says it is."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.room = _LONGEST_HEADER
        self.has_ended = False

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.room -= len(data)
        self.has_ended = not data
        if self.room < 0:
            raise tarfile.ReadError("a member's header is too long")
        return data


def _members(stream: IO[bytes]) -> Iterator[Member]:
    guarded: Any = _Guarded(stream)
    try:
        with tarfile.open(fileobj=guarded, mode="r|") as archive:
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                if len(archive.pax_headers) > _MOST_GLOBAL_FIELDS or entry.size < 0:
                    raise tarfile.ReadError("a member's header makes no sense")
                guarded.room = entry.size + _LONGEST_HEADER
                path = member_path(entry.name) if entry.isfile() else None
                if path and (content := archive.extractfile(entry)):
                    yield Member(path, content)
                archive.fileobj.seek(archive.offset)
                guarded.room = _LONGEST_HEADER
    except InputError:
        raise
    except (RecursionError, ValueError, IndexError, OverflowError) as error:
        raise tarfile.ReadError(error) from None
    # tarfile takes an archive that is cut within a header for a whole one.
    if guarded.has_ended:
        raise tarfile.ReadError("it is cut short")
