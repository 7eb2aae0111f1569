"""PubMed XML: efetch replies, baseline and update files, and the older MedlineCitationSet."""

import re
from collections.abc import Iterable, Iterator

from mamba.document import Document
from mamba.formats.source import Deletion, FileRecord, InputStream
from mamba.formats.xml_records import Element, inline_text, local_name, records

_CITATIONS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation")
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_TITLES = (
    "Article/ArticleTitle",
    "ArticleTitle",
    "Article/VernacularTitle",
    "VernacularTitle",
    "Book/BookTitle",
)
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:title )?not available|no title(?: available)?|in process citation|)\W*", re.I
)
_LONGEST_PLACEHOLDER = 30
_ABSTRACTS = (
    ("abstract", "Article/Abstract/AbstractText"),
    ("abstract", "Abstract/AbstractText"),
    ("other_abstract", "OtherAbstract/AbstractText"),
)
_YEAR = re.compile(r"\d{4}")


def read(source: InputStream) -> Iterator[FileRecord]:
    for record in records(source, "pubmed-xml", *_CITATIONS, *_DELETIONS):
        if local_name(record) in _DELETIONS:
            yield from (Deletion(inline_text(id_), _version(id_)) for id_ in record.iter("PMID"))
        elif document := _document(record):
            yield document
        else:
            source.reject(record.sourceline, "this record has no PMID")


def _document(record: Element) -> Document | None:
    citation = next(record.iter("MedlineCitation", "BookDocument"), record)
    pmid = citation.find("PMID")
    if not inline_text(pmid):
        return None
    parts = [("title", first_title(inline_text(citation.find(path)) for path in _TITLES))]
    for section, path in _ABSTRACTS:
        parts += [(section, text) for part in citation.iterfind(path) if (text := _labelled(part))]
    date = next(citation.iter("PubDate"), ())
    year = _YEAR.search(" ".join(map(inline_text, date)))
    ids = {
        id_.get("IdType"): inline_text(id_)
        for id_ in record.iterfind("PubmedData/ArticleIdList/ArticleId")
    }
    metadata = {
        "version": _version(pmid),
        "journal": inline_text(citation.find("Article/Journal/Title")),
        "year": year and year[0],
        "pmcid": ids.get("pmc"),
        "doi": ids.get("doi"),
    }
    known = {key: value for key, value in metadata.items() if value}
    return Document.from_sections(inline_text(pmid), parts, known)


def first_title(titles: Iterable[str]) -> str:
    """PubMed writes "[Not Available]." for a title that nobody has translated."""
    placeholder = ""
    for title in titles:
        if len(title) > _LONGEST_PLACEHOLDER or not _PLACEHOLDER.fullmatch(title):
            return title
        placeholder = placeholder or title
    return placeholder


def _labelled(part: Element) -> str:
    """As PubMed shows it, and as its MEDLINE export has it: "RESULTS: ..."."""
    label, text = part.get("Label", "").strip(), inline_text(part)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _version(pmid: Element) -> int:
    version = pmid.get("Version", "")
    return int(version) if re.fullmatch("[1-9][0-9]{0,8}", version) else 1
