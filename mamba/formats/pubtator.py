"""PubTator: `id|t|title`, `id|a|abstract`, and a tab-separated row for each annotation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from mamba.document import ENTITIES, Document, entity
from mamba.formats.characters import joined, one_line
from mamba.formats.source import InputStream
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match

_TEXT_LINE = re.compile(r"([^|\t]*)\|([ta])\|")
_OFFSET = re.compile(r"-?[0-9]{1,18}")


@dataclass
class _Article:
    id: str
    title: str
    abstract: str | None = None
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read(source: InputStream) -> Iterator[Document]:
    record: _Article | None = None
    for number, line in source.lines():
        if not line or line.isspace():
            continue
        if start := _TEXT_LINE.match(line):
            id_, text = start[1].strip(), line[start.end() :]
            if start[2] == "a" and record and record.id == id_ and record.abstract is None:
                record.abstract = text
                continue
            if record:
                yield _document(source, record)
            record = _Article(id_, text) if start[2] == "t" else _Article(id_, "", text)
            continue
        id_, *cells = line.split("\t")
        if len(cells) < 3:
            source.reject(
                number, "expected ID|t|title, ID|a|abstract or a tab-separated annotation"
            )
        elif record is None or record.id != id_.strip():
            source.reject(
                number, f"this annotation does not follow the text of document {id_!r:.80}"
            )
        elif source.options.annotations:
            record.rows.append((number, cells))
    if record:
        yield _document(source, record)


def _document(source: InputStream, record: _Article) -> Document:
    parts = (("title", record.title), ("abstract", record.abstract or ""))
    document = Document.from_sections(record.id, parts)
    entities = []
    for number, cells in record.rows:
        offsets = [int(cell) for cell in map(str.strip, cells[:2]) if _OFFSET.fullmatch(cell)]
        if len(cells) <= 4 and not _OFFSET.fullmatch(cells[0].strip()):
            document.metadata.setdefault("relations", []).append(cells)
        elif len(offsets) < 2 or len(cells) < 4:
            source.reject(number, "expected ID, start, end, mention, type and ids")
        else:
            ids = [id_.strip() for id_ in cells[4].split("|")] if len(cells) > 4 else []
            ids = [id_ for id_ in ids if id_ not in ("", "-")]
            found = entity(offsets[0], offsets[1], cells[3].strip(), ids)
            if source.is_sound(number, document, found, cells[2]):
                entities.append(found)
    if entities:
        document.add_layer(ENTITIES, entities)
    return document


class FormatWriter(FlatWriter):
    extension = ".pubtator"
    media_type = "text/plain; charset=utf-8"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        id_ = one_line(document.id).replace("|", "_")
        text = one_line(document.text)
        split = _title_end(document, text)
        heading = f"{id_}|t|{text[:split]}\n{id_}|a|{text[split + 1 :]}\n"
        rows = (
            f"{id_}\t{m.start}\t{m.end}\t{text[m.start : m.end]}\t{one_line(m.type)}"
            f"\t{one_line('|'.join(m.ids)) or '-'}\n"
            for m in matches
        )
        return joined(chain([heading], rows, "\n"))


def _title_end(document: Document, text: str) -> int:
    """The space between the two lines must be one in the text, or every offset would move.

    So a text with no such space before its second part is all title.
    """
    space = document.breaks[0] - 1 if document.breaks else len(text)
    return space if text[space : space + 1] == " " else len(text)
