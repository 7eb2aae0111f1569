"""Reads tagcorpus's documents, and cuts them into paragraphs and sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_KEY = re.compile(r"[^:]*: *([0-9]{1,20})(?![0-9])")
_TEXT_COLUMN = 4
_DOCUMENT_START = re.compile(r"[^:\s]*: *[0-9](?:[^\t]*\t){4}")
_SENTENCE_END = re.compile(
    r"""[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bet al\.)["')\]]*+(?P<gap>\s++)(?=[A-Z0-9])""", re.ASCII
)
# Anything shorter opens the next sentence: `2. We found`, `St. Anthony's fire`.
_SHORTEST_SENTENCE = 4


class Document(NamedTuple):
    key: str
    text: str  # Its paragraphs, with a tab between them.


class Sentence(NamedTuple):
    paragraph: int
    number: int
    start: int
    end: int


def read_documents(lines: Iterable[str], skipped: Counter[str]) -> Iterator[Document]:
    """`lines` keep their endings. `skipped` counts the other lines, by what is wrong with them."""
    seen: set[int] = set()
    for line in _rejoined(lines):
        cells = line.rstrip("\r\n").split("\t", _TEXT_COLUMN)
        found = _KEY.match(cells[0])
        if not found:
            if line.strip():
                skipped["without a key such as PMID:123 in the first column"] += 1
        elif len(cells) <= _TEXT_COLUMN:
            skipped["without a fifth tab-separated column, where the text starts"] += 1
        elif (key := int(found[1])) in seen:
            skipped["with a key seen before"] += 1
        else:
            seen.add(key)
            yield Document(str(key), cells[_TEXT_COLUMN])


def _rejoined(lines: Iterable[str]) -> Iterator[str]:
    """A lone carriage return is part of a text, unless the next document follows it."""
    pieces: list[str] = []
    for line in lines:
        if pieces and _DOCUMENT_START.match(line):
            yield "".join(pieces)
            pieces.clear()
        pieces.append(line)
        if not line.endswith("\r"):
            yield "".join(pieces)
            pieces.clear()
    yield "".join(pieces)


def paragraph_starts(text: str) -> list[int]:
    """Where the paragraphs after the first start."""
    return [tab.end() for tab in re.finditer("\t", text)]


def sentences(text: str) -> Iterator[Sentence]:
    offset = 0
    for paragraph_number, paragraph in enumerate(text.split("\t"), 1):
        start, number = len(paragraph) - len(paragraph.lstrip(" ")), 1
        for found in _SENTENCE_END.finditer(paragraph):
            end, next_start = found.span("gap")
            if end - start >= _SHORTEST_SENTENCE:
                yield Sentence(paragraph_number, number, offset + start, offset + end)
                start, number = next_start, number + 1
        end = len(paragraph.rstrip(" "))
        if end > start:
            yield Sentence(paragraph_number, number, offset + start, offset + end)
        offset += len(paragraph) + 1
