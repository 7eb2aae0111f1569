"""Keeps a scan out of a page's tags, comments and scripts.

No match crosses a tag, but for those of a sub- or superscript that is part of its word.

A pattern holds the GIL until it returns, so none is given more than a window of the text.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from html import unescape
from itertools import chain
from typing import TypeVar

from mamba.batching import batches, search_in_windows
from mamba.budget import Charge, hold, width_of
from mamba.formats import marks_around

FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII
_WINDOW = 1 << 18
_PIECES = 4096
_BYTES_PER_TAG = 120  # Its offset, as a number in a list and in the kernel.
_START = re.compile(
    r"""<(?: (!--) | (head|pre|script|style|textarea)(?=[\s>]) | [/!?]?[a-z] )
      | (&\#?[a-z0-9]{2,8};)""",
    FLAGS,
)
# Quotes swap states and `<` ends a tag, so no stretch is searched more than a few times.
_IN_TAG = re.compile(r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+""")
_BRACKET = re.compile("[<>]")
_TAG_START = re.compile("<[/!?a-zA-Z]")
_SHORT_SCRIPT = re.compile(r"<(su[bp])(?:\s[^<>]{0,200}+)?>([^<>]{1,60}+)</\1>", FLAGS)
_SIMPLE_TAG = re.compile(r"<(/?)[a-z][^<>]{0,210}+>", FLAGS)
_SCRIPT_START = re.compile(r"<su[bp](?:\s[^<>]{0,200}+)?>\Z", FLAGS)
_SCRIPT_END = re.compile("</su[bp]>", FLAGS)
_NEAR = 40
_LONGEST_TAG = 210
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


class Shown:
    """What a scan sees of a page: `text`, `breaks` that no match may cross, and the way back."""

    def __init__(self, page: str, *, is_plain: bool = False) -> None:
        self._page = self.text = page
        self.breaks: list[int] = []
        # Of each piece of markup that became shorter: its span in `text`, and the shift after it.
        self._starts, self._ends, self._shifts = array("q"), array("q"), array("q", [0])
        if not is_plain and may_have_markup(page):
            hold("the markup", (page.count("<") + page.count("&")) * _BYTES_PER_TAG)
            self.text = spliced(page, self._changes())

    def in_page(self, found: list[tuple[int, int, _Meanings]]) -> list[tuple[int, int, _Meanings]]:
        """The same matches, with offsets in the page. The markup within each is well-formed."""
        if self._starts:
            for index, (start, end, meanings) in enumerate(found):
                start += self._shifts[bisect_right(self._ends, start)]
                end += self._shifts[bisect_left(self._starts, end)]
                found[index] = (*_balanced(self._page, start, end), meanings)
        return found

    def _changes(self) -> Iterator[tuple[int, int, str]]:
        page, shift, width = self._page, 0, width_of(self._page)
        script_end: tuple[int, str] | None = None
        for start, end in _markup(page):
            shown = None
            if page[start] == "&":
                if len(character := unescape(page[start:end])) == 1:
                    shown = character
                    if (needed := 1 + (character > "\xff") + 2 * (character > "\uffff")) > width:
                        hold("the text without its markup", 2 * len(page) * (needed - width))
                        width = needed
            elif script_end and script_end[0] == end:
                shown = script_end[1]
            elif (script := _SHORT_SCRIPT.match(page, start)) and (gaps := _gaps(page, script)):
                shown, script_end = gaps[0], (script.end(), gaps[1])
            if shown is None:
                self.breaks.append(start - shift)
                yield start, end, " " * (end - start)
            else:
                self._starts.append(start - shift)
                shift += end - start - len(shown)
                self._ends.append(end - shift)
                self._shifts.append(shift)
                yield start, end, shown


def _gaps(page: str, script: re.Match[str]) -> tuple[str, str] | None:
    """What stands for the two tags of a sub- or superscript, or None if it is no part of a name."""
    if script[1].lower() == "sub":
        return "", ""
    start, end = script.span()
    before, after = (
        unescape(_SIMPLE_TAG.sub("", near))
        for near in (page[max(0, start - _NEAR) : start], page[end : end + _NEAR])
    )
    gaps = marks_around(before, unescape(script[2]), after, False)
    return None if "".join(gaps).strip() or script[2] != script[2].strip() else gaps


def _balanced(page: str, start: int, end: int) -> tuple[int, int]:
    """Takes in the other tag of a script at either edge, or else leaves that script out."""
    if page.find("<", start, end) < 0 or not (tags := [*_SIMPLE_TAG.finditer(page, start, end)]):
        return start, end
    if not tags[-1][1]:
        closing = _SCRIPT_END.match(page, end)
        end = closing.end() if closing else tags[-1].start()
    if tags[0][1]:
        opening = _SCRIPT_START.search(page, max(0, start - _LONGEST_TAG), start)
        start = opening.start() if opening else tags[0].end()
    return start, end


def spliced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span, in order, replaced by one that is no longer."""
    changes = iter(changes)
    if (first := next(changes, None)) is None:
        return text
    hold("the text without its markup", size := len(text) * width_of(text))
    with Charge("the text without its markup", size):
        pieces = splices(text, chain([first], changes))
        return "".join(["".join(batch) for batch in batches(pieces, len, _WINDOW, _PIECES)])


def splices(
    text: str, changes: Iterable[tuple[int, int, str]], shown: Callable[[str], str] = str
) -> Iterator[str]:
    """The replacements, and what lies between them as `shown`, in pieces of at most a window."""
    position = 0
    for start, end, replacement in chain(changes, [(len(text), len(text), "")]):
        for at in range(position, start, _WINDOW):
            yield shown(text[at : min(start, at + _WINDOW)])
        yield replacement
        position = end


def _markup(text: str) -> Iterator[tuple[int, int]]:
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
            yield found.start(), end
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
