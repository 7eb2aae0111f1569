"""JATS, the full-text format of PubMed Central: one article, or a set of them."""

from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.markup import Blocks
from mamba.formats.source import InputStream
from mamba.formats.xml_records import Element, inline_text, local_name, records, walk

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
    for event, node in walk(article, _SKIPPED):
        if event == "text":
            blocks.add(node)
            continue
        name = local_name(node)
        if name == "math":
            formulas += 1 if event == "start" else -1
        elif name == "break":
            blocks.add(" ")
        elif name == "xref" and event == "start":
            blocks.end_word()  # Or TP53, citing reference 12, would read "TP5312".
        elif name not in _INLINE and not formulas:
            blocks.end_block(sections[-1])
            if event == "start":
                sections.append(_SECTIONS.get(name, sections[-1]))
            else:
                sections.pop()
    return blocks.parts
