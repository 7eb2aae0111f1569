"""Reading and writing documents. Each format is one module, imported when it is first used."""

from mamba.formats.cells import defused
from mamba.formats.characters import one_line, xml_escaped
from mamba.formats.compression import COMPRESSORS
from mamba.formats.detection import (
    READ_EXTENSIONS,
    format_by_extension,
    is_packed,
    output_format,
)
from mamba.formats.headings import Headings, headings_in
from mamba.formats.markup import may_have_inline_markup, without_inline_markup
from mamba.formats.notes import Note, RepeatedIds, reworded
from mamba.formats.options import BIOC_OFFSETS, ReadOptions, WriteOptions
from mamba.formats.paged_tables import with_pages
from mamba.formats.pages import page_finder
from mamba.formats.reading import detect_format, on_own_thread, read, read_records
from mamba.formats.registry import READ_FORMATS, WRITE_FORMATS
from mamba.formats.shown import Shown, spliced, splices
from mamba.formats.source import Deletion, RecordError
from mamba.formats.writer import TableWriter, Writer
from mamba.formats.writing import get_writer, write

__all__ = [
    "BIOC_OFFSETS",
    "COMPRESSORS",
    "READ_EXTENSIONS",
    "READ_FORMATS",
    "WRITE_FORMATS",
    "Deletion",
    "Headings",
    "Note",
    "ReadOptions",
    "RecordError",
    "RepeatedIds",
    "Shown",
    "TableWriter",
    "WriteOptions",
    "Writer",
    "defused",
    "detect_format",
    "format_by_extension",
    "get_writer",
    "headings_in",
    "is_packed",
    "may_have_inline_markup",
    "on_own_thread",
    "one_line",
    "output_format",
    "page_finder",
    "read",
    "read_records",
    "reworded",
    "spliced",
    "splices",
    "with_pages",
    "without_inline_markup",
    "write",
    "xml_escaped",
]
