"""Reading documents from a path or a binary stream."""

import gzip
import io
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from typing import IO, Any, TypeVar, cast

from mamba.budget import Scope, hold, is_counted
from mamba.document import Document
from mamba.errors import LimitError
from mamba.files import StrPath, open_binary, reading
from mamba.formats.cost import reading_cost
from mamba.formats.detection import GZIP_MAGIC, HEAD_BYTES, format_by_content, format_by_extension
from mamba.formats.options import ReadOptions
from mamba.formats.registry import reader_module
from mamba.formats.source import FileRecord, InputStream, RecordError

T = TypeVar("T")
_DEFAULTS = ReadOptions()


def read_records(
    source: StrPath | IO[bytes],
    format: str | None = None,
    *,
    name: str | None = None,
    options: ReadOptions = _DEFAULTS,
    on_error: Callable[[RecordError], None] | None = None,
) -> Iterator[FileRecord]:
    """Documents and deletions, in the file's order. A stream is left open.

    `name` stands for the source in errors, detection and ids. `on_error` is given each bad record,
    and reading goes on; a fault that ends the file, such as broken XML, is raised all the same.
    """
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else "stdin")
    with _opened(source, name) as stream:
        format = format or format_by_extension(name)
        head = stream.read(0 if format else HEAD_BYTES)
        module = reader_module(format or format_by_content(name, head))
        with _resumed(head, stream, name, options.max_bytes, is_charged=is_counted()) as whole:
            yield from _each_in_a_scope(module.read(InputStream(name, whole, options, on_error)))


def _each_in_a_scope(records: Iterator[FileRecord]) -> Iterator[FileRecord]:
    """What was charged for a record is given back once it is built."""
    while True:
        with Scope():
            record = next(records, None)
        if record is None:
            return
        yield record


def read(
    source: StrPath | IO[bytes],
    format: str | None = None,
    *,
    name: str | None = None,
    options: ReadOptions = _DEFAULTS,
    on_error: Callable[[RecordError], None] | None = None,
) -> Iterator[Document]:
    """`read_records`, without the deletions."""
    records = read_records(source, format, name=name, options=options, on_error=on_error)
    return (record for record in records if isinstance(record, Document))


def detect_format(path: StrPath) -> str:
    """The format that `read` would choose. It may read from the file, so do not give it a pipe."""
    if format := format_by_extension(path):
        return format
    with _opened(path, os.fspath(path)) as stream:
        return format_by_content(path, stream.read(HEAD_BYTES))


def on_own_thread(reading: Callable[[], T]) -> T:
    """How a server reads what a caller sent: from start to end on a thread that then ends.

    lxml frees a tree with the names of the thread that parses, so a reader that is resumed on
    another corrupts the heap. It also keeps every tag name that a thread has seen while that lives.
    """
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1, "read") as thread:
        try:
            result = thread.submit(copy_context().run, reading)
        except RuntimeError as error:
            raise MemoryError from error
        return result.result()


@contextmanager
def _opened(source: StrPath | IO[bytes], name: str) -> Iterator[IO[bytes]]:
    with reading(name), ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(open_binary(source))
        magic = source.read(len(GZIP_MAGIC))
        stream = _resumed(magic, source, name)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if magic == GZIP_MAGIC else stream


def _resumed(
    head: bytes, rest: IO[bytes], name: str, limit: int | None = None, *, is_charged: bool = False
) -> io.BufferedReader:
    return io.BufferedReader(_Resumed(head, rest, name, limit, is_charged), 1 << 16)


class _Resumed(io.RawIOBase):
    """The bytes already taken from a stream that cannot seek, and then the rest of it."""

    def __init__(
        self, head: bytes, rest: IO[bytes], name: str, limit: int | None, is_charged: bool
    ) -> None:
        self._head = io.BytesIO(head)
        # read1 hands over what a pipe has now, and does not wait for a full buffer.
        self._read = getattr(rest, "read1", rest.read)
        self._name, self._limit, self._count = name, limit, 0
        self._is_charged = is_charged
        self._ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer))
        if len(data) < len(buffer) and not self._ended:
            more = self._read(len(buffer) - len(data))
            # Asked again, a terminal would wait for a second Ctrl-D.
            self._ended = not more
            data += more
        self._count += len(data)
        if self._limit is not None and self._count > self._limit:
            raise LimitError(f"{self._name} holds more than the limit of {self._limit:,} bytes")
        if self._is_charged:
            hold(f"a record of {self._name:.100}", reading_cost(data))
        buffer[: len(data)] = data
        return len(data)
