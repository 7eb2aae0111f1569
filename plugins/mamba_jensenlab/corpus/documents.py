"""Reads tagcorpus's documents, and cuts them into paragraphs and sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_KEY = re.compile(r"[^:]*: *([0-9]{1,20})(?![0-9])")
_TEXT_COLUMN = 4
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
    """`skipped` counts the other lines, by what is wrong with them."""
    seen: set[int] = set()
    for line in lines:
        cells = line.rstrip("\n").split("\t", _TEXT_COLUMN)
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
