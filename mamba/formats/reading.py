"""Reading documents from a path or a binary stream."""

import io
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from typing import IO, TypeVar

from mamba.budget import Scope, is_counted
from mamba.document import Document
from mamba.files import StrPath, open_binary, reading
from mamba.formats.detection import HEAD_BYTES, chosen_format
from mamba.formats.metering import Meter, resumed
from mamba.formats.notes import Note, RepeatedIds, log_note
from mamba.formats.opening import decompressed, records_in
from mamba.formats.options import ReadOptions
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
    on_note: Callable[[Note], None] = log_note,
    label: str | None = None,
) -> Generator[FileRecord, None, None]:
    """Documents and deletions, in the file's order. A stream is left open.

    `name` stands for the source in errors, detection and ids. `on_error` is given each bad record,
    and reading goes on; a fault that ends the file, such as broken XML, is raised all the same.
    `label`, for one of several files, goes into the ids that are made up for its documents.
    """
    name = _name_of(source, name)
    meter = Meter(name, options.max_bytes)
    with _opened(source, name) as stream:
        is_plain = isinstance(stream, io.BufferedReader | io.BytesIO) and stream.seekable()
        # Under a limit, every byte has to pass the meter.
        is_free = options.max_bytes is None and not is_counted()
        file = stream if is_plain and is_free and not stream.tell() else None
        unopened = resumed(b"", stream)
        described = InputStream(name, unopened, options, on_error, on_note, meter, label, file)
        yield from _each_in_a_scope(records_in(described, stream, format and format.lower()))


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
    on_note: Callable[[Note], None] = log_note,
) -> Iterator[Document]:
    """`read_records`, without the deletions, and with a note if ids are repeated."""
    name, ids = _name_of(source, name), RepeatedIds()
    for record in read_records(
        source, format, name=name, options=options, on_error=on_error, on_note=on_note
    ):
        if isinstance(record, Document):
            ids.add(record.id)
            yield record
    if message := ids.message():
        on_note(Note(f"{name}: {message}"))


def detect_format(
    source: StrPath | IO[bytes], *, name: str | None = None, options: ReadOptions = _DEFAULTS
) -> str:
    """The format that `read` would choose. It reads from the source, so do not give it a pipe."""
    name = _name_of(source, name)
    with _opened(source, name) as stream:
        head, _ = decompressed(stream, Meter(name, options.max_bytes), HEAD_BYTES)
        return chosen_format(name, head, None, options)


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


def _name_of(source: StrPath | IO[bytes], name: str | None) -> str:
    return name or (os.fspath(source) if isinstance(source, str | os.PathLike) else "stdin")


@contextmanager
def _opened(source: StrPath | IO[bytes], name: str) -> Iterator[IO[bytes]]:
    with reading(name), ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(open_binary(source))
        yield source
