"""CSV with a header: documents in, as spreadsheets save them, and a row for each annotation out."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace

from mamba.document import Document
from mamba.formats.cells import defused, row_of
from mamba.formats.characters import joined
from mamba.formats.source import InputStream
from mamba.formats.table_documents import header_score, read_table
from mamba.formats.tables import text_table
from mamba.formats.writer import TableWriter
from mamba.mentions import Match
from mamba.tagger import Matches


def read(source: InputStream) -> Iterator[Document]:
    if table := text_table(source.decoded(newline=""), header_score(source)):
        yield from read_table(source, table)


class FormatWriter(TableWriter):
    extension = ".csv"
    media_type = "text/csv; charset=utf-8"
    delimiter, line_end = ",", "\r\n"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        id_ = defused(document.id)
        # `writerow` returns what `write` does.
        line_of = csv.writer(SimpleNamespace(write=str)).writerow
        # Rows that need no care as TSV hold nothing to defuse.
        if isinstance(matches, Matches) and (plain := matches.to_plain_tsv("id", self.scores)):
            rows = (row[:-1].decode().split("\t") for row in io.BytesIO(plain))
            return joined(line_of((id_, *cells[1:])) for cells in rows)
        return joined(line_of((id_, *row_of(match, defused, self.scores))) for match in matches)

    def line(self, cells: Iterable[str]) -> bytes:
        return joined([csv.writer(SimpleNamespace(write=str)).writerow(map(defused, cells))])
