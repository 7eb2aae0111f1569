"""Showing tagged text on a terminal."""

import re
import zlib
from collections.abc import Sequence
from itertools import groupby

from mamba.document import Document
from mamba.formats import WriteOptions
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match
from mamba.tagger import TYPES

# Controls, the marks that reorder text, and what UTF-8 cannot spell. Line feeds and tabs stay.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = ("1;34", "1;35", "1;32", "1;31", "1;33", "1;36")
_IDS_SHOWN = 4


def harmless(text: str) -> str:
    """What a terminal would obey is spelled out instead, as in `\\x1b`."""
    return _HARMFUL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


class TerminalWriter(FlatWriter):
    """The text with its names in colour, or else in brackets, and under it what they mean."""

    separator = b"\n"

    def __init__(self, *, colour: bool) -> None:
        super().__init__(WriteOptions())
        self._colour = colour

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        pieces, position = [self._styled(_in_line(document.id), "1"), "\n"], 0
        for (start, end), group in groupby(matches, key=lambda match: (match.start, match.end)):
            if start >= position:
                name = harmless(document.text[start:end])
                shown = self._typed(name, next(group).type) if self._colour else f"[{name}]"
                pieces += harmless(document.text[position:start]), shown
                position = end
        pieces += harmless(document.text[position:].rstrip()), "\n"
        for text, type_, ids, name in dict.fromkeys(
            (m.text, m.type, m.ids, m.name) for m in matches
        ):
            more = f" +{len(ids) - _IDS_SHOWN}" if len(ids) > _IDS_SHOWN else ""
            meaning = _in_line(f"{type_}  {' '.join(ids[:_IDS_SHOWN])}{more}  {name}")
            pieces.append(f"  {self._typed(_in_line(text), type_)}  {meaning}\n")
        return "".join(pieces).encode()

    def _typed(self, text: str, type_: str) -> str:
        number = TYPES.index(type_) if type_ in TYPES else zlib.crc32(ascii(type_).encode())
        return self._styled(text, _COLOURS[number % len(_COLOURS)])

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour else text


def _in_line(text: str) -> str:
    return harmless(text).replace("\n", " ")
