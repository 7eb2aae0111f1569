"""Parquet: a row for each annotation."""

import os
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import IO, Any

from mamba.budget import Charge, is_counted
from mamba.document import Document
from mamba.errors import InputError
from mamba.formats.cells import COLUMNS
from mamba.formats.frames import SPOOL_HEADER, frame, frames
from mamba.formats.options import WriteOptions
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match

_ROWS_IN_GROUP = 100_000
# Of the spool. A server, which has many outputs to make, keeps to the second.
_BYTES_IN_GROUP, _BYTES_IN_SERVERS_GROUP = 1 << 24, 1 << 19
# As Python's strings, and then as Arrow's columns.
_GROWTH = 24


class FormatWriter(FlatWriter):
    extension = ".parquet"
    media_type = "application/vnd.apache.parquet"
    needs_assembly = True
    header = SPOOL_HEADER

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        # Said now, and not after the whole run.
        if find_spec("pyarrow") is None:
            raise InputError('writing Parquet needs pyarrow: pip install ".[parquet]" in a clone')

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        return frame([document.id, *zip(*matches, strict=True)]) if matches else b""

    def assemble_stream(self, spool: IO[bytes], output: IO[bytes]) -> str:
        if is_counted():  # Arrow's own allocator would reserve a gigabyte, and keep it.
            os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        import pyarrow as pa
        import pyarrow.parquet as pq

        text, number = pa.string(), pa.int64()
        kinds = (text, number, number, text, text, pa.list_(text), text)
        schema = pa.schema(zip(COLUMNS, kinds, strict=True))
        with pq.ParquetWriter(output, schema) as table:
            for columns in _row_groups(spool):
                table.write_table(pa.table(columns, schema=schema))
        return self.media_type


def _row_groups(spool: IO[bytes]) -> Iterator[list[list[Any]]]:
    columns: list[list[Any]] = [[] for _ in COLUMNS]
    most, start = _BYTES_IN_SERVERS_GROUP if is_counted() else _BYTES_IN_GROUP, spool.tell()
    with Charge("the output") as charge:
        for id_, *parts in frames(spool):
            for column, part in zip(columns, ([id_] * len(parts[0]), *parts), strict=True):
                column += part
            charge.resize(_GROWTH * (size := spool.tell() - start) + 4 * len(id_) * len(columns[0]))
            if len(columns[0]) >= _ROWS_IN_GROUP or size >= most:
                yield columns
                columns, start = [[] for _ in COLUMNS], spool.tell()
        if columns[0]:
            yield columns
