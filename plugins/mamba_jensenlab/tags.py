"""Keeps a scan out of a page's tags, comments and scripts.

No match crosses a tag, but for those of a sub- or superscript that is part of its word.

A pattern holds the GIL until it returns, so none is given more than a window of the text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeVar

from mamba.batching import search_in_windows
from mamba.formats import Shown

FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII
_WINDOW = 1 << 18
_START = re.compile(
    r"""<(?: (!--) | (head|pre|script|style|textarea)(?=[\s>])
           | [/!?]?[a-z] (?![^<>"']{0,200}+<) )  # What meets the next bracket first is no tag.
      | (&\#?[a-z0-9]{2,8};)""",
    FLAGS,
)
# Quotes swap states and `<` ends a tag, so no stretch is searched more than a few times.
_IN_TAG = re.compile(r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+""")
_BRACKET = re.compile("[<>]")
_TAG_START = re.compile("<[/!?a-zA-Z]")
_Meanings = TypeVar("_Meanings")
COMMENT_END = re.compile("-->")


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    """What is never closed runs to the end of the text."""
    found = search_in_windows(pattern, text, start)
    return found.end() if found else len(text)


def may_have_markup(text: str) -> bool:
    """Many an abstract has `p<0.05`, and the full search takes as long as the scan."""
    first = text.find("<")
    return "&" in text or (first >= 0 and search_in_windows(_TAG_START, text, first) is not None)


def shown_of(page: str, is_plain: bool = False, breaks: Sequence[int] = ()) -> Shown:
    return Shown(page, () if is_plain or not may_have_markup(page) else _markup(page), breaks)


def in_page(
    shown: Shown, found: list[tuple[int, int, _Meanings]]
) -> list[tuple[int, int, _Meanings]]:
    """Changes the matches in place, as there may be very many."""
    if shown.is_shifted:
        for index, (start, end, meanings) in enumerate(found):
            found[index] = (*shown.in_page(start, end), meanings)
    return found


def _markup(text: str) -> Iterator[tuple[int, int, bool]]:
    position = 0
    while found := search_in_windows(_START, text, position):
        comment, element, reference = found.groups()
        end: int | None = found.end()
        if comment:
            end = end_of(COMMENT_END, text, found.end())
        elif element:
            end = end_of(_closing(element.lower()), text, found.end())
        elif not reference:
            end = _tag_end(text, found.end())
        if end:
            yield found.start(), end, False
        position = end or found.start() + 1


@cache
def _closing(element: str) -> re.Pattern[str]:
    return re.compile(rf"</{element}\s{{0,1000}}+>" + "|(?=<body)" * (element == "head"), FLAGS)


def _tag_end(text: str, start: int) -> int | None:
    position = start
    while position and (inside := _IN_TAG.match(text, position, position + _WINDOW)):
        position = inside.end()
        mark = text[position : position + 1]
        if mark == ">":
            return position + 1
        if mark in ("<", ""):
            break
        if mark in "\"'":  # It is closed beyond the window, or never.
            position = text.find(mark, position + 1) + 1
    bracket = search_in_windows(_BRACKET, text, start)  # As if its quotes meant nothing.
    return bracket.end() if bracket and bracket[0] == ">" else None
