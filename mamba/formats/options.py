"""The choices that a caller can make about reading and writing."""

import msgspec

from mamba.document import OffsetUnit
from mamba.files import check_encoding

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
    # Of text that is not UTF-8.
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.encoding is not None:
            check_encoding(self.encoding)

    def __repr__(self) -> str:
        """A run's journal holds a digest of this, and the first journals knew no `encoding`."""
        values = msgspec.structs.asdict(self)
        if self.encoding is None:
            del values["encoding"]
        return f"ReadOptions({', '.join(f'{key}={value!r}' for key, value in values.items())})"


class WriteOptions(msgspec.Struct, frozen=True, kw_only=True):
    bioc_offsets: OffsetUnit = OffsetUnit.CODE_POINTS
