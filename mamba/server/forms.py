"""URL-encoded forms. urllib takes longer over an abstract than the scan, and 80 bytes an escape."""

import re
from binascii import a2b_qp
from collections.abc import Callable, Iterator
from functools import partial

from mamba.budget import Charge, decoded_cost, hold

_PIECE = 1 << 16
_UNCHARGED = 1 << 13  # An abstract is spared the cost of counting.
_STRAY_PERCENT = re.compile(rb"%(?![0-9A-Fa-f]{2})")
# Quoted-printable is the same encoding with other marks, and has a decoder in C.
_AS_QUOTED_PRINTABLE = bytes.maketrans(b"%+", b"= ")


def form_fields(data: bytes, charset: str, errors: str, most: int) -> list[tuple[str, str]] | None:
    """Each name with its value, or None for over `most` fields. A stray `%` stays as it is."""
    if data.count(b"&") >= most:
        return None
    if len(data) <= _UNCHARGED:
        return _fields(data, _unquoted, charset, errors)
    with Charge("the form", 4 * len(data)):
        return _fields(data, partial(_unquoted_and_held, charset), charset, errors)


def _fields(
    data: bytes, unquote: Callable[[bytes], bytes], charset: str, errors: str
) -> list[tuple[str, str]]:
    fields = []
    for field in filter(None, data.split(b"&")):
        name, _, value = field.partition(b"=")
        fields.append((unquote(name).decode("latin-1"), unquote(value).decode(charset, errors)))
    return fields


def _unquoted_and_held(charset: str, part: bytes) -> bytes:
    data = b"".join(map(_unquoted, _pieces(part)))
    hold("the form", decoded_cost(data, charset))
    return data


def _pieces(part: bytes) -> Iterator[bytes]:
    """No escape is cut."""
    start = 0
    while start < len(part):
        end = start + _PIECE
        if (escape := part.rfind(b"%", end - 2, end)) >= 0:
            end = escape
        yield part[start:end]
        start = end


def _unquoted(piece: bytes) -> bytes:
    if b"%" not in piece:
        return piece.replace(b"+", b" ")
    escaped = _STRAY_PERCENT.sub(b"%25", piece).replace(b"=", b"%3D")
    return a2b_qp(escaped.translate(_AS_QUOTED_PRINTABLE))
