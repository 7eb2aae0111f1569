"""Tab-separated text: `id, title, abstract` in, and one row for each annotation out."""

import re
from collections.abc import Iterator, Sequence

from mamba.document import Document
from mamba.formats.cells import defused, row_of
from mamba.formats.columns import Columns, find_columns, missing_columns
from mamba.formats.source import InputStream
from mamba.formats.writer import TableWriter
from mamba.mentions import Match
from mamba.tagger import Matches

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_OPENS_CELL = re.compile(r'\t"(?:[^"\t]++|"")*+$')
_CLOSES_CELL = re.compile(r'(?:[^"\t]++|"")*+"(?:\t|$)')
_ROWS_ABOVE_HEADER = 20


def read(source: InputStream) -> Iterator[Document]:
    rows = _rows(source)
    top: list[list[str]] = []
    for number, cells in rows:
        # A row with only a first cell is a title if a header follows, and else an empty document.
        is_lone_cell = len(cells) > 1 and not any(cells[1:]) and len(top) < _ROWS_ABOVE_HEADER
        if not is_lone_cell and (columns := _header(source, number, cells)):
            yield from _under_header(source, cells, columns, rows)
            return
        top.append(cells)
        if not is_lone_cell:
            break
    yield from map(_document, top)
    yield from (_document(row) for _, row in rows)


def _under_header(
    source: InputStream, header: list[str], columns: Columns, rows: Iterator[tuple[int, list[str]]]
) -> Iterator[Document]:
    # Files joined with `cat` keep a header each.
    for count, (number, cells) in enumerate((row for row in rows if row[1] != header), 1):
        if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
            source.reject(number, f"this row has {len(cells)} cells and the header {len(header)}")
        else:
            yield columns.document(cells, count)


def _rows(source: InputStream) -> Iterator[tuple[int, list[str]]]:
    one_column = source.options.text_columns and not source.options.id_column
    for number, line in _rejoined(source.lines()):
        if not line or line.isspace():
            continue
        cells = line.split("\t")
        if len(cells) == 1 and not one_column:
            source.reject(number, "expected id, title and abstract with tabs between; found no tab")
        else:
            yield number, _unquoted(cells) if '"' in line else cells


def _rejoined(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Mend a row that a spreadsheet wrote with a line end in a quoted cell.

    A quote that is still open at the next tab was only text, so it never swallows another row.
    """
    held: list[tuple[int, str]] = []
    for number, line in lines:
        if held and _CLOSES_CELL.match(line):
            held.append((number, line))
            if not _OPENS_CELL.search(line):
                yield held[0][0], "\n".join(part for _, part in held)
                held = []
        elif held and "\t" not in line:
            held.append((number, line))
        else:
            yield from held
            held = [(number, line)] if '"' in line and _OPENS_CELL.search(line) else []
            if not held:
                yield number, line
    yield from held


def _unquoted(cells: list[str]) -> list[str]:
    """Undo a spreadsheet's quoting. A title that merely is a quotation keeps its marks."""
    all_quoted = cells[0].startswith('"')
    return [
        cell[1:-1].replace('""', '"')
        if (all_quoted or '""' in cell or "\n" in cell) and _QUOTED.fullmatch(cell)
        else cell
        for cell in cells
    ]


def _header(source: InputStream, number: int, cells: list[str]) -> Columns | None:
    options = source.options
    columns = find_columns(cells, options)
    if options.id_column or options.text_columns:
        if columns is None:
            raise source.error(number, missing_columns(cells, options))
        return columns
    # "1, Title, Abstract" is a document; a header names its first column too.
    if columns and (columns.id is not None or any(index == 0 for _, index in columns.texts)):
        return columns
    return None


def _document(cells: list[str]) -> Document:
    if len(cells) == 2:
        return Document(cells[0].strip(), cells[1])
    abstract = cells[2] if len(cells) == 3 else "\t".join(cells[2:]).rstrip("\t")
    return Document.from_sections(cells[0].strip(), (("title", cells[1]), ("abstract", abstract)))


_NEEDS_ESCAPE = re.compile("[\\\\\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")
_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}


class FormatWriter(TableWriter):
    extension = ".tsv"
    media_type = "text/tab-separated-values; charset=utf-8"
    delimiter, line_end = "\t", "\n"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        id_ = _cell(document.id)
        rows = ((id_, *row_of(match, _cell, self.scores)) for match in matches)
        return "".join("\t".join(row) + "\n" for row in rows).encode()

    def encode(self, document: Document, matches: Sequence[Match] | None = None) -> bytes:
        # The tagger's matches can write themselves, unless a cell needs care.
        if isinstance(matches, Matches) and (
            plain := matches.to_plain_tsv(_cell(document.id), self.scores)
        ):
            return plain
        return super().encode(document, matches)


def _cell(text: str) -> str:
    if text[:1].isalnum() and text.isprintable() and "\\" not in text:
        return text  # Most cells, and far sooner than the patterns can say so.
    return defused(_NEEDS_ESCAPE.sub(_escape, text))


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}"
