"""The choices that a caller can make about reading and writing."""

import msgspec

from mamba.document import OffsetUnit

#: The values of `--bioc-offsets` and of the query parameter `bioc_offsets`.
BIOC_OFFSETS = {"code-points": OffsetUnit.CODE_POINTS, "bytes": OffsetUnit.UTF8}


class ReadOptions(msgspec.Struct, frozen=True, kw_only=True):
    # For tables with a header and for JSON Lines. Unset, the usual names are looked for.
    id_column: str | None = None
    text_columns: tuple[str, ...] = ()
    bioc_offsets: OffsetUnit = OffsetUnit.CODE_POINTS
    # Whether the annotations in a file become the layer "entities".
    annotations: bool = True
    # Counted after decompression.
    max_bytes: int | None = None


class WriteOptions(msgspec.Struct, frozen=True, kw_only=True):
    bioc_offsets: OffsetUnit = OffsetUnit.CODE_POINTS
