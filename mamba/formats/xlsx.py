"""Excel workbooks: every sheet that has a header with a column of text."""

import zipfile
from collections.abc import Iterator
from itertools import count

from mamba.document import Document
from mamba.formats.columns import find_columns, missing_columns
from mamba.formats.foreign import ForeignFile, refuse_by_parts
from mamba.formats.notes import listed
from mamba.formats.source import InputStream
from mamba.formats.table_documents import documents_in, header_score
from mamba.formats.workbook import workbook_tables
from mamba.formats.zip_files import opened_zip


def read(source: InputStream) -> Iterator[Document]:
    refusal = f"{source.name} is not a readable Excel workbook"
    with source.seekable() as file, opened_zip(file, refusal, source.meter) as archive:
        refuse_by_parts(source.name, archive.namelist())
        yield from read_workbook(source, archive)


def read_workbook(source: InputStream, archive: zipfile.ZipFile) -> Iterator[Document]:
    numbers, is_read, refusal = count(1), False, ""
    passed: list[str] = []
    for table in workbook_tables(archive, source.name, header_score(source), source.meter):
        if columns := find_columns(table.header, source.options):
            is_read = True
            yield from documents_in(source, table, columns, numbers)
        else:
            passed.append(table.sheet)
            cause = missing_columns(table.header, source.options)
            refusal = refusal or f"in the sheet {table.sheet[:80]!r} {cause}"
    if passed and not is_read:
        raise ForeignFile(f"{source.name}: {refusal}")
    if passed:
        source.note(f"passed over the sheet{'s' * (len(passed) > 1)} {listed(passed)}: {refusal}")
