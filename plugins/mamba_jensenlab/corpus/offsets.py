"""The original counts UTF-8 bytes, and takes any bytes as text."""

from collections.abc import Callable

from mamba.document import OffsetMap, OffsetUnit


def byte_offsets(text: str) -> Callable[[int], int]:
    """From code points to bytes. A byte that `surrogateescape` kept counts as one."""
    return int if text.isascii() else _offset_map(text).from_code_points


def code_point_offsets(text: str) -> Callable[[int], int]:
    """The reverse of `byte_offsets`."""
    return _offset_map(text).to_code_points


def _offset_map(text: str) -> OffsetMap:
    return OffsetMap(text.encode(errors="replace").decode(), OffsetUnit.UTF8)
