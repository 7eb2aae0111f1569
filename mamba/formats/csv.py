"""CSV with a header: documents in, as spreadsheets save them, and a row for each annotation out."""

import csv
import io
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from mamba.document import Document
from mamba.formats.cells import defused, row_of
from mamba.formats.characters import utf8
from mamba.formats.columns import Columns, find_columns, missing_columns
from mamba.formats.source import NOT_UTF8, InputStream, undecoded
from mamba.formats.writer import TableWriter
from mamba.mentions import Match

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 20

# The default refuses a cell above 128 KB, which one full text exceeds.
csv.field_size_limit(sys.maxsize)


def read(source: InputStream) -> Iterator[Document]:
    lines = source.decoded(newline="")
    top = list(islice(lines, _LINES_ABOVE_HEADER + 1))
    if not any(map(str.strip, top)):
        return
    rows = [_split(line) for line in top]
    found = [find_columns(cells, source.options) for _, cells in rows]
    # The header is the row that names the most columns that we know; failing that, the fullest.
    if any(found):
        scores = [len(c.texts) + (c.id is not None) if c else 0 for c in found]
    else:
        scores = [sum(map(bool, cells)) for _, cells in rows]
    at = scores.index(max(scores))
    (delimiter, header), columns = rows[at], found[at]
    if any(undecoded(line) is not None for line in top[: at + 1]):
        raise source.error(at + 1, NOT_UTF8)
    if columns is None:
        raise source.error(at + 1, missing_columns(header, source.options))
    # Strict, or one unclosed quote would silently swallow the rows after it.
    reader = csv.reader(
        chain(top[at:], lines),
        delimiter=delimiter,
        skipinitialspace=f"{delimiter} " in top[at],
        strict=True,
    )
    yield from _documents(source, reader, columns, at + 1)


def _split(line: str) -> tuple[str, list[str]]:
    """Split at whichever delimiter gives the most cells."""
    splits = ((mark, next(csv.reader([line], delimiter=mark), [])) for mark in _DELIMITERS)
    return max(splits, key=lambda split: len(split[1]))


def _documents(
    source: InputStream, rows: "Reader", columns: Columns, header_line: int
) -> Iterator[Document]:
    header: list[str] = []
    count = 0
    while True:
        number = header_line + rows.line_num
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            last = header_line + rows.line_num - 1
            source.reject(number, f"a quote here is not closed properly by line {last} ({error})")
            continue
        if not header:
            header = cells
        elif cells != header and any(map(str.strip, cells)):
            count += 1
            if any(undecoded(cell) is not None for cell in cells):
                source.reject(number, NOT_UTF8)
            elif any(map(str.strip, cells[len(header) :])):
                source.reject(
                    number,
                    f"this row has {len(cells)} cells and the header {len(header)};"
                    f" put quotes around a cell that holds {rows.dialect.delimiter!r}",
                )
            else:
                yield columns.document(cells, count)


class FormatWriter(TableWriter):
    extension = ".csv"
    media_type = "text/csv; charset=utf-8"
    delimiter, line_end = ",", "\r\n"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        id_, output = defused(document.id), io.StringIO()
        csv.writer(output).writerows((id_, *row_of(m, defused, self.scores)) for m in matches)
        return utf8(output.getvalue())
