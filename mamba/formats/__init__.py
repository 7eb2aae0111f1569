"""Reading and writing documents. Each format is one module, imported when it is first used."""

from mamba.formats.detection import READ_EXTENSIONS, output_format
from mamba.formats.options import ReadOptions, WriteOptions
from mamba.formats.reading import detect_format, read, read_records
from mamba.formats.registry import READ_FORMATS, WRITE_FORMATS
from mamba.formats.source import Deletion, RecordError
from mamba.formats.writer import Writer
from mamba.formats.writing import get_writer, write

__all__ = [
    "READ_EXTENSIONS",
    "READ_FORMATS",
    "WRITE_FORMATS",
    "Deletion",
    "ReadOptions",
    "RecordError",
    "WriteOptions",
    "Writer",
    "detect_format",
    "get_writer",
    "output_format",
    "read",
    "read_records",
    "write",
]
