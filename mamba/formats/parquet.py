"""Parquet: a row for each annotation."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import IO, Any

from mamba.budget import Charge, is_counted
from mamba.document import Document
from mamba.errors import InputError
from mamba.formats.arrow_columns import BYTES_PER_INTEGER, arrays_of, columns_for
from mamba.formats.cells import columns_of
from mamba.formats.frames import SPOOL_HEADER, frame, frames
from mamba.formats.options import WriteOptions
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match

_ROWS_IN_GROUP = 100_000
# Of the spool. A server, which has many outputs to make, keeps to the second.
_BYTES_IN_GROUP, _BYTES_IN_SERVERS_GROUP = 1 << 24, 1 << 19
# As each document's bytes, joined, and as Arrow's columns and pages.
_GROWTH = 12
# The least and the greatest value of any other would let a reader skip no group.
_SORTED = ["document"]


class FormatWriter(FlatWriter):
    extension = ".parquet"
    media_type = "application/vnd.apache.parquet"
    needs_assembly = True
    needs_metadata = False
    header = SPOOL_HEADER

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        # Said now, and not after the whole run.
        if find_spec("pyarrow") is None:
            raise InputError('writing Parquet needs pyarrow: pip install ".[parquet]" in a clone')

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        return frame([document.id, *columns_for(matches)]) if matches else b""

    def assemble_stream(self, spool: IO[bytes], output: IO[bytes]) -> str:
        if is_counted():  # Arrow's own allocator would reserve a gigabyte, and keep it.
            os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        import pyarrow as pa
        import pyarrow.parquet as pq

        text, number = pa.large_string(), pa.int64()
        kinds = (text, number, number, text, text, pa.large_list(text), text, pa.float64())
        schema = pa.schema(zip(columns_of(self.scores), kinds, strict=False))
        # Without Arrow's schema in the file, readers see plain strings and lists.
        with pq.ParquetWriter(
            output, schema, store_schema=False, write_statistics=_SORTED
        ) as table:
            groups = (arrays_of(documents)[: len(schema)] for documents in _row_groups(spool))
            for arrays in groups if is_counted() else _one_ahead(groups):
                table.write_table(pa.Table.from_arrays(arrays, schema=schema))
        return self.media_type


def _one_ahead(groups: Iterator[list[Any]]) -> Iterator[list[Any]]:
    """Arrow writes without the GIL, so another core can make the next group meanwhile."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, groups, None)
        while group := coming.result():
            coming = thread.submit(next, groups, None)
            yield group


def _row_groups(spool: IO[bytes]) -> Iterator[list[list[Any]]]:
    most = _BYTES_IN_SERVERS_GROUP if is_counted() else _BYTES_IN_GROUP
    documents, rows, ids, start = [], 0, 0, spool.tell()
    with Charge("the output") as charge:
        for document in frames(spool):
            documents.append(document if isinstance(document[1], bytes) else _upgraded(document))
            count = len(documents[-1][1]) // BYTES_PER_INTEGER
            rows += count
            ids += count * len(document[0])
            charge.resize(_GROWTH * (size := spool.tell() - start + ids))
            if rows >= _ROWS_IN_GROUP or size >= most:
                yield documents
                documents, rows, ids, start = [], 0, 0, spool.tell()
        if documents:
            yield documents


def _upgraded(document: list[Any]) -> list[Any]:
    """A run that release 0.1.0 left unfinished has a list for each field."""
    return [document[0], *columns_for(list(map(Match, *document[1:])))]
