"""CoNLL: token, start, end, document and IOB2 tag on each line; a blank line ends a sentence."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

from mamba.document import SENTENCES, Document, sentence_spans
from mamba.formats.characters import joined, one_line, utf8
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match
from mamba.tagger import token_lines

# spaCy takes any other line for a token, a comment too, and the last column for the tag.
_DOCUMENT_START = "-DOCSTART- -X- O O\n\n"
# In characters. Each line repeats the id, and a server counts the lines only once they are made.
_AT_ONCE = 200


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
    endings = {"": (utf8(f"\t{id_}\tO\n"),) * 2}
    next_break = 0
    for at, end, type_ in _stretches(matches, len(text)):
        if type_ not in endings:
            tag = _joined_words(type_) or "Entity"
            endings[type_] = utf8(f"\t{id_}\tB-{tag}\n"), utf8(f"\t{id_}\tI-{tag}\n")
        first, inside = endings[type_]
        ending = first
        while at < end:
            lines, at = token_lines(text, at, end, min(next_break, at + _AT_ONCE), ending, inside)
            if lines:
                yield lines
                ending = inside
            if next_break <= at < end:
                if next_break and ending is first:  # No sentence ends within a name.
                    yield "\n"
                next_break = breaks[bisect_right(breaks, at)]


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
