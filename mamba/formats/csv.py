"""CSV with a header: documents in, as spreadsheets save them, and a row for each annotation out."""

import csv
from collections.abc import Iterator, Sequence
from types import SimpleNamespace

from mamba.document import Document
from mamba.formats.cells import COLUMNS, defused, row_of
from mamba.formats.characters import joined
from mamba.formats.source import InputStream
from mamba.formats.table_documents import header_score, read_table
from mamba.formats.tables import text_table
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match


def read(source: InputStream) -> Iterator[Document]:
    if table := text_table(source.decoded(newline=""), header_score(source)):
        yield from read_table(source, table)


class FormatWriter(FlatWriter):
    extension = ".csv"
    media_type = "text/csv; charset=utf-8"
    header = ",".join(COLUMNS).encode() + b"\r\n"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        id_ = defused(document.id)
        # `writerow` returns what `write` does.
        line_of = csv.writer(SimpleNamespace(write=str)).writerow
        return joined(line_of((id_, *row_of(match, defused))) for match in matches)
