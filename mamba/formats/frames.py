"""The parts of a spool that is not itself the output: each a length, then MessagePack."""

import struct
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from mamba.errors import MambaError
from mamba.formats.characters import all_well_formed

SPOOL_HEADER = b"mamba-ner spool 1\n"
_LENGTH = struct.Struct("<Q")


def frame(value: Any) -> bytes:
    try:
        data = msgspec.msgpack.encode(value)
    except UnicodeEncodeError:
        data = msgspec.msgpack.encode(all_well_formed(value))
    return _LENGTH.pack(len(data)) + data


def frames(spool: IO[bytes]) -> Iterator[Any]:
    if spool.read(len(SPOOL_HEADER)) != SPOOL_HEADER:
        raise MambaError("the unfinished output is from another release; start the run again")
    try:
        while length := spool.read(_LENGTH.size):
            yield msgspec.msgpack.decode(spool.read(_LENGTH.unpack(length)[0]))
    except (struct.error, msgspec.DecodeError, MemoryError, OverflowError):
        raise MambaError("the unfinished output is damaged; start the run again") from None
