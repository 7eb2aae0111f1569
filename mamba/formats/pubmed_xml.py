"""PubMed XML: efetch replies, baseline and update files, and the older MedlineCitationSet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import cast

from mamba.document import Document
from mamba.formats.source import Deletion, FileRecord, InputStream
from mamba.formats.xml_records import Element, inline_text, local_name, records

_DELETIONS = ("DeleteCitation", "DeleteDocument")
RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", *_DELETIONS)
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
_DATES = ("Article/Journal/JournalIssue/PubDate", "Article/Book/PubDate", "Book/PubDate")
_JOURNAL, _IDS = "Article/Journal/Title", "PubmedData/ArticleIdList/ArticleId"
TEXT_PATHS = ("PMID", *_TITLES, *(path for _, path in _ABSTRACTS))
_PATHS = (*TEXT_PATHS, *_DATES, _JOURNAL, _IDS)
_YEAR = re.compile(r"\d{4}")
_VERSION = re.compile("[1-9][0-9]{0,8}")

# For each tag, the steps below it, or the path that it ends.
_Steps = dict[str, "_Steps | str"]


def read(source: InputStream) -> Iterator[FileRecord]:
    for record in records(source, "pubmed-xml", *RECORDS):
        found = records_in(record)
        if not found and local_name(record) not in _DELETIONS:
            source.reject(record.sourceline, "this record has no PMID")
        yield from found


def records_in(record: Element) -> list[FileRecord]:
    """`record` is one of `RECORDS`. A citation without a PMID gives nothing."""
    name = local_name(record)
    if name in _DELETIONS:
        return [Deletion(inline_text(id_), _version(id_)) for id_ in record.iter("{*}PMID")]
    found: defaultdict[str, list[Element]] = defaultdict(list)
    _gather(record, steps_within(record.tag.removesuffix(name)), found)
    has_id = "PMID" in found and (id_ := inline_text(found["PMID"][0]))
    return [_document(id_, found)] if has_id else []


@lru_cache(4)
def steps_within(namespace: str, paths: tuple[str, ...] = _PATHS) -> _Steps:
    """The ways from a record to what is read. One walk is much faster than a `find` for each."""
    citation: _Steps = {}
    for path in paths:
        *above, last = (namespace + name for name in path.split("/"))
        steps = citation
        for tag in above:
            steps = cast(_Steps, steps.setdefault(tag, {}))
        steps[last] = path
    return citation | {namespace + name: citation for name in ("MedlineCitation", "BookDocument")}


def _gather(parent: Element, steps: _Steps, found: defaultdict[str, list[Element]]) -> None:
    for child in parent:
        if step := steps.get(child.tag):
            if isinstance(step, str):
                found[step].append(child)
            else:
                _gather(child, step, found)


def _document(id_: str, found: defaultdict[str, list[Element]]) -> Document:
    titles = (inline_text(found[path][0]) for path in _TITLES if path in found)
    parts = [("title", first_title(titles))]
    for section, path in _ABSTRACTS:
        for part in found.get(path, ()):
            if text := _labelled(part):
                parts.append((section, text))
    ids = {each.get("IdType"): each for each in found[_IDS]}
    metadata = {
        "version": _version(found["PMID"][0]),
        "journal": _JOURNAL in found and inline_text(found[_JOURNAL][0]),
        "year": _year(found),
        "pmcid": "pmc" in ids and inline_text(ids["pmc"]),
        "doi": "doi" in ids and inline_text(ids["doi"]),
    }
    return Document.from_sections(id_, parts, {key: it for key, it in metadata.items() if it})


def _year(found: dict[str, list[Element]]) -> str | None:
    for path in _DATES:
        for part in found[path][0] if path in found else ():
            if year := _YEAR.search(inline_text(part)):
                return year[0]
    return None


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
    return int(version) if _VERSION.fullmatch(version) else 1
