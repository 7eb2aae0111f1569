"""EndNote's XML, which Zotero and Mendeley write too."""

from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.markup import Line, collapsed
from mamba.formats.references import FieldNames, Fields, references
from mamba.formats.source import InputStream
from mamba.formats.xml_records import Element, local_name, records, walk

_NAMES = FieldNames(
    title=("title", "translated-title"),
    abstract=("abstract",),
    doi=("electronic-resource-num", "url"),
    accession=("accession-num",),
    links=("url", "notes"),
    database=("remote-database-name", "remote-database-provider"),
    pmid_by_database={
        "embase": (),
        **dict.fromkeys(("medline", "pubmed", "nlm"), ("accession-num",)),
    },
    notes=("notes", "research-notes"),
)
_TAGS = {tag for tags in _NAMES if isinstance(tags, tuple) for tag in tags}


def read(source: InputStream) -> Iterator[Document]:
    return references(source, map(_fields, records(source, "endnote-xml", "record")), _NAMES)


def _fields(record: Element) -> Fields:
    fields: dict[str, list[str]] = {}
    line, field = Line(), None
    for event, node in walk(record):
        if event == "text":
            line.add(node if field is not None else None)
        elif field is None and local_name(node) in _TAGS:
            field = node
        elif node is field:
            fields.setdefault(local_name(node), []).append(collapsed(line.take()))
            field = None
        elif field is not None and "superscript" in node.get("face", ""):
            line.superscript(event == "start")
    return fields
