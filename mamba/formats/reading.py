"""Reading documents from a path or a binary stream."""

import gzip
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from typing import IO, TypeVar, cast

from mamba.budget import Scope
from mamba.document import Document
from mamba.files import StrPath, open_binary, reading
from mamba.formats.detection import GZIP_MAGIC, HEAD_BYTES, format_by_content, format_by_extension
from mamba.formats.metering import Meter, resumed
from mamba.formats.notes import log_note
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
        meter = Meter(name, options.max_bytes)
        with meter.content(stream, head) as whole:
            opened = InputStream(name, whole, options, on_error, log_note, meter)
            yield from _each_in_a_scope(module.read(opened))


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
        stream = resumed(magic, source)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if magic == GZIP_MAGIC else stream
