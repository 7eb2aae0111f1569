"""MEDLINE text, which PubMed exports as "PubMed format" and as `.nbib`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.pubmed_xml import first_title
from mamba.formats.source import InputStream

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3})\s*-(?:\s|$)")

# For each tag, the lines of each of its values.
_Fields = defaultdict[str, list[list[str]]]


def read(source: InputStream) -> Iterator[Document]:
    fields: _Fields = defaultdict(list)
    value: list[str] = []
    for number, line in source.lines():
        if not line or line.isspace():
            continue
        start = _FIELD.match(line)
        if start and start[1] == "PMID" and fields:
            yield _document(fields)
            fields = defaultdict(list)
        if not fields and not (start and start[1] == "PMID"):
            source.reject(number, "expected a record that starts with 'PMID- '")
        elif start:
            value = [line[start.end() :].strip()]
            fields[start[1]].append(value)
        elif line[0].isspace():
            value.append(line.strip())
        else:
            source.reject(number, "expected a field such as 'AB  - ', or an indented line")
    if fields:
        yield _document(fields)


def _document(fields: _Fields) -> Document:
    def values(tag: str) -> list[str]:
        return [" ".join(lines).strip() for lines in fields[tag]]

    def first(*tags: str) -> str:
        return next((value for tag in tags for value in values(tag) if value), "")

    parts = [("title", first_title(map(first, ("TI", "TT", "BTI"))))]
    parts += [("abstract", text) for text in values("AB")]
    parts += [("other_abstract", text) for text in values("OAB")]
    dois = [id_.removesuffix(" [doi]") for id_ in values("AID") if id_.endswith(" [doi]")]
    metadata = {
        "journal": first("JT"),
        "year": first("DP")[:4],
        "pmcid": first("PMC"),
        "doi": dois and dois[0],
    }
    known = {key: value for key, value in metadata.items() if value}
    return Document.from_sections(first("PMID"), parts, known)
