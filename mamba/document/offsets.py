"""Converting offsets between code points and the units that other tools count in."""

import re
from array import array
from bisect import bisect_right
from enum import StrEnum

from mamba.errors import InputError


class OffsetUnit(StrEnum):
    CODE_POINTS = "code-points"
    UTF8 = "utf-8"
    UTF16 = "utf-16"


# Runs of characters that take several units each; the group that matches gives the width.
_WIDE_RUNS = {
    OffsetUnit.UTF8: re.compile("([\x80-\u07ff]+)|([\u0800-\uffff]+)|([\U00010000-\U0010ffff]+)"),
    OffsetUnit.UTF16: re.compile("([\U00010000-\U0010ffff]+)"),
}


class OffsetMap:
    """Built in one pass over a text; each conversion then takes O(log n).

    A lone surrogate counts as U+FFFD would: three bytes, or one UTF-16 unit.
    """

    def __init__(self, text: str, unit: OffsetUnit) -> None:
        # Where each stretch of equally wide characters starts, counted both ways.
        self._points, self._units, self._widths = array("q", [0]), array("q", [0]), bytearray([1])
        if unit == OffsetUnit.CODE_POINTS or text.isascii():
            return
        extra = 0
        for run in _WIDE_RUNS[unit].finditer(text):
            (start, end), width = run.span(), (run.lastindex or 0) + 1
            self._points.extend((start, end))
            self._units.append(start + extra)
            extra += (end - start) * (width - 1)
            self._units.append(end + extra)
            self._widths.extend((width, 1))

    def from_code_points(self, offset: int) -> int:
        run = bisect_right(self._points, offset, 1) - 1
        return self._units[run] + (offset - self._points[run]) * self._widths[run]

    def to_code_points(self, offset: int) -> int:
        run = bisect_right(self._units, offset, 1) - 1
        characters, rest = divmod(offset - self._units[run], self._widths[run])
        if rest:
            raise InputError(f"offset {offset} falls inside a character")
        return self._points[run] + characters
