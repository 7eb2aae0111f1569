"""The one reader of tables, for documents and for terms: it finds the header and cuts the rows.

The caller says what a header looks like, with a `Score`, and what becomes of a row with a fault.
"""

import csv
import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple, Self, TypeVar

T = TypeVar("T")
#: The line, the cells, and why they cannot be trusted; that is empty for a sound row.
Row = tuple[int, list[str], str]
#: How many of these cells are headings that the caller knows.
Score = Callable[[list[str]], int]

DELIMITERS = "\t,;|"
_ROWS_ABOVE_HEADER = 100
_LONGEST_HEADER = 1 << 16
_LONGEST_HEADING = 500

# The default refuses a cell above 128 KB, which one full text exceeds.
csv.field_size_limit(sys.maxsize)


class Table(NamedTuple):
    sheet: str  # Empty for a text file.
    #: If no row scores, the header is only a guess: the first of the fullest rows.
    is_recognised: bool
    above: list[list[str]]
    line: int
    header: list[str]
    #: Without empty rows and repeats of the header. A row may be shorter than the header.
    rows: Iterator[Row]


def heading_key(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    # Cut short, as a row that is tried as the header may hold a whole article.
    return "".join(filter(str.isalnum, heading[:_LONGEST_HEADING].casefold())) or heading


def text_table(lines: Iterable[str], score: Score, delimiters: str = DELIMITERS) -> Table | None:
    """None if there is nothing but white space. The lines come with their ends."""
    lines = iter(lines)
    top = first_lines(lines)
    if not any(map(str.strip, top)):
        return None
    tried = [
        (at, mark, _loose_cells(line[:_LONGEST_HEADER], mark))
        for at, line in enumerate(top)
        for mark in delimiters
    ]
    best, is_recognised = _best([cells for _, _, cells in tried], score)
    at, delimiter, header = tried[best]
    is_padded = delimiter != "\t" and f"{delimiter} " in top[at]
    rows = _cut(enumerate(chain(top[at:], lines), at + 1), delimiter, is_padded, True)
    _, cells, fault = next(rows)  # A heading may hold a line end.
    header = header if fault else cells
    above = [cells for line, mark, cells in tried if line < at and mark == delimiter]
    return Table("", is_recognised, above, at + 1, header, _under(header, rows, delimiter))


def sheet_table(sheet: str, rows: Iterator[Row], score: Score) -> Table | None:
    """The table in a workbook's sheet, or None if that is empty."""
    top = _first(rows, lambda row: sum(map(len, row[1])) + len(row[1]))
    if not top:
        return None
    at, is_recognised = _best([cells for _, cells, _ in top], score)
    line, header, _ = top[at]
    body = _under(header, chain(top[at + 1 :], rows), None)
    return Table(sheet, is_recognised, [cells for _, cells, _ in top[:at]], line, header, body)


def headerless_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Of tab-separated text. A cell that merely is a quotation keeps its marks."""
    return _cut(enumerate(lines, 1), "\t", False, False)


def first_lines(lines: Iterator[str]) -> list[str]:
    """Take those that may be the header."""
    return _first(lines, len)


def _first(items: Iterator[T], size_of: Callable[[T], int]) -> list[T]:
    top, size = [], 0
    for item in items:
        top.append(item)
        size += size_of(item)
        if len(top) > _ROWS_ABOVE_HEADER or size > _LONGEST_HEADER:
            break
    return top


def _best(rows: list[list[str]], score: Score) -> tuple[int, bool]:
    scores = list(map(score, rows))
    if most := max(scores):
        return scores.index(most), True
    # Headings are short, so the commas of an abstract do not count.
    filled = [all(len(cell) < 80 for cell in row) * sum(map(bool, row)) for row in rows]
    return filled.index(max(filled)), False


def _under(header: list[str], rows: Iterator[Row], delimiter: str | None) -> Iterator[Row]:
    width = len(header)
    for row in rows:
        line, cells, fault = row
        # Files joined with `cat` keep a header each.
        if not fault and (cells == header or not any(map(str.strip, cells))):
            continue
        # In a workbook, a cell beyond the header cannot come from one that was split.
        if delimiter and len(cells) > width and any(map(str.strip, cells[width:])):
            fault = f"this row has {len(cells)} cells and the header {width}"
            if delimiter != "\t":
                fault += f"; put quotes around a cell that holds {delimiter!r}"
            row = line, cells, fault
        yield row


class _RowLines:
    """For the csv module: a row's first line, and the next ones while a quote is open."""

    def __init__(self, lines: Iterator[tuple[int, str]], is_tab: bool) -> None:
        self._lines, self._is_tab = lines, is_tab
        self.first = ""
        self.may_go_on = False
        self.taken: list[tuple[int, str]] = []

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if line := self.first:
            self.first = ""
            return line
        if self.may_go_on:
            self.taken.append(numbered := next(self._lines))
            # A quote that is still open at the next tab was only text.
            if not (self._is_tab and "\t" in numbered[1].partition('"')[0]):
                return numbered[1]
        raise StopIteration


def _cut(
    lines: Iterator[tuple[int, str]], delimiter: str, is_padded: bool, always_unquotes: bool
) -> Iterator[Row]:
    """Quoted cells may span lines, but a stray quote must not swallow the rows after it."""
    again: deque[tuple[int, str]] = deque()
    is_tab, opening, padded_opening = delimiter == "\t", f'{delimiter}"', f'{delimiter} "'
    row = _RowLines(lines, is_tab)
    taken = row.taken
    readers = [
        csv.reader(row, delimiter=delimiter, skipinitialspace=pads, strict=True)
        for pads in (False, True)
    ]
    while numbered := again.popleft() if again else next(lines, None):
        number, line = numbered
        line = line.removeprefix("\ufeff")
        is_quoted = '"' in line and (line[0] == '"' or opening in line or padded_opening in line)
        if not (is_quoted or is_padded):
            yield number, line.rstrip("\r\n").split(delimiter), ""
            continue
        pads = is_padded or (not is_tab and opening not in line and padded_opening in line)
        # A row that starts inside a failed one would fail at the same place, in quadratic time.
        row.first, row.may_go_on = line, not again
        try:
            cells = next(readers[pads])
        except csv.Error:
            cells = None
        # Between two stray quotes there may be whole rows.
        if cells and is_tab and taken and any("\t" in cell for cell in cells):
            cells = None
        fault = ""
        if not (always_unquotes or (cells and taken) or line[0] == '"' or '""' in line):
            found = line.rstrip("\r\n").split(delimiter)
        elif (
            cells is not None or is_tab or line.count('"') % 2 == 0
        ):  # Most TSV is written without quoting.
            found = cells or _loose_cells(line, delimiter)
        else:
            last = taken[-1][0] if taken else number
            found, fault = [line], f"a quote here is not closed properly by line {last}"
        if cells is None:
            again.extend(taken)
        taken.clear()
        yield number, found, fault


def _loose_cells(line: str, delimiter: str) -> list[str]:
    """Quotes that do not enclose a whole cell are text."""
    line = line.rstrip("\r\n")
    if '"' not in line:
        return line.split(delimiter)
    mark = re.escape(delimiter)
    inside = '[^"\t]' if delimiter == "\t" else '[^"]'
    cell = re.compile(rf'{mark}(?: *+"((?:{inside}++|"")*+)" *+(?={mark}|$)|([^{mark}]*+))')
    # With a delimiter in front, an empty first cell is found like any other.
    return [
        found[2] if found[1] is None else found[1].replace('""', '"')
        for found in cell.finditer(delimiter + line)
    ]
