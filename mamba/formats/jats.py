"""JATS, the full-text format of PubMed Central: one article, or a set of them."""

import re
from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.markup import Blocks
from mamba.formats.source import InputStream
from mamba.formats.xml_records import (
    Element,
    inline_text,
    is_superscript,
    local_name,
    records,
    walk,
)

# Every other element is a block, so that unknown markup can never join two words.
_INLINE = frozenset({
    "abbrev", "alternatives", "bold", "chem-struct", "email", "ext-link", "fixed-case",
    "inline-formula", "inline-graphic", "inline-supplementary-material", "italic", "math",
    "monospace", "named-content", "overline", "private-char", "related-article", "related-object",
    "roman", "sans-serif", "sc", "strike", "styled-content", "sub", "sup", "target", "underline",
    "uri", "xref",
})  # fmt: skip
# Bibliographic data, and the titles of other works.
_SKIPPED = frozenset({
    "aff", "aff-alternatives", "alt-title", "article-categories", "article-id", "article-version",
    "article-version-alternatives", "author-notes", "conference", "contrib-group", "counts",
    "custom-meta-group", "elocation-id", "fpage", "funding-group", "history", "issue", "issue-id",
    "issue-title", "journal-meta", "lpage", "object-id", "page-range", "permissions",
    "processing-meta", "pub-date", "pub-history", "ref", "self-uri", "volume",
})  # fmt: skip
_CITED = frozenset({"bibr", "ref", "fn", "table-fn", "author-notes", "aff"})
# Who did what, by initials that spell genes: "APC and MET wrote the paper."
_MAY_LIST_AUTHORS = frozenset({"ack", "fn", "fn-group", "notes", "p", "sec"})
_TYPE_ATTRIBUTES = ("fn-type", "sec-type", "notes-type", "content-type")
_CONTRIBUTIONS_TYPE = re.compile(r"con|.{0,20}author.{0,5}contrib.{0,20}", re.I)
_CONTRIBUTIONS_HEADING = re.compile(
    r"[\d.\s]*(?:(?:credit )?(?:(?:statement|declaration) of )?(?:co-?)?author(?:s|ship)?\W?s?\W? ?"
    r"(?:contributions?|roles)(?: statements?| section)?|credit author(?:ship)? statement"
    r"|contributions? of (?:the )?authors|contributor(?:s|ship)(?: statement)?|authorship"
    r"|(?P<bare>contributions?))[\s:.]*",
    re.IGNORECASE,
)
_LONGEST_HEADING = 80
# The section that an element's text belongs to, unless an element within it says otherwise.
_SECTIONS = {
    "title-group": "title",
    "abstract": "abstract",
    "trans-abstract": "other_abstract",
    "kwd-group": "keywords",
    "body": "body",
    "back": "back",
    "fig": "caption",
    "caption": "caption",
    "table-wrap": "table",
    "table": "table",
}

NO_BODY = "the full text is missing: the article has no body, as when its publisher withholds it"


def read(source: InputStream) -> Iterator[Document]:
    for article in records(source, "jats", "article"):
        ids = {
            id_.get("pub-id-type"): inline_text(id_)
            for id_ in article.iterfind("{*}front/{*}article-meta/{*}article-id")
        }
        number = ids.get("pmcid") or ids.get("pmc")
        metadata = {
            "pmcid": number and f"PMC{number.removeprefix('PMC')}",
            "pmid": ids.get("pmid"),
            "doi": ids.get("doi"),
        }
        known = {key: value for key, value in metadata.items() if value}
        id, parts = next(iter(known.values()), source.stem), _parts(article)
        if article.find("{*}body") is None or all(name != "body" for name, _ in parts):
            known["warning"] = NO_BODY
        yield Document.from_sections(id, parts, known)


def _parts(article: Element) -> list[tuple[str, str]]:
    blocks, sections, formulas = Blocks(), ["body"], 0
    for event, node in walk(article, _is_skipped):
        if event == "text":
            blocks.add(node)
            continue
        name = local_name(node)
        if name == "math":
            formulas += 1 if event == "start" else -1
        elif name == "break":
            blocks.add(" ")
        elif name == "xref":
            if node.get("ref-type", "bibr") in _CITED:
                blocks.link(event == "start")
            elif event == "start":
                blocks.end_word()
        elif (formulas or name == "sup") and is_superscript(node):
            blocks.superscript(event == "start")
        elif name not in _INLINE and not formulas:
            blocks.end_block(sections[-1])
            if event == "start":
                sections.append(_SECTIONS.get(name, sections[-1]))
            else:
                sections.pop()
    return blocks.parts


def _is_skipped(node: Element, name: str) -> bool:
    return name in _SKIPPED or (name in _MAY_LIST_AUTHORS and _lists_contributions(node, name))


def _lists_contributions(node: Element, name: str) -> bool:
    if node.attrib and any(
        _CONTRIBUTIONS_TYPE.fullmatch(node.get(key, "")) for key in _TYPE_ATTRIBUTES
    ):
        return True
    if name == "p":  # Its heading is in bold, or plain before a colon.
        heading = node.text or (node[0].text if len(node) and local_name(node[0]) else "") or ""
        heading = heading[:_LONGEST_HEADING].partition(":")[0]
    else:
        title = node.find("{*}title")
        heading = "" if title is None else inline_text(title)[:_LONGEST_HEADING]
    found = _CONTRIBUTIONS_HEADING.fullmatch(heading)
    # In the body, "Contributions" are the paper's own.
    return bool(
        found and (not found["bare"] or next(node.iterancestors("{*}back"), None) is not None)
    )
