"""Matches as columns of bytes, which are joined and given to Arrow with no object for a match.

There are twelve: starts, ends, texts, types, the numbers of ids, ids, names and scores, where
strings take two, their sizes and their UTF-8. Integers have 32 bits. A missing score is NaN.
"""

import io
import math
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

from mamba.formats.characters import utf8
from mamba.mentions import Match
from mamba.tagger import Matches

BYTES_PER_INTEGER = 4


def columns_for(matches: Sequence[Match]) -> tuple[bytes, ...]:
    if isinstance(matches, Matches):
        return matches.to_columns()
    return (
        _integers(match.start for match in matches),
        _integers(match.end for match in matches),
        *_strings(match.text for match in matches),
        *_strings(match.type for match in matches),
        _integers(len(match.ids) for match in matches),
        *_strings(id_ for match in matches for id_ in match.ids),
        *_strings(match.name for match in matches),
        array("d", (math.nan if each.score is None else each.score for each in matches)).tobytes(),
    )


def _integers(numbers: Iterable[int]) -> bytes:
    return array("I", numbers).tobytes()


def _strings(strings: Iterable[str]) -> tuple[bytes, bytes]:
    data = io.BytesIO()  # A list and its `join` would take over 100 bytes for each string.
    return _integers(map(data.write, map(utf8, strings))), data.getvalue()


def arrays_of(documents: Sequence[Sequence[Any]]) -> list[Any]:
    """Each document is its id and its columns. Gives the ids and each field of a match."""
    import pyarrow as pa
    import pyarrow.compute as pc

    # `pyarrow.array` and scalars would import pandas.
    def numbers(kind: Any, data: bytes) -> Any:
        return pa.Array.from_buffers(kind, len(data) // kind.byte_width, [None, pa.py_buffer(data)])

    def integers(data: bytes) -> Any:
        return numbers(pa.uint32(), data).cast(pa.int64())

    def offsets(sizes: bytes) -> Any:
        return pc.cumulative_sum(integers(bytes(BYTES_PER_INTEGER) + sizes))

    def strings(sizes: bytes, data: bytes) -> Any:
        buffers = [None, offsets(sizes).buffers()[1], pa.py_buffer(data)]
        return pa.Array.from_buffers(pa.large_string(), len(sizes) // BYTES_PER_INTEGER, buffers)

    def lists(counts: bytes, items: Any) -> Any:
        return pa.LargeListArray.from_arrays(offsets(counts), items)

    ids, *parts = zip(*documents, strict=True)
    starts, ends, *texts, scores = map(b"".join, parts)
    rows = _integers(len(each) // BYTES_PER_INTEGER for each in parts[0])
    document_of_row = pc.list_parent_indices(
        lists(rows, pa.nulls(len(starts) // BYTES_PER_INTEGER))
    )
    scored = numbers(pa.float64(), scores)
    return [
        strings(*_strings(ids)).take(document_of_row),
        integers(starts),
        integers(ends),
        strings(*texts[:2]),
        strings(*texts[2:4]),
        lists(texts[4], strings(*texts[5:7])),
        strings(*texts[7:]),
        pc.if_else(pc.is_nan(scored), pa.nulls(len(scored), pa.float64()), scored),
    ]
