"""Compressing an output as its name asks."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from mamba.errors import InputError
from mamba.formats.writer import Writer

# Each wraps a stream and leaves it open. Each format reads several pieces in a row as one.
COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda output: gzip.GzipFile("", "wb", 6, output, mtime=0),
    ".bz2": lambda output: bz2.BZ2File(output, "wb"),
    ".xz": lambda output: lzma.LZMAFile(output, "wb", preset=1),  # noqa: SIM115
}


def compression_of(path: Path, writer: Writer) -> str | None:
    """A key of `COMPRESSORS`, if the name ends in one."""
    suffix = path.suffix.lower()
    if suffix in COMPRESSORS and writer.needs_assembly:
        raise InputError(f"this format is not written compressed; take {suffix} off the name")
    return suffix if suffix in COMPRESSORS else None
