"""What the reference managers' formats share: a record of fields becomes a title and abstract."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from mamba.document import Document
from mamba.formats.columns import is_prose
from mamba.formats.ids import accession_in, doi_in, pmid_in
from mamba.formats.markup import without_inline_markup
from mamba.formats.notes import listed
from mamba.formats.source import InputStream

#: The values of each field.
Fields = Mapping[str, list[str]]

_LABELLED_PMID = re.compile(
    r"(?i)(?:\b(?:PMID|PUBMED|MEDLINE):? ?|pubmed\.ncbi\.nlm\.nih\.gov/|\.gov/pubmed/)"
    r"([1-9]\d{0,8})\b"
)
_LONGEST_ID_FIELD = 2000


class FieldNames(NamedTuple):
    """Where a format keeps each thing, best first."""

    title: tuple[str, ...]
    abstract: tuple[str, ...]
    doi: tuple[str, ...]
    pmid: tuple[str, ...] = ()
    accession: tuple[str, ...] = ()
    #: These hold a PMID only with a label, or as PubMed's address.
    links: tuple[str, ...] = ()
    database: tuple[str, ...] = ()
    #: For a word in the database's name, the fields in which it puts the bare PMID.
    pmid_by_database: Mapping[str, tuple[str, ...]] = {}
    notes: tuple[str, ...] = ()


def references(
    source: InputStream, records: Iterable[Fields], names: FieldNames
) -> Iterator[Document]:
    prose: list[str] = []
    for number, fields in enumerate(records, 1):
        title = next(_values(fields, names.title), "")
        # Some programs write one abstract under two tags.
        abstracts = dict.fromkeys(_values(fields, names.abstract))
        parts = [("title", title), *(("abstract", text) for text in abstracts)]
        for name in names.notes:
            if name not in prose and any(map(is_prose, set(fields.get(name, ())) - {*abstracts})):
                prose.append(name)
        ids = {
            "pmid": _pmid(fields, names),
            "doi": _first(map(doi_in, _values(fields, names.doi))),
        }
        known = {key: value for key, value in ids.items() if value}
        id_ = _first(known.values()) or _first(map(accession_in, _values(fields, names.accession)))
        cleaned = [(name, without_inline_markup(text)) for name, text in parts]
        yield Document.from_sections(id_ or source.numbered(number), cleaned, known)
    if prose:
        source.note(f"read the titles and abstracts, but not the prose in {listed(prose)}")


def _pmid(fields: Fields, names: FieldNames) -> str:
    database = " ".join(_values(fields, names.database)).lower()
    bare = next((tags for word, tags in names.pmid_by_database.items() if word in database), ())
    for value in _values(fields, (*names.pmid, *bare)):
        if pmid := pmid_in(value) or pmid_in(value.partition(" ")[0]):
            return pmid
    for value in _values(fields, (*names.accession, *names.links)):
        found = _LABELLED_PMID.search(value, 0, _LONGEST_ID_FIELD)
        # "Comment in: Lancet. PMID: 1" is about another paper.
        if found and not re.search(r"(?i)\b(?:in|on|for|of|from):", value[: found.start()]):
            return found[1]
    return ""


def _values(fields: Fields, names: Iterable[str]) -> Iterator[str]:
    return (value for name in names for value in fields.get(name, ()) if value)


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")
