"""Keeps a scan out of a page's tags, comments, character references and scripts.

A pattern holds the GIL until it returns, so none is given more than a window of the text.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain

from mamba.batching import batches
from mamba.budget import Charge, hold, width_of

FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII
# The longest match that `find` is sure to see.
_LONGEST_MATCH = 2000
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
COMMENT_END = re.compile("-->")


def find(pattern: re.Pattern[str], text: str, start: int = 0) -> re.Match[str] | None:
    """`pattern.search`, a window at a time."""
    for position in range(start, len(text), _WINDOW):
        found = pattern.search(text, position, position + _WINDOW + _LONGEST_MATCH)
        if found and found.start() < position + _WINDOW:
            return found
    return None


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    """What is never closed runs to the end of the text."""
    found = find(pattern, text, start)
    return found.end() if found else len(text)


def may_have_markup(text: str) -> bool:
    """Many an abstract has `p<0.05`, and the full search takes as long as the scan."""
    first = text.find("<")
    return "&" in text or (first >= 0 and find(_TAG_START, text, first) is not None)


def without_markup(text: str) -> tuple[str, list[int]]:
    """The text with spaces for its markup, and the offsets that no match may cross."""
    if not may_have_markup(text):
        return text, []
    hold("the markup", (text.count("<") + text.count("&")) * _BYTES_PER_TAG)
    breaks = []

    def blanks() -> Iterator[tuple[int, int, str]]:
        for start, end in _markup(text):
            breaks.append(start)
            yield start, end, " " * (end - start)

    return spliced(text, blanks()), breaks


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
    while found := find(_START, text, position):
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
    bracket = find(_BRACKET, text, start)  # As if its quotes meant nothing.
    return bracket.end() if bracket and bracket[0] == ">" else None
