"""Tagging a text that keeps its markup, because the offsets must count in the caller's own copy."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import unescape
from itertools import chain
from typing import Self

from mamba.batching import batches
from mamba.budget import Charge, hold, width_of
from mamba.formats.markup import INLINE_TAGS, known_markup
from mamba.formats.superscripts import marks_around

_WINDOW = 1 << 18
_PIECES = 4096
_BYTES_PER_TAG = 120  # Its offset, as a number in a list and in the kernel.
_FLAGS = re.IGNORECASE | re.ASCII
_SCRIPT = r"(?:jats:)?su[bp]"
_ATTRIBUTES = r"(?:\s[^<>]{0,200}+)?"
_SHORT_SCRIPT = re.compile(rf"<({_SCRIPT}){_ATTRIBUTES}>([^<>]{{1,60}}+)</\1>", _FLAGS)
_SCRIPT_TAG = re.compile(rf"<(/?){_SCRIPT}{_ATTRIBUTES}>", _FLAGS)
_SCRIPT_START = re.compile(rf"<{_SCRIPT}{_ATTRIBUTES}>\Z", _FLAGS)
_SCRIPT_END = re.compile(f"</{_SCRIPT}>", _FLAGS)
_ANY_TAG = re.compile(r"</?[a-z][^<>]*+>", _FLAGS)
_NEAR = 40
_LONGEST_TAG = 220

#: The start and end of a tag or character reference, and whether a name may run through it.
Markup = tuple[int, int, bool]


class Shown:
    """What a scan sees of a page: `text`, `breaks` that no match may cross, and the way back.

    A character reference is its character, and a sub- or superscript may be part of its word.
    """

    def __init__(
        self, page: str, markup: Iterable[Markup] = (), breaks: Sequence[int] = ()
    ) -> None:
        self.page = self.text = page
        self.breaks: Sequence[int] = breaks
        # Of each piece of markup that became shorter: its span in `text`, and the shift after it.
        self._starts, self._ends, self._shifts = array("q"), array("q"), array("q", [0])
        markup = iter(markup)
        if first := next(markup, None):
            hold("the markup", (page.count("<") + page.count("&")) * _BYTES_PER_TAG)
            found: list[int] = []
            self.breaks = found
            self.text = spliced(page, self._changes(chain([first], markup), breaks, found))

    @classmethod
    def of_abstract(cls, text: str, breaks: Sequence[int] = ()) -> Self:
        """For plain text, in which only what `without_inline_markup` knows is markup."""
        found = known_markup(text)
        return cls(
            text, ((*m.span(), tag in INLINE_TAGS and tag != "a") for m, tag in found), breaks
        )

    @property
    def is_shifted(self) -> bool:
        """If not, an offset in `text` is one in `page`."""
        return bool(self._starts)

    def in_page(self, start: int, end: int) -> tuple[int, int]:
        """A match's offsets in the page. A sub- or superscript within them is whole."""
        start += self._shifts[bisect_right(self._ends, start)]
        end += self._shifts[bisect_left(self._starts, end)]
        return _balanced(self.page, start, end)

    def _changes(
        self, markup: Iterable[Markup], given: Sequence[int], breaks: list[int]
    ) -> Iterator[tuple[int, int, str]]:
        page, shift, width = self.page, 0, width_of(self.page)
        script_end: tuple[int, str] | None = None
        pending = sorted(given, reverse=True)
        for start, end, is_inline in markup:
            while pending and pending[-1] < end:
                breaks.append(min(pending.pop(), start) - shift)
            shown = "" if is_inline else None
            if page[start] == "&":
                if len(character := unescape(page[start:end].replace("&amp;", "&", 1))) == 1:
                    shown = character
                    if (needed := 1 + (character > "\xff") + 2 * (character > "\uffff")) > width:
                        hold("the text without its markup", 2 * len(page) * (needed - width))
                        width = needed
            elif script_end and script_end[0] == end:
                shown = script_end[1]
            elif (script := _SHORT_SCRIPT.match(page, start)) and (gaps := _gaps(page, script)):
                shown, script_end = gaps[0], (script.end(), gaps[1])
            if shown is None:
                breaks.append(start - shift)
                yield start, end, " " * (end - start)
            else:
                self._starts.append(start - shift)
                shift += end - start - len(shown)
                self._ends.append(end - shift)
                self._shifts.append(shift)
                yield start, end, shown
        breaks += [position - shift for position in reversed(pending)]


def _gaps(page: str, script: re.Match[str]) -> tuple[str, str] | None:
    """What stands for the two tags of a sub- or superscript, or None if it is no part of a name."""
    if script[1].lower().endswith("sub"):
        return "", ""
    start, end = script.span()
    before, after = (
        unescape(_ANY_TAG.sub("", near))
        for near in (page[max(0, start - _NEAR) : start], page[end : end + _NEAR])
    )
    gaps = marks_around(before, unescape(script[2]), after, False)
    return None if "".join(gaps).strip() or script[2] != script[2].strip() else gaps


def _balanced(page: str, start: int, end: int) -> tuple[int, int]:
    """Takes in the other tag of a script at either edge, or else leaves that script out."""
    if page.find("<", start, end) < 0 or not (tags := [*_SCRIPT_TAG.finditer(page, start, end)]):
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
