"""Reading the starter's files, whose million lines every new user waits for."""

from collections.abc import Generator
from pathlib import Path

from mamba.files import open_binary

_BLOCK_BYTES = 1 << 18


def lines_of(path: Path) -> Generator[str, None, None]:
    """Without their line feeds. The decompressor's memory is free once the last is read."""
    with open_binary(path) as stream:
        while block := stream.read(_BLOCK_BYTES) + stream.readline():
            yield from block.decode().removesuffix("\n").split("\n")
