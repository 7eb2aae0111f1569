"""The results of a `/v1/jobs` job: a line of JSON for each document."""

from collections.abc import Sequence

import msgspec

from mamba.jobs.output import Output, tag_records
from mamba.mentions import TagOptions
from mamba.sources import Missing, Record
from mamba.tagger import IndexTagger

_encode = msgspec.json.encode


class Options(TagOptions, frozen=True):
    include_text: bool = False


class JsonLines(Output):
    kind = "annotate"
    keeps_results = True
    content_type = "application/x-ndjson"

    def __init__(self, options: bytes, tagger: IndexTagger) -> None:
        self._options = msgspec.json.decode(options, type=Options)
        self._search = tagger.search(self._options)

    def encode(self, documents: Sequence[Record | Missing]) -> bytes:
        found = tag_records(self._search, [each for each in documents if isinstance(each, Record)])
        return b"".join(
            self._line(document, next(found).to_json())
            if isinstance(document, Record)
            else _encode({"id": document.id, "annotations": (), "error": document.reason}) + b"\n"
            for document in documents
        )

    def _line(self, record: Record, annotations: bytes) -> bytes:
        """The large part goes around msgspec, whose encoder crashes if memory runs out."""
        text = b""
        if self._options.include_text:
            sections = [section._asdict() for section in record.sections]
            text = b',"text":%b,"sections":%b' % (_encode(record.text), _encode(sections))
        return b'{"id":%b,"annotations":%b%b}\n' % (_encode(record.id), annotations, text)
