"""CoNLL: token, start, end, document and IOB2 tag on each line; a blank line ends a sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from mamba.document import SENTENCES, Document, sentence_spans
from mamba.formats.characters import joined, one_line
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match

# spaCy takes any other line for a token, a comment too, and the last column for the tag.
_DOCUMENT_START = "-DOCSTART- -X- O O\n\n"
_TOKEN = re.compile("[\\w\u0300-\u036f]+|\\S")
# A list of the tokens is faster, but takes memory.
_SHORT = 2000
# Spelling the offsets would take a third of the time.
_SPELLED = list(map(str, range(5000)))


class FormatWriter(FlatWriter):
    extension = ".conll"
    media_type = "text/plain; charset=utf-8"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        return joined(chain([_DOCUMENT_START], _lines(document, matches), "\n"))


def _lines(document: Document, matches: Sequence[Match]) -> Iterator[str]:
    text, id_ = one_line(document.text), _joined_words(document.id) or "_"
    if SENTENCES in document.layers:
        starts = [sentence.start for sentence in document.layers[SENTENCES]]
    else:
        starts = [start for start, _ in sentence_spans(document.text, document.breaks)]
    breaks = [*sorted({*starts, *document.breaks}), len(text) + 1]
    endings = {"": (f"\t{id_}\tO\n",) * 2}
    offsets = _SPELLED if len(text) < len(_SPELLED) else range(len(text) + 1)
    next_break = 0
    for end, limit, type_ in _stretches(matches, len(text)):
        if type_ not in endings:
            tag = _joined_words(type_) or "Entity"
            endings[type_] = f"\t{id_}\tB-{tag}\n", f"\t{id_}\tI-{tag}\n"
        ending, inside = endings[type_]
        first = ending
        for token in _tokens(text, end, limit):
            start = text.find(token, end)
            end = start + len(token)
            if start >= next_break:
                if next_break and ending is first:  # No sentence ends within a name.
                    yield "\n"
                next_break = breaks[bisect_right(breaks, start)]
            yield f"{token}\t{offsets[start]}\t{offsets[end]}{ending}"
            ending = inside


def _tokens(text: str, start: int, end: int) -> Iterable[str]:
    if end - start < _SHORT:
        return _TOKEN.findall(text, start, end)
    return (token[0] for token in _TOKEN.finditer(text, start, end))


def _stretches(matches: Sequence[Match], length: int) -> Iterator[tuple[int, int, str]]:
    """The text, cut into mentions and what lies between. Of those that overlap, the first wins."""
    position = 0
    for match in matches:
        start, end = match.start, match.end
        if position <= start < end:
            yield position, start, ""
            yield start, end, match.type or "Entity"
            position = end
    yield position, length, ""


def _joined_words(text: str) -> str:
    return "_".join(one_line(text).split())
