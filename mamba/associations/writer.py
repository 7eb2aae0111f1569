"""An output of a corpus run: workers find each document's pairs, and the end sums them."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any

from mamba.associations.counts import COLUMNS, EVIDENCE_COLUMNS, Counts
from mamba.associations.findings import Finder
from mamba.associations.question import Members, Question
from mamba.document import Document
from mamba.errors import InputError, MambaError
from mamba.files import atomic_write
from mamba.formats import get_writer, output_format
from mamba.formats.compression import COMPRESSORS
from mamba.formats.frames import SPOOL_HEADER, frame, frames
from mamba.formats.writer import FlatWriter, TableWriter
from mamba.live import Tagger
from mamba.mentions import Match

FORMATS = ("tsv", "csv")


def table_for(path: Path | None, format: str | None = None) -> TableWriter:
    writer = get_writer(format or (path and output_format(path)) or "tsv")
    if not isinstance(writer, TableWriter) or (path and path.suffix.lower() in _NO_TABLES):
        raise InputError(f"{path}: associations are written as plain .tsv or .csv")
    return writer


_NO_TABLES = (".xlsx", ".xls", ".zip", *COMPRESSORS)


class AssociationWriter(FlatWriter):
    extension = ".associations"
    needs_assembly = True
    needs_metadata = False
    header = SPOOL_HEADER

    def __init__(
        self,
        question: Question,
        dictionary: Path | None,
        table: TableWriter,
        *,
        evidence: Path | None = None,
        least_documents: int = 1,
    ) -> None:
        super().__init__(question)
        self._question = question
        self._dictionary = dictionary
        self._table = table
        self._evidence = evidence and (evidence, table_for(evidence))
        self._least_documents = least_documents

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._question, Members(self._question, Tagger(self._dictionary)))

    def __getstate__(self) -> dict[str, Any]:
        """Each worker opens the dictionary for itself."""
        return {key: value for key, value in vars(self).items() if key != "_finder"}

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        findings = self._finder.findings(document, matches)
        return frame(findings) if findings else b""

    def recognises(self, stream: IO[bytes]) -> bool:
        start = self._table.delimiter.join(COLUMNS[:4]).encode()
        return stream.read(len(start)) == start

    def assemble_stream(self, spool: IO[bytes], output: IO[bytes]) -> str:
        try:
            with closing(Counts(self._question, keeps_evidence=bool(self._evidence))) as counts:
                counts.add(frames(spool))
                counts.rank(self._least_documents)
                if self._evidence:
                    with atomic_write(self._evidence[0]) as file:
                        _write(self._evidence[1], EVIDENCE_COLUMNS, counts.evidence(), file)
                _write(self._table, COLUMNS, counts.rows(), output)
        except sqlite3.OperationalError as error:
            raise MambaError(f"cannot count in the temporary folder (TMPDIR): {error}") from None
        return self._table.media_type


def _write(
    table: TableWriter, columns: Sequence[str], rows: Iterable[Sequence[str]], output: IO[bytes]
) -> None:
    output.writelines(map(table.line, chain([columns], rows)))
