"""The columns of a table file, for someone who is to choose among them."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, Annotated

import msgspec
from msgspec import Meta

from mamba.budget import hold
from mamba.errors import InputError
from mamba.files import reading
from mamba.formats.columns import find_columns, known_headings
from mamba.formats.detection import HEAD_BYTES, WORKBOOK_PART, chosen_format
from mamba.formats.metering import Meter
from mamba.formats.opening import decompressed
from mamba.formats.options import ReadOptions
from mamba.formats.tables import Table, text_table

_MOST_SHEETS, _MOST_COLUMNS, _ROWS_SAMPLED, _LONGEST_CELL = 50, 1000, 10, 200
_BYTES_PER_COLUMN = 5000


class Heading(msgspec.Struct):
    name: str
    sample: Annotated[str, Meta(description="The start of its first cell that is not empty.")]
    is_text: bool
    is_id: bool


class Headings(msgspec.Struct):
    sheet: Annotated[str, Meta(description="Empty unless the file is a workbook.")]
    columns: list[Heading]


def headings_in(
    stream: IO[bytes], format: str | None, *, name: str, options: ReadOptions
) -> list[Headings]:
    """Those of each sheet, with what a reader would take under these options."""
    with reading(name):
        tables = islice(_tables(stream, format, name, options), _MOST_SHEETS)
        return [_headings(table, options) for table in tables]


def _tables(
    stream: IO[bytes], asked: str | None, name: str, options: ReadOptions
) -> Iterator[Table]:
    meter, score = Meter(name, options.max_bytes), partial(known_headings, options=options)
    head, rest = decompressed(stream, meter, HEAD_BYTES)
    format = chosen_format(name, head, asked, options)
    if format in ("xlsx", "zip"):
        from mamba.formats.workbook import workbook_tables
        from mamba.formats.zip_files import opened_zip

        refusal = f"{name} is not a readable Excel workbook"
        with meter.copy(meter.packing(rest, head)) as file, opened_zip(file, refusal, meter) as zip:
            if format == "zip" and WORKBOOK_PART not in zip.namelist():
                raise _no_table(name)
            yield from workbook_tables(zip, name, score, meter)
    elif format in ("csv", "tsv"):
        is_marked = head.startswith("\ufeff".encode())
        encoding = "utf-8-sig" if is_marked else options.encoding or "utf-8"
        lines = io.TextIOWrapper(meter.content(rest, head), encoding, "replace", newline="")
        if table := text_table(lines, score):
            yield table
    else:
        raise _no_table(name)


def _no_table(name: str) -> InputError:
    return InputError(f"{name} is no CSV, TSV or Excel file, so it has no columns to choose")


def _headings(table: Table, options: ReadOptions) -> Headings:
    header = table.header[:_MOST_COLUMNS]
    hold("the columns", _BYTES_PER_COLUMN * len(header))
    samples = [""] * len(header)
    for _, cells, _ in islice(table.rows, _ROWS_SAMPLED):
        for at, cell in enumerate(cells[: len(header)]):
            samples[at] = samples[at] or _short(cell)
    found = find_columns(table.header, options)
    texts = {at for _, at in found.texts} if found else set()
    ids = {at for at, _ in found.ids[:1]} if found else set()
    columns = [
        Heading(_short(name), samples[at], at in texts, at in ids) for at, name in enumerate(header)
    ]
    return Headings(_short(table.sheet), columns)


def _short(cell: str) -> str:
    return cell[:_LONGEST_CELL].strip().encode(errors="replace").decode()
