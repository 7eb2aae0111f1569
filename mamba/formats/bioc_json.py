"""BioC JSON: a collection, a list of collections, PubTator 3's wrapper, or a document a line."""

from collections.abc import Iterator

from mamba.document import Document
from mamba.formats import bioc, json_stream
from mamba.formats.characters import json_line
from mamba.formats.source import InputStream
from mamba.formats.standoff import Relation, Span, StandoffWriter


def read(source: InputStream) -> Iterator[Document]:
    for line, data in json_stream.objects(source, wrappers=("documents", "PubTator3")):
        yield from bioc.parse(source, line, data)


class FormatWriter(StandoffWriter):
    extension = ".json"
    media_type = "application/json"
    bytes_per_value = 170
    header = b'{"source":"mamba-ner","date":"","key":"","infons":{},"documents":[\n'
    separator = b",\n"
    footer = b"\n]}\n"

    def _encode_standoff(
        self, document: Document, spans: list[Span], relations: list[Relation]
    ) -> bytes:
        return json_line(bioc.describe(document, spans, relations, self.options.bioc_offsets))
