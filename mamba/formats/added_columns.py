"""Copies a table, adding columns that are worked out from one of its own."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import IO, Any, NamedTuple

from mamba.errors import InputError
from mamba.files import open_binary, without_compression
from mamba.formats.cells import defused
from mamba.formats.metering import Meter
from mamba.formats.notes import listed
from mamba.formats.source import undecoded
from mamba.formats.tables import Table, heading_key, text_table
from mamba.formats.workbook import workbook_tables
from mamba.formats.zip_files import opened_zip

Cell = str | float
KINDS = (".csv", ".tsv", ".xlsx")

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A spreadsheet runs none of these, and an apostrophe would spoil a column of numbers.
_HARMLESS = re.compile(r"\s*[-+]?(?:[\d.,]+(?:[eE][-+]?\d+)?%?|[iI]nf)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_LONGEST_IN_EXCEL = 32_767


class Addition(NamedTuple):
    column: str
    #: Each comes after the column's own heading: `drug` and `id` give `drug_id`.
    headings: Sequence[str]
    cells_for: Callable[[str], Sequence[Cell]]


def add_columns(
    source: Path, addition: Addition, target: IO[bytes], kind: str, encoding: str | None = None
) -> None:
    """`source` is a workbook or delimited text, and `kind` is one of `KINDS`."""
    with open_binary(source) as stream:
        start = stream.peek(4)[:4]  # type: ignore[attr-defined]
        if start == _OLD_EXCEL:
            raise InputError(f"{source} is an old or locked Excel file; save it as .xlsx or CSV")
        if start == _ZIP:
            _from_workbook(io.BytesIO(stream.read()), str(source), addition, target, kind)
            return
        text = io.TextIOWrapper(stream, encoding or "utf-8-sig", "surrogateescape", newline="")
        table = text_table(_checked(text, str(source)), _score(addition.column))
        if table is None:
            raise InputError(f"{source} is empty")
        _write(_rows(table, str(source), addition, len(table.header)), target, kind)


def kind_of(path: Path) -> str | None:
    suffix = without_compression(path).suffix.lower()
    return ".tsv" if suffix in (".tab", ".txt") else suffix if suffix in KINDS else None


def _checked(lines: Iterable[str], name: str) -> Iterator[str]:
    advice = "save it as UTF-8, or name its encoding, such as windows-1252, with `encoding`"
    try:
        for number, line in enumerate(lines, 1):
            if undecoded(line) is not None or "\0" in line:
                raise InputError(f"{name}, line {number}: this is not UTF-8 text; {advice}")
            yield line
    except UnicodeError:
        raise InputError(f"{name} is not in that encoding; {advice}") from None


def _score(column: str) -> Callable[[list[str]], int]:
    return lambda cells: bool(_places(column, cells))


def _places(column: str, header: Sequence[str]) -> list[int]:
    exact = [at for at, heading in enumerate(header) if heading.strip() == column.strip()]
    return exact or [at for at, it in enumerate(header) if heading_key(it) == heading_key(column)]


def _place(column: str, table: Table, name: str) -> int:
    places = _places(column, table.header)
    if not places:
        there = listed([heading for heading in table.header if heading])
        raise InputError(f"{name} has no column {column!r}; its columns are {there}")
    if len(places) > 1:
        raise InputError(f"{name} has {len(places)} columns called {column!r}; rename one")
    return places[0]


def _new_headings(table: Table, at: int, headings: Sequence[str]) -> list[str]:
    """None of them is there already."""
    stem = table.header[at].strip()
    suffixes = chain([""], (f"_{number}" for number in count(2)))
    tried = ([f"{stem}_{heading}{suffix}" for heading in headings] for suffix in suffixes)
    return next(new for new in tried if set(new).isdisjoint(table.header))


def _rows(table: Table, name: str, addition: Addition, width: int) -> Iterator[Sequence[Cell]]:
    at = _place(addition.column, table, name)

    def widened(cells: list[str]) -> list[str]:
        return cells[:width] + [""] * (width - len(cells))

    def height(cells: list[str]) -> int:
        return 1 if table.sheet else 1 + sum(cell.count("\n") for cell in cells)

    yield from table.above
    yield widened(table.header) + _new_headings(table, at, addition.headings)
    expected = table.line + height(table.header)
    for line, cells, fault in table.rows:
        if fault:
            raise InputError(f"{name}, line {line}: {fault}")
        # Empty rows stay, so that the new columns can be pasted beside the old.
        yield from [[""] * (width + len(addition.headings))] * (line - expected)
        expected, cells = line + height(cells), widened(cells)
        yield [*cells, *addition.cells_for(cells[at])]


def _from_workbook(
    file: IO[bytes], name: str, addition: Addition, target: IO[bytes], kind: str
) -> None:
    meter = Meter(name)
    with opened_zip(file, f"{name} is not a readable Excel workbook", meter) as archive:
        found = workbook_tables(archive, name, _score(addition.column), meter)
        sheets = [(table, list(table.rows)) for table in found]
    if not sheets:
        raise InputError(f"{name} is empty")
    wanted = [each for each in sheets if each[0].is_recognised] or sheets[:1]
    tables = [table._replace(rows=iter(rows)) for table, rows in wanted]
    if kind == ".xlsx":
        _extend_workbook(file, name, tables, addition).save(target)
    elif len(tables) > 1:
        raise InputError(
            f"the sheets {listed([table.sheet for table in tables])} of {name} all have the column "
            f"{addition.column!r}, and text holds one table; write to an .xlsx file"
        )
    else:
        width = max(map(len, [tables[0].header, *(cells for _, cells, _ in wanted[0][1])]))
        _write(_rows(tables[0], name, addition, width), target, kind)


def _extend_workbook(file: IO[bytes], name: str, tables: list[Table], addition: Addition) -> Any:
    """Other sheets, numbers, dates and styles stay as they are."""
    places = [_place(addition.column, table, name) for table in tables]
    workbook = _values_of(file, name)
    for table, at in zip(tables, places, strict=True):
        sheet = workbook[table.sheet]
        first = sheet.max_column + 1
        added = (
            (line, addition.cells_for("".join(row[at : at + 1]))) for line, row, _ in table.rows
        )
        for line, cells in chain(
            [(table.line, _new_headings(table, at, addition.headings))], added
        ):
            for column, value in enumerate(cells, first):
                _fill(sheet.cell(line, column), value)
    return workbook


def _values_of(file: IO[bytes], name: str) -> Any:
    """Each formula gives way to its last result or, if it has none, to its text."""
    from openpyxl import load_workbook

    try:
        workbook, formulas = load_workbook(file, data_only=True), load_workbook(file, True)
        for sheet in formulas.worksheets:
            for cell in chain.from_iterable(sheet.iter_rows()):
                if cell.data_type == "f":
                    kept = workbook[sheet.title][cell.coordinate]
                    if kept.value is None and kept.data_type == "n":
                        _fill(kept, str(getattr(cell.value, "text", cell.value)))
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise InputError(
            f"{name} cannot be copied ({error!s:.200}); write to a .csv file"
        ) from None
    return workbook


def _fill(cell: Any, value: Cell) -> None:
    if not isinstance(value, str):
        cell.value = value
    elif value:
        text = _CONTROL.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if len(text) > _LONGEST_IN_EXCEL:
            raise InputError(f"row {cell.row} has a cell too long for Excel; write to a .csv file")
        cell.value, cell.data_type = text, "s"  # Text, even if it starts with `=`.


def _write(rows: Iterable[Sequence[Cell]], target: IO[bytes], kind: str) -> None:
    if kind == ".xlsx":
        from openpyxl import Workbook

        workbook = Workbook()
        sheet = workbook.worksheets[0]
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                _fill(sheet.cell(line, column), value)
        workbook.save(target)
        return
    line_of = csv.writer(_Echo(), delimiter="," if kind == ".csv" else "\t").writerow
    for row in rows:
        text = line_of(map(_safe, row))
        target.write((text if kind == ".csv" else text[:-2] + "\n").encode())


class _Echo:
    """`writerow` returns what `write` does."""

    write = staticmethod(str)


def _safe(cell: Cell) -> Cell:
    is_safe = not isinstance(cell, str) or cell.startswith('"') or _HARMLESS.fullmatch(cell)
    return cell if is_safe else defused(str(cell))
