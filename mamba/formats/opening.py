"""From a file's bytes to its reader: decompressing, choosing the format, and decoding."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import IO, Any

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats.cost import plain_text_cost, reading_cost
from mamba.formats.detection import (
    ARCHIVES,
    COMPRESSED,
    HEAD_BYTES,
    PACKED_FORMATS,
    chosen_format,
    format_by_extension,
    likely_table,
)
from mamba.formats.metering import Meter, resumed
from mamba.formats.registry import reader_module
from mamba.formats.source import FileRecord, InputStream

_DECOMPRESSORS: tuple[Callable[[IO[bytes]], Any], ...] = (gzip.open, bz2.open, lzma.open)
# Enough for every signature, of which tar's lies furthest in.
_SIGNATURE_BYTES = 512
_PIECE = 1 << 16
# Whoever exports these chooses the fields, and may forget the abstract.
_EXPORTS = frozenset({
    "tsv", "csv", "xlsx", "jsonl", "ris", "endnote", "endnote-xml", "wos", "refworks", "bibtex",
})  # fmt: skip


def decompressed(stream: IO[bytes], meter: Meter, size: int) -> tuple[bytes, IO[bytes]]:
    """The first `size` bytes of the content, and the rest."""
    stream = resumed(b"", stream)
    head = stream.read(size)
    if (found := COMPRESSED.match(head)) and found.lastindex:
        stream = _DECOMPRESSORS[found.lastindex - 1](meter.packing(stream, head))
        head = stream.read(size)
    return head, stream


def records_in(source: InputStream, stream: IO[bytes], asked: str | None) -> Iterator[FileRecord]:
    """`source` gives all but the stream."""
    name, options, meter = source.name, source.options, source.meter
    size = _SIGNATURE_BYTES if asked or format_by_extension(name) else HEAD_BYTES
    head, rest = decompressed(stream, meter, size)
    format = chosen_format(name, head, asked, options)
    module = reader_module(format)
    cost = plain_text_cost if format == "text" else reading_cost
    if format in PACKED_FORMATS:
        whole = meter.packing(rest, head)
        file = source.file if isinstance(rest, io.BufferedReader) else None  # Not decompressed.
        member_format = None if asked in ARCHIVES else asked
        source = replace(source, stream=whole, file=file, member_format=member_format)
    elif options.encoding and not head.startswith(codecs.BOM_UTF8):
        recoded = _Recoded(meter.packing(rest, head), options.encoding, source)
        source = replace(source, stream=meter.content(io.BufferedReader(recoded), cost=cost))
    else:
        source = replace(source, stream=meter.content(rest, head, cost))
    if format == "text" and not asked and (table := likely_table(head, options)):
        source.note(
            f"read as one text; if each row is a document, rename it to .{table},"
            f" or use the option `format={table}`"
        )
    records: Iterator[FileRecord] = module.read(source)
    return _noting_bare_titles(source, records) if format in _EXPORTS else records


def _noting_bare_titles(source: InputStream, records: Iterator[FileRecord]) -> Iterator[FileRecord]:
    has_titles = False
    for record in records:
        yield record
        if isinstance(record, Document) and record.text:
            if [section.name for section in record.sections] != ["title"]:
                del record
                yield from records
                return
            has_titles = True
    if has_titles and not source.options.text_columns:
        source.note("found titles but no abstracts; if there should be some, export them too")


class _Recoded(io.RawIOBase):
    """As UTF-8, with the byte order mark that overrules what XML or HTML declares inside.

    A byte that means nothing stays one, so that its reader names the line.
    """

    def __init__(self, stream: IO[bytes], encoding: str, source: InputStream) -> None:
        self._text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
        self._source = source
        self._ready = io.BytesIO()
        self._mark = "\ufeff"

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._ready.readinto(buffer):
            return size
        try:
            text = self._mark + self._text.read(_PIECE).removeprefix(self._mark)
            self._ready, self._mark = io.BytesIO(text.encode("utf-8", "surrogateescape")), ""
        except UnicodeError:
            raise InputError(f"{self._source.name}: {self._source.undecodable}") from None
        return self._ready.readinto(buffer)
