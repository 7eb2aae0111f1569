"""TSV and CSV with a last column, `page`, for a run that reads PDFs."""

import io
import re
from collections.abc import Sequence
from typing import IO

from mamba.budget import encoded
from mamba.document import Document
from mamba.formats.pages import page_finder
from mamba.formats.writer import FlatWriter, Writer
from mamba.mentions import Match

_DELIMITERS = {".tsv": "\t", ".csv": ","}
_PAGE_COLUMN = re.compile(rb"[\t,]page(?=\r?\n)")
_LONGEST_HEADER = 1000


def with_pages(writer: Writer) -> Writer:
    """Any other format is left as it is."""
    is_table = getattr(writer, "extension", None) in _DELIMITERS
    return _PagedTable(writer) if is_table else writer


def is_written_by(writer: Writer, stream: IO[bytes]) -> bool:
    """`writer.recognises`, with or without the column."""
    if getattr(writer, "extension", None) in _DELIMITERS:
        stream = io.BytesIO(_PAGE_COLUMN.sub(b"", stream.readline(_LONGEST_HEADER)))
    return writer.recognises(stream)


class _PagedTable(FlatWriter):
    def __init__(self, table: Writer) -> None:
        super().__init__(table.options)
        self._table = table
        vars(self).update(extension=table.extension, media_type=table.media_type)
        self.header = self._extended(table.header, "page").encode()

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        page_at = page_finder(document) or (lambda _: None)
        bare = Document(document.id, "")
        return encoded(
            self._extended(self._table.encode(bare, [match]), page_at(match.start) or "")
            for match in matches
        )

    def _extended(self, row: bytes, cell: object) -> str:
        cells = (text := row.decode()).rstrip("\r\n")
        return f"{cells}{_DELIMITERS[self._table.extension]}{cell}{text[len(cells) :]}"
