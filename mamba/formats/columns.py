"""Finding a document's id and text among the named columns of a table or keys of an object."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from mamba.formats.ids import accession_in, doi_in, given_id, plain_id, pmid_in
from mamba.formats.options import ReadOptions
from mamba.formats.tables import heading_key

#: How to get a column read, for the end of a message.
REMEDY = "rename the one that holds the text to 'text', or name it with the option `text_columns`"

_OWN_IDS = ("id",)
_PMIDS = ("pmid", "pubmedid", "medlinepmid", "pubmed", "externalidspubmed")
_DOCUMENT_IDS = ("documentid", "docid", "document")
_PMCIDS = ("pmcid",)
_DOIS = ("doi", "itemdoi", "doilink", "externalidsdoi")
_ACCESSIONS = (
    "utuniquewosid", "eid", "pui", "lensid", "nctnumber", "nctid", "paperid", "corduid",
    "publicationid", "centralid", "accessionnumber",
)  # fmt: skip
# Each section with the names that exports give it, in the order of the text.
_TEXT_NAMES = {
    "title": (
        "title", "articletitle", "documenttitle", "titleprimary", "primarytitle", "itemtitle",
        "papertitle", "studytitle", "brieftitle", "metadatatitle", "ti", "t1",
    ),
    "abstract": (
        "abstract", "abstracttext", "abstractnote", "abstracts", "notesabstract", "briefsummary",
        "summary", "ab", "n2",
    ),
    "text": ("text", "fulltext", "body", "content", "bodytext", "pdfparsebodytext"),
}  # fmt: skip
# Web of Science and Ovid head their columns with tags, among which ID is for keywords.
_TAGS = {"pm": "pmid", "di": "doi", "do": "doi", "ut": "utuniquewosid", "id": "keywords"}
_KNOWN_IDS = frozenset((*_OWN_IDS, *_PMIDS, *_DOCUMENT_IDS, *_PMCIDS, *_DOIS, *_ACCESSIONS))
# Sentences in these are about the publication, and nobody misses them.
_BIBLIOGRAPHIC = re.compile(
    "author|affiliation|address|reference|citation|funding|grant|copyright|rights|licen[cs]e"
    "|keyword|terms|journal|periodical|publi|conference|sponsor|sourcetitle|shorttitle|bibentries"
    "|^(?:source|mesh.*|fx|fu|cr|c1|rp|so|ct|de|metadata.*|annotations|sections|layers.*|texts.*)$"
)
_SAMPLE = 400
_FEWEST_WORDS, _WORDS_WITHOUT_A_STOP = 3, 8


class Columns(NamedTuple):
    #: Where to look for a row's id, in turn, and how to read it there.
    ids: list[tuple[int, Callable[[str], str]]]
    texts: list[tuple[str, int]]
    #: Whether the rows are publications, among whose ids a bare number would pass for a PMID.
    has_references: bool
    #: The other columns, less those whose content nobody would want tagged.
    unread: list[int]

    def id_of(self, cells: Sequence[str]) -> str:
        for at, read in self.ids:
            if at < len(cells) and (id_ := read(cells[at])):
                return id_
        return ""

    def parts(self, cells: Sequence[str]) -> list[tuple[str, str]]:
        """Cells missing from the end of a row are empty, as spreadsheets leave them."""
        return [(section, cells[at] if at < len(cells) else "") for section, at in self.texts]


def find_columns(header: Iterable[str], options: ReadOptions) -> Columns | None:
    """None unless the header has every column that was named, and some text."""
    written = [heading_key(name) for name in header]
    if any(name not in written for name in _named(options)):
        return None
    keys = _meant(written)

    def places(*names: str) -> list[int]:
        return [keys.index(name) for name in names if name in keys]

    texts = [(name.lower(), written.index(heading_key(name))) for name in options.text_columns]
    texts = list(dict(texts).items()) or [
        (part, found[0]) for part, names in _TEXT_NAMES.items() if (found := places(*names))
    ]
    if not texts:
        return None
    references: list[tuple[tuple[str, ...], Callable[[str], str]]]
    references = [(_PMCIDS, given_id), (_DOIS, _doi)]
    # A row that lacks its PMID takes its DOI.
    references = references[::-1] if places(*_PMIDS) else references
    kinds = [(_OWN_IDS, plain_id), (_PMIDS, _pmid), (_DOCUMENT_IDS, plain_id), *references]
    kinds.append((_ACCESSIONS, accession_in))
    ids = [(at, read) for names, read in kinds for at in places(*names)]
    has_references = any(read is not plain_id for _, read in ids)
    if options.id_column:
        at = written.index(heading_key(options.id_column))
        ids = [(at, dict(ids).get(at, plain_id)), *(id_ for id_ in ids if id_[1] is _doi)]
    used = {at for _, at in texts} | {at for at, _ in ids}
    unread = [at for at, key in enumerate(keys) if not (at in used or _BIBLIOGRAPHIC.search(key))]
    return Columns(ids, texts, has_references, unread)


def known_headings(cells: Sequence[str], options: ReadOptions) -> int:
    """How many things the cells name that a reader looks for."""
    written = [heading_key(cell) for cell in cells]
    keys = set(_meant(written))
    texts = sum(not keys.isdisjoint(names) for names in _TEXT_NAMES.values())
    named = sum(name in written for name in _named(options))
    return 2 * (texts + 4 * named) + (not keys.isdisjoint(_KNOWN_IDS))


def missing_columns(header: Sequence[str], options: ReadOptions, noun: str = "column") -> str:
    """Why `find_columns` found none."""
    keys = [heading_key(name) for name in header]
    among = f"among {', '.join(repr(name[:80]) for name in islice(filter(None, header), 100)):.300}"
    for name in (options.id_column, *options.text_columns):
        if name and heading_key(name) not in keys:
            return f"there is no {noun} {name!r} {among}"
    return f"there is no {noun} title, abstract or text {among}; {REMEDY}"


@lru_cache(64)
def is_title_or_abstract(section: str) -> bool:
    return heading_key(section) in (*_TEXT_NAMES["title"], *_TEXT_NAMES["abstract"])


def is_prose(cell: str) -> bool:
    """Sentences, unlike a name, a date, an address or a list of keywords."""
    start = cell[:_SAMPLE]
    words = start.split()
    if len(words) < _FEWEST_WORDS:
        return "。" in start
    if len(words) < _WORDS_WITHOUT_A_STOP and not start.rstrip().endswith((".", "?", "!")):
        return False
    plain = sum(word.rstrip(".,").isalpha() and not word[0].isupper() for word in words)
    return 3 * plain >= len(words) > 3 * (start.count(";") + start.count(","))


def _named(options: ReadOptions) -> list[str]:
    return [heading_key(name) for name in (options.id_column, *options.text_columns) if name]


def _meant(keys: list[str]) -> list[str]:
    is_tagged = "ti" in keys and ("pt" in keys or "ut" in keys or "so" in keys)
    return [_TAGS.get(key, key) for key in keys] if is_tagged else keys


def _pmid(cell: str) -> str:
    return cell if cell.isdigit() and cell != "0" else pmid_in(cell) or given_id(cell)


def _doi(cell: str) -> str:
    return doi_in(cell) or accession_in(cell)
