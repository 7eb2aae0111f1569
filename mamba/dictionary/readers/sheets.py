"""The rows of a CSV, TSV or Excel file, below a header that may stand under a title."""

import csv
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import NamedTuple

from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import open_binary, reading, without_compression

Row = tuple[int, list[str]]

_DELIMITERS = "\t,;|"
# The csv module's own limit is global, and the reader of documents lifts it.
_LONGEST_ROW = 128 * 1024
_TITLE_ROWS = 100
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_UNREADABLE_SUFFIXES = (".xls", ".ods", ".numbers")
SPREADSHEET_SUFFIXES = _WORKBOOK_SUFFIXES + _UNREADABLE_SUFFIXES


class Sheet(NamedTuple):
    title: str  # Empty for a text file.
    header: list[str]
    rows: Iterator[Row]


def sheets(source: Vocabulary, is_header: Callable[[list[str]], bool]) -> Iterator[Sheet]:
    """Each sheet that has a header. A text file is one sheet."""
    suffix = without_compression(source.content).suffix.lower()
    if suffix in _UNREADABLE_SUFFIXES:
        raise InputError(f"{source.where()}: save this spreadsheet as .xlsx or as CSV")
    read = _workbook_sheets if suffix in _WORKBOOK_SUFFIXES else _text_sheets
    return read(source, is_header)


def _text_sheets(source: Vocabulary, is_header: Callable[[list[str]], bool]) -> Iterator[Sheet]:
    lines = enumerate(source.lines(), 1)
    for _, line in islice(lines, _TITLE_ROWS):
        for delimiter in _DELIMITERS:
            if is_header(cells := _split(line[:_LONGEST_ROW], delimiter)):
                yield Sheet("", cells, _text_rows(source, lines, delimiter))
                return


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _text_rows(
    source: Vocabulary, lines: Iterator[tuple[int, str]], delimiter: str
) -> Iterator[Row]:
    """Quoted cells may span lines, but a stray quote must not swallow the rows after it."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    row_size = 0

    def take() -> str | None:
        nonlocal row_size
        numbered = again.popleft() if again else next(lines, None)
        if numbered is None:
            return None
        row_size = (row_size if taken else 0) + len(numbered[1])
        taken.append(numbered)
        if row_size > _LONGEST_ROW:
            raise csv.Error
        return numbered[1]

    while True:
        try:
            for cells in csv.reader(
                iter(take, None), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                if delimiter == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells):
                    raise csv.Error  # Two stray quotes, with whole rows between them.
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
        if len(line) > _LONGEST_ROW:
            source.warn("skipped a row that is too long", number)
        elif delimiter == "\t":  # Most programs write TSV without quoting, so quotes are text.
            yield number, line.split("\t")
        elif line.count('"') % 2 == 0:
            yield number, _split(line, delimiter)
        else:
            source.warn("skipped a row with a quote that is not closed", number)


def _workbook_sheets(source: Vocabulary, is_header: Callable[[list[str]], bool]) -> Iterator[Sheet]:
    import openpyxl

    with open_binary(source.content) as stream:
        with _reading_workbook(source), warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(workbook):
            for worksheet in workbook.worksheets:
                worksheet.reset_dimensions()  # Some programs record them wrongly.
                rows = _workbook_rows(source, worksheet.iter_rows(values_only=True))
                for _, cells in islice(rows, _TITLE_ROWS):
                    if is_header(cells):
                        yield Sheet(worksheet.title, cells, rows)
                        break


def _workbook_rows(source: Vocabulary, rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    with _reading_workbook(source):
        for number, values in enumerate(rows, 1):
            yield number, [_cell_text(value) for value in values]


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")  # As Excel stores a pasted line end.
    if isinstance(value, float):
        return f"{value:.15G}"  # The id 7157 is not 7157.0.
    return "" if value is None else str(value)


@contextmanager
def _reading_workbook(source: Vocabulary) -> Iterator[None]:
    try:
        with reading(source.where()):
            yield
    # A missing part is a KeyError, and broken XML a SyntaxError.
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(f"{source.where()} is not a readable Excel workbook: {error}") from None
