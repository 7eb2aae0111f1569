"""Making any `str` fit a format. Each replacement is one character for one, so offsets hold."""

import codecs
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from mamba.budget import encoded

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")
_CONTROL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NON_CHARACTER_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
# A parser would turn a literal tab or line end in an attribute into a space, and CR LF into LF.
_XML_ESCAPES = {
    "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;",
    "\r": "&#13;",
}  # fmt: skip
# For a name or an id, one search is faster than a replacement for each character.
_MAY_NEED_ESCAPE, _SHORT = re.compile('[\x00-\x1f&<>"\ud800-\udfff\ufffe\uffff]'), 200

_PIECE = 1 << 16
_REPLACE = "mamba.well_formed"
codecs.register_error(
    _REPLACE,
    lambda error: ("\ufffd".encode() * (error.end - error.start), error.end),
)


def _replaced(character: re.Pattern[str], replacement: str, text: str) -> str:
    """In pieces, as one call holds the GIL and makes an object for each match."""
    starts = range(0, len(text), _PIECE)
    return "".join([character.sub(replacement, text[at : at + _PIECE]) for at in starts])


def well_formed(text: str) -> str:
    """Lone surrogates, which UTF-8 cannot spell, become U+FFFD."""
    return text if text.isascii() else _replaced(_SURROGATE, "\ufffd", text)


def utf8(text: str) -> bytes:
    return text.encode(errors=_REPLACE)


def joined(pieces: Iterable[str]) -> bytes:
    """`utf8("".join(pieces))`, charged as it grows."""
    return encoded(pieces, errors=_REPLACE)


def one_line(text: str) -> str:
    """Tabs, line ends of every kind and other control characters become spaces."""
    return text if text.isprintable() else _replaced(_CONTROL, " ", text)


def xml_escaped(text: str) -> str:
    """For an element's text or a quoted attribute."""
    if len(text) < _SHORT and not _MAY_NEED_ESCAPE.search(text):
        return text
    if not text.isprintable():
        text = _replaced(_NON_CHARACTER_IN_XML, "\ufffd", _replaced(_CONTROL_IN_XML, " ", text))
    for character, escape in _XML_ESCAPES.items():
        text = text.replace(character, escape)
    return text


def json_line(value: Any) -> bytes:
    """JSON that stays on one line even for readers that split at Unicode's line separators."""
    try:
        data = msgspec.json.encode(value)
    except UnicodeEncodeError:
        data = msgspec.json.encode(all_well_formed(value))
    if not data.isascii():
        for separator in "\x85\u2028\u2029":
            data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return data


def all_well_formed(value: Any) -> Any:
    """`well_formed` for every string in nested lists, dicts and structs."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {all_well_formed(key): all_well_formed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [all_well_formed(item) for item in value]
    return well_formed(value) if isinstance(value, str) else value
