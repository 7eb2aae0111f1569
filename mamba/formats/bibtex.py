"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

import bibtexparser
from bibtexparser.model import Entry, ParsingFailedBlock

from mamba.document import Document
from mamba.formats.latex import without_latex
from mamba.formats.markup import collapsed
from mamba.formats.references import FieldNames, Fields, references
from mamba.formats.source import InputStream

_ENTRY = re.compile(r"\s*@\w+\s*[{(]")
_NAMES = FieldNames(
    title=("title", "booktitle"),
    abstract=("abstract", "abstractnote"),
    doi=("doi", "url"),
    pmid=("pmid", "pubmed_id", "pubmed-id", "pubmedid"),
    accession=("unique-id", "key"),
    links=("url", "note"),
    database=("eprinttype", "archiveprefix"),
    pmid_by_database={"pubmed": ("eprint",), "pmid": ("eprint",)},
    notes=("annote", "annotation", "comment", "review", "summary"),
)
_PRINTED = (*_NAMES.title, *_NAMES.abstract)

# It logs each broken entry, which is reported here with its line.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def read(source: InputStream) -> Iterator[Document]:
    return references(source, _entries(source), _NAMES)


def _entries(source: InputStream) -> Iterator[Fields]:
    for number, text in _pieces(source):
        for block in bibtexparser.parse_string(text, parse_stack=[]).blocks:
            entry = block
            if isinstance(block, ParsingFailedBlock):
                # One with a repeated field or key is whole all the same.
                entry = block.ignore_error_block or block
            if isinstance(entry, Entry):
                yield _fields(entry)
            elif isinstance(entry, ParsingFailedBlock):
                cause = "this entry is broken; check its braces, quotes and commas"
                source.reject(number + (block.start_line or 0), cause)


def _pieces(source: InputStream) -> Iterator[tuple[int, str]]:
    """An entry at a time, with its line, as bibtexparser does not stream."""
    lines: list[str] = []
    first = first_text = 0
    for number, line in source.lines():
        first_text = first_text or number * bool(line.strip(" \t") and line[0] != "%")
        if _ENTRY.match(line):
            if lines:
                yield first, "\n".join(lines)
            first, lines = number, [line]
        elif lines:
            lines.append(line)
    if lines:
        yield first, "\n".join(lines)
    elif first_text:
        raise source.error(first_text, "expected entries such as @article{...}")


def _fields(entry: Entry) -> Fields:
    fields: dict[str, list[str]] = {}
    for field in entry.fields:
        name, value = field.key.lower(), collapsed(str(field.value))
        if value[:1] == value[-1:] == '"':
            value = value[1:-1]
        value = without_latex(value) if name in _PRINTED else re.sub(r"[{}\\]", "", value)
        fields.setdefault(name, []).append(value.strip())
    return fields | {"key": [entry.key]}
