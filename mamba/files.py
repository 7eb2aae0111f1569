"""Opening users' files, and replacing files so that no reader sees half of one."""

import bz2
import codecs
import errno
import fcntl
import gzip
import io
import lzma
import os
import secrets
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from mamba.errors import InputError

try:  # Four times as fast, but it is not built for every Raspberry Pi.
    from isal.igzip import open as _open_gzip
    from isal.igzip_lib import IsalError as _InflateError
except ImportError:
    _open_gzip, _InflateError = gzip.open, zlib.error  # type: ignore[assignment]

__all__ = ["StrPath", "atomic_write", "open_binary", "open_text"]

StrPath = str | os.PathLike[str]

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": _open_gzip,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Python's own codecs, some of which take quadratic time.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape", "utf-7")
_BAD_DATA = (OSError, gzip.BadGzipFile)


def without_compression(path: StrPath) -> Path:
    """`a.tsv.gz` gives `a.tsv`."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path


def check_encoding(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
        is_known = codecs.lookup(name).name not in _NOT_FOR_FILES
    except (LookupError, ValueError):
        is_known = False
    if not is_known:
        raise InputError(f"unknown encoding {name[:80]!r}; common are windows-1252 and utf-16")


@contextmanager
def reading(name: StrPath) -> Iterator[None]:
    """Turn decoding and decompression failures into errors that name the file."""
    try:
        yield
    except UnicodeDecodeError as error:
        encoding = error.encoding.upper().removesuffix("-SIG")
        raise InputError(
            f"{name} is not {encoding} text ({error.reason}); save it as UTF-8"
        ) from None
    except UnicodeError as error:  # UTF-16 without a byte order mark.
        raise InputError(f"{name} cannot be decoded: {error}") from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error, _InflateError) as error:  # type: ignore[misc]
        # bz2 raises a bare OSError. One from the system has a number.
        if isinstance(error, OSError) and (error.errno or type(error) not in _BAD_DATA):
            raise
        raise InputError(f"{name} cannot be decompressed: {error}") from None


@contextmanager
def open_binary(path: StrPath) -> Iterator[IO[bytes]]:
    """Open a file for reading, decompressed if its extension says so."""
    opener = _DECOMPRESSORS.get(Path(path).suffix.lower(), open)
    with reading(path), opener(path, "rb") as stream:
        yield stream


@contextmanager
def open_text(
    path: StrPath,
    newline: str | None = None,
    *,
    encoding: str | None = None,
    errors: str = "strict",
) -> Iterator[IO[str]]:
    """`open_binary`, by default as UTF-8 with or without a byte order mark."""
    if encoding is None or codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    with open_binary(path) as stream:
        yield io.TextIOWrapper(stream, encoding, errors, newline)


@contextmanager
def atomic_write(path: StrPath) -> Iterator[IO[bytes]]:
    """Write beside `path`, and take its place only if the block succeeds."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        stream = partial.open("x+b")
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    try:
        with stream:
            yield stream
            stream.flush()
            sync(stream.fileno())
        partial.replace(path)
        sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def sync(descriptor: int) -> None:
    """Make what was written survive a power cut. On macOS, fsync leaves it in the drive's cache."""
    if full := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):  # Not every file system has it.
            fcntl.fcntl(descriptor, full)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """The same for the names in a folder, where its file system and permissions allow."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def unless_disk_is_full() -> Iterator[None]:
    """For what can wait until there is room."""
    try:
        yield
    except OSError as error:
        if not is_disk_full(error):
            raise
