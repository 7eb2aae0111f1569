"""The results of a `/v1/jobs` job: a line of JSON for each document."""

from collections.abc import Iterator

import msgspec

from mamba.budget import Charge, hold
from mamba.jobs import Output
from mamba.mentions import TagOptions
from mamba.sources import Missing, Record
from mamba.tagger import IndexTagger, Matches

_MATCHES_PER_PIECE = 256
_CHARACTERS_PER_PIECE = 1 << 17
_LONGEST_ESCAPE = 6
_SECTION_BYTES = 300
_encode = msgspec.json.encode


class Options(TagOptions, frozen=True):
    include_text: bool = False


class JsonLines(Output):
    kind = "annotate"
    keeps_results = True
    content_type = "application/x-ndjson"

    def __init__(self, options: bytes, tagger: IndexTagger) -> None:
        self._options = msgspec.json.decode(options, type=Options)
        self.search = tagger.search(self._options)

    def part(self, record: Record, matches: Matches) -> Iterator[bytes]:
        """The large parts go around msgspec, whose encoder crashes if memory runs out."""
        opening = b'{"id":%b,"annotations":' % _encode(record.id)
        if len(matches) <= _MATCHES_PER_PIECE and matches.characters() <= _CHARACTERS_PER_PIECE:
            yield opening + matches.to_json()
        else:
            yield opening
            yield from _in_pieces(matches)
        if self._options.include_text:
            yield b',"text":"'
            for start in range(0, len(record.text), _CHARACTERS_PER_PIECE):
                yield _encode(record.text[start : start + _CHARACTERS_PER_PIECE])[1:-1]
            hold("a document's sections", _SECTION_BYTES * len(record.sections))
            yield b'","sections":%b' % _encode([each._asdict() for each in record.sections])
        yield b',"warning":%b}\n' % _encode(record.warning) if record.warning else b"}\n"

    def failure(self, missing: Missing) -> bytes:
        return _encode({"id": missing.id, "annotations": (), "error": missing.reason}) + b"\n"


def _in_pieces(matches: Matches) -> Iterator[bytes]:
    for start in range(0, len(matches), _MATCHES_PER_PIECE):
        stop = min(len(matches), start + _MATCHES_PER_PIECE)
        with Charge("a document's results", _LONGEST_ESCAPE * matches.characters(start, stop)):
            piece = (b"," if start else b"[") + matches.to_json(start, stop)[1:-1]
        yield piece
    yield b"]"
