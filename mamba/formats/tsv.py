"""Tab-separated text: `id, title, abstract` in, and one row for each annotation out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from mamba.budget import encoded
from mamba.document import Document
from mamba.formats.cells import defused, row_of
from mamba.formats.columns import find_columns
from mamba.formats.ids import plain_id
from mamba.formats.notes import listed
from mamba.formats.source import InputStream, undecoded
from mamba.formats.table_documents import header_score, read_table
from mamba.formats.tables import DELIMITERS, Table, first_lines, headerless_rows, text_table
from mamba.formats.writer import TableWriter
from mamba.mentions import Match
from mamba.tagger import Matches

_DIGIT = re.compile(r"\d")
_ID = re.compile(r"\s*\S*\d\S*\s*")
_HEADING = re.compile(r"[^\d.]{0,40}\d?")
# Id, title and abstract, which may hold a stray tab.
_MOST_CELLS = 4


def read(source: InputStream) -> Iterator[Document]:
    lines = source.decoded()
    top = first_lines(lines)
    rows = [(line, cells) for line, cells, _ in headerless_rows(top) if any(map(str.strip, cells))]
    # A spreadsheet may have saved it with commas, under its old name.
    delimiters = "\t" if any("\t" in line for line in top) else DELIMITERS
    table = text_table(top, header_score(source), delimiters)
    is_named = source.options.id_column or source.options.text_columns
    if table and (is_named or _has_header(source, table)):
        if whole := text_table(chain(top, lines), header_score(source), delimiters):
            yield from read_table(source, whole)
    elif rows and all(sum(map(bool, cells)) > _MOST_CELLS for _, cells in rows):
        raise source.error(
            rows[0][0],
            f"there are {len(rows[0][1])} columns and no known header;"
            " head those that hold the text 'title', 'abstract' or 'text'",
        )
    elif _starts_with_headings([cells for _, cells in rows]):
        line, headings = rows[0]
        source.note(f"took line {line} for a header, and read {listed(headings)} as id and text")
        yield from _by_position(source, chain(["\n"] * line, top[line:], lines))
    else:
        yield from _by_position(source, chain(top, lines))


def _has_header(source: InputStream, table: Table) -> bool:
    """The row "1, Title, Abstract" is a document, and so is any row below a document."""
    if any(len(row) > 1 and _ID.fullmatch(row[0][:80]) and any(row[1:]) for row in table.above):
        return False
    is_wide = len(table.header) > 3 and all(len(cell) < 80 for cell in table.header)
    if not find_columns(table.header, source.options):
        return is_wide and not _DIGIT.search(table.header[0]) and table.is_recognised
    return not _DIGIT.search(table.header[0]) or table.header[0].lower().startswith("unnamed")


def _starts_with_headings(rows: list[list[str]]) -> bool:
    """Short labels, the first of which is unlike the ids under it."""
    if len(rows) < 2 or len(rows[0]) < 2 or _DIGIT.search(rows[0][0]):
        return False
    are_labels = all(_HEADING.fullmatch(cell) and len(cell.split()) <= 3 for cell in rows[0])
    return are_labels and all(_DIGIT.search(cells[0]) for cells in rows[1:])


def _by_position(source: InputStream, lines: Iterable[str]) -> Iterator[Document]:
    for line, cells, _ in headerless_rows(lines):
        if not (cells[0].strip() or any(map(str.strip, cells))):
            continue
        if undecoded("".join(cells)) is not None:
            source.reject(line, source.undecodable)
        elif len(cells) == 1:
            source.reject(line, "expected id, title and abstract with tabs between; found no tab")
        elif len(cells) == 2:
            yield Document(plain_id(cells[0]), cells[1])
        else:
            abstract = cells[2] if len(cells) == 3 else "\t".join(cells[2:]).rstrip("\t")
            parts = source.without_markup((("title", cells[1]), ("abstract", abstract)))
            yield Document.from_sections(plain_id(cells[0]), parts)


_NEEDS_ESCAPE = re.compile("[\\\\\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")
_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}


class FormatWriter(TableWriter):
    extension = ".tsv"
    media_type = "text/tab-separated-values; charset=utf-8"
    delimiter, line_end = "\t", "\n"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        id_ = _cell(document.id)
        # The tagger's matches can write themselves, unless a cell needs care.
        if isinstance(matches, Matches) and (plain := matches.to_plain_tsv(id_, self.scores)):
            return plain
        rows = ((id_, *row_of(match, _cell, self.scores)) for match in matches)
        return encoded("\t".join(row) + "\n" for row in rows)

    def line(self, cells: Iterable[str]) -> bytes:
        return ("\t".join(map(_cell, cells)) + "\n").encode()


def _cell(text: str) -> str:
    if text[:1].isalnum() and text.isprintable() and "\\" not in text:
        return text  # Most cells, and far sooner than the patterns can say so.
    return defused(_NEEDS_ESCAPE.sub(_escape, text))


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}"
