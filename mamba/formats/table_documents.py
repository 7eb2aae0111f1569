"""A document for each row of a table with a header, in text or in a workbook."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from mamba.document import Document
from mamba.formats.columns import (
    REMEDY,
    Columns,
    find_columns,
    is_prose,
    known_headings,
    missing_columns,
)
from mamba.formats.notes import listed
from mamba.formats.source import InputStream, undecoded
from mamba.formats.tables import Score, Table, heading_key

_LONGEST_TITLE_ROW = 200
# What follows the row "TITLE" where Embase has exported its fields by row.
_FIELDS_BY_ROW = ("originaltitle", "authornames")


def header_score(source: InputStream) -> Score:
    return partial(known_headings, options=source.options)


def read_table(source: InputStream, table: Table) -> Iterator[Document]:
    for line, cells in enumerate((*table.above, table.header), 1):
        if undecoded("".join(cells)) is not None:
            raise source.error(line, source.undecodable)
    if not (columns := find_columns(table.header, source.options)):
        raise source.error(table.line, missing_columns(table.header, source.options))
    return documents_in(source, table, columns, count(1))


def documents_in(
    source: InputStream, table: Table, columns: Columns, numbers: Iterator[int]
) -> Iterator[Document]:
    _say_what_is_read(source, table, columns)
    # Whoever names the columns has left the others out on purpose.
    unread = [] if source.options.text_columns else columns.unread
    prose: list[int] = []
    has_text_first, remark = any(at == 0 for _, at in columns.texts), 0
    for line, cells, fault in table.rows:
        if has_text_first and line == table.line + 1 and heading_key(cells[0]) in _FIELDS_BY_ROW:
            cause = "each row holds one field of a record; export the fields by column, or as RIS"
            raise source.error(line, cause)
        # Such as "citations that are not yet labeled", between the rows.
        if not has_text_first and " " in cells[0].strip() and not (fault or any(cells[1:])):
            remark = remark or line
            continue
        number = next(numbers)
        if fault or undecoded("".join(cells)) is not None:
            source.reject(line, fault or source.undecodable)
            continue
        for at in unread:
            if at >= len(cells):
                break
            if len(cells[at]) > 12 and at not in prose and is_prose(cells[at]):
                prose.append(at)
        if len(prose) > 100:
            unread = []
        id_ = columns.id_of(cells) or source.numbered(number, columns.has_references)
        yield Document.from_sections(id_, source.without_markup(columns.parts(cells)))
    if remark:
        source.note(f"passed over rows with only a remark, as in line {remark}{_place(table)}")
    if prose:
        names = listed([table.header[at] or f"column {at + 1}" for at in sorted(prose)])
        source.note(f"did not read the prose in {names}{_place(table)}; {REMEDY}")


def _say_what_is_read(source: InputStream, table: Table, columns: Columns) -> None:
    texts = listed([table.header[at] for _, at in columns.texts])
    ids = ", else ".join(repr(table.header[at][:80]) for at, _ in columns.ids[:3])
    source.note(
        f"read the text from {texts}{_place(table)}, and the id from {ids or 'the row number'}",
        is_warning=False,
    )
    above = [" ".join(cells) for cells in table.above]
    if sum(len(line) for line in above if is_prose(line)) > _LONGEST_TITLE_ROW:
        source.note(f"did not read the prose above the header in line {table.line}{_place(table)}")


def _place(table: Table) -> str:
    return f" in the sheet {table.sheet[:80]!r}" if table.sheet else ""
