"""TEI, as GROBID makes it of a PDF."""

from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.ids import doi_in, pmid_in
from mamba.formats.markup import Blocks
from mamba.formats.source import InputStream
from mamba.formats.xml_records import Element, inline_text, local_name, records, walk

_INLINE = frozenset({"emph", "foreign", "hi", "name", "ref", "rs", "seg", "term", "w"})
_SKIPPED = frozenset({
    "author", "editor", "editionStmt", "encodingDesc", "facsimile", "funder", "langUsage",
    "listBibl", "listOrg", "notesStmt", "publicationStmt", "respStmt", "revisionDesc", "sourceDesc",
})  # fmt: skip
_SECTIONS = {
    "titleStmt": "title",
    "abstract": "abstract",
    "keywords": "keywords",
    "body": "body",
    "back": "back",
    "figure": "caption",
    "table": "table",
}


def read(source: InputStream) -> Iterator[Document]:
    for number, article in enumerate(records(source, "tei", "TEI"), 1):
        ids = {
            id_.get("type", "").lower(): inline_text(id_)
            for id_ in article.iterfind("{*}teiHeader/{*}fileDesc/{*}sourceDesc//{*}idno")
        }
        metadata = {
            "pmid": pmid_in(ids.get("pmid", "")),
            "doi": doi_in(ids.get("doi", "")),
            "pmcid": ids.get("pmcid"),
        }
        known = {key: value for key, value in metadata.items() if value}
        is_alone = article.getparent() is None
        unnamed = source.stem.removesuffix(".tei") if is_alone else source.numbered(number)
        yield Document.from_sections(next(iter(known.values()), unnamed), _parts(article), known)


def _parts(article: Element) -> list[tuple[str, str]]:
    blocks, sections = Blocks(), ["body"]
    for event, node in walk(article, _is_skipped):
        if event == "text":
            blocks.add(node)
            continue
        name, starts = local_name(node), event == "start"
        if name == "ref":
            blocks.link(starts)
        elif name == "hi" and "sup" in node.get("rend", ""):
            blocks.superscript(starts)
        elif name in ("s", "lb"):
            blocks.add(" ")
        elif name not in _INLINE or sections[-1] == "keywords":
            blocks.end_block(sections[-1])
            if name not in _INLINE and starts:
                sections.append(_SECTIONS.get(name, sections[-1]))
            elif name not in _INLINE:
                sections.pop()
    return blocks.parts


def _is_skipped(node: Element, name: str) -> bool:
    return name in _SKIPPED or (name == "div" and node.get("type") == "contribution")
