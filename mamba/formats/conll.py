"""CoNLL: token, start, end, document and IOB2 tag on each line; a blank line ends a sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

from mamba.document import SENTENCES, Document, sentence_spans
from mamba.formats.characters import joined, one_line
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match

# spaCy takes any other line for a token, a comment too, and the last column for the tag.
_DOCUMENT_START = "-DOCSTART- -X- O O\n\n"
_TOKEN = re.compile("[\\w\u0300-\u036f]+|\\S")


class FormatWriter(FlatWriter):
    extension = ".conll"
    media_type = "text/plain; charset=utf-8"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        return joined(chain([_DOCUMENT_START], _lines(document, matches), "\n"))


def _lines(document: Document, matches: Sequence[Match]) -> Iterator[str]:
    text, id_ = one_line(document.text), "_".join(one_line(document.id).split()) or "_"
    if SENTENCES in document.layers:
        starts = [sentence.start for sentence in document.layers[SENTENCES]]
    else:
        starts = [start for start, _ in sentence_spans(document.text, document.breaks)]
    breaks = sorted({*starts, *document.breaks})
    previous = None
    for start, end, type_ in _stretches(matches, len(text)):
        for index, token in enumerate(_TOKEN.finditer(text, start, end)):
            continues = bool(type_ and index)
            sentence = bisect_right(breaks, token.start())
            if previous not in (None, sentence) and not continues:
                yield "\n"
            tag = f"{'I' if continues else 'B'}-{type_}" if type_ else "O"
            yield f"{token[0]}\t{token.start()}\t{token.end()}\t{id_}\t{tag}\n"
            previous = sentence


def _stretches(matches: Sequence[Match], length: int) -> Iterator[tuple[int, int, str]]:
    """The text, cut into mentions and what lies between. Of those that overlap, the first wins."""
    position = 0
    for match in matches:
        start, end = match.start, match.end
        if position <= start < end:
            yield position, start, ""
            yield start, end, "_".join(one_line(match.type).split()) or "Entity"
            position = end
    yield position, length, ""
