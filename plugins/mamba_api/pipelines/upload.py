"""The documents in a request's body."""

import io
from collections.abc import Iterator
from contextlib import closing

from mamba.document import Document, deserialize
from mamba.errors import MambaError
from mamba.formats import ReadOptions, read_records
from mamba.formats.detection import GZIP_MAGIC, format_by_content, format_by_extension, unpacked
from mamba.formats.options import BIOC_OFFSETS
from mamba.formats.source import FileRecord
from mamba.mentions import comma_list
from mamba.pipeline.remote import MEDIA_TYPE
from mamba.server import HttpError, Request
from mamba_api.annotate_request import MAX_DOCUMENTS
from mamba_api.pipelines.options import FormatOptions

_EXTENSIONS = {
    "text/plain": ".txt",
    "text/csv": ".csv",
    "text/html": ".html",
    "text/tab-separated-values": ".tsv",
    "application/x-ndjson": ".jsonl",
    "application/jsonl": ".jsonl",
    "application/json": ".json",
    "application/xml": ".xml",
    "text/xml": ".xml",
}
# A document is one turn's work, and its layers can take a hundred times its size.
_MAX_CHARACTERS = 2_000_000


def within_limit(document: Document) -> Document:
    if len(document.text) > _MAX_CHARACTERS:
        raise HttpError(
            413,
            f"document {document.id!r:.100} has over {_MAX_CHARACTERS:,} characters;"
            " send it to /v1/annotate, or in parts",
        )
    return document


def uploaded(
    request: Request, options: FormatOptions, *, annotations: bool, max_bytes: int
) -> Iterator[Document | MambaError | None]:
    """Each document, or why a record is none. None marks a point at which to pause."""
    if request.media_type == MEDIA_TYPE:
        yield deserialize(request.body)
        return
    if request.media_type.startswith("multipart/"):
        raise HttpError(415, "send the file as the body itself, as `curl --data-binary @FILE` does")
    body = request.body if request.charset in ("utf-8", "utf8") else _as_utf8(request)
    name = options.name or f"body{_EXTENSIONS.get(request.media_type, '')}"
    format = options.source_format.lower() or format_by_extension(name)
    format = format or format_by_content(name, unpacked(body))
    reading = ReadOptions(
        id_column=options.id_column or None,
        text_columns=tuple(comma_list(options.text_columns)),
        bioc_offsets=BIOC_OFFSETS[options.bioc_offsets],
        annotations=annotations,
        max_bytes=max_bytes,
    )
    found: list[FileRecord | MambaError] = []

    def add(record: FileRecord | MambaError) -> None:
        if isinstance(record, MambaError) and options.on_error == "stop":
            raise record
        if len(found) == MAX_DOCUMENTS:
            raise HttpError(413, f"a request holds at most {MAX_DOCUMENTS:,} documents")
        found.append(record)

    for record in read_records(io.BytesIO(body), format, name=name, options=reading, on_error=add):
        add(record)
        yield None
    current = _current(found) if format == "pubmed-xml" else range(len(found))
    for number, each in enumerate(found):
        if isinstance(each, MambaError) or (isinstance(each, Document) and number in current):
            yield each


def _current(records: list[FileRecord | MambaError]) -> frozenset[int]:
    from mamba.corpus.revisions import Revisions, changes_of

    with closing(Revisions([(0, changes_of(enumerate(records)))])) as revisions:
        return revisions.current(0)


def _as_utf8(request: Request) -> bytes:
    """The byte order mark overrules the encoding that XML or HTML declares inside."""
    if request.body.startswith(GZIP_MAGIC):
        raise HttpError(415, f"a gzipped body cannot have the charset {request.charset}; use UTF-8")
    return request.text().encode("utf-8-sig", "surrogatepass")
