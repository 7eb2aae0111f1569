"""Reading and writing documents. Each format is one module, imported when it is first used."""

from mamba.formats.cells import defused
from mamba.formats.characters import one_line, xml_escaped
from mamba.formats.compression import COMPRESSORS
from mamba.formats.detection import (
    GZIP_MAGIC,
    READ_EXTENSIONS,
    format_by_content,
    format_by_extension,
    output_format,
    unpacked,
)
from mamba.formats.markup import may_have_inline_markup, without_inline_markup
from mamba.formats.options import BIOC_OFFSETS, ReadOptions, WriteOptions
from mamba.formats.reading import detect_format, on_own_thread, read, read_records
from mamba.formats.registry import READ_FORMATS, WRITE_FORMATS
from mamba.formats.shown import Shown, spliced, splices
from mamba.formats.source import Deletion, RecordError
from mamba.formats.writer import Writer
from mamba.formats.writing import get_writer, write

__all__ = [
    "BIOC_OFFSETS",
    "COMPRESSORS",
    "GZIP_MAGIC",
    "READ_EXTENSIONS",
    "READ_FORMATS",
    "WRITE_FORMATS",
    "Deletion",
    "ReadOptions",
    "RecordError",
    "Shown",
    "WriteOptions",
    "Writer",
    "defused",
    "detect_format",
    "format_by_content",
    "format_by_extension",
    "get_writer",
    "may_have_inline_markup",
    "on_own_thread",
    "one_line",
    "output_format",
    "read",
    "read_records",
    "spliced",
    "splices",
    "unpacked",
    "without_inline_markup",
    "write",
    "xml_escaped",
]
