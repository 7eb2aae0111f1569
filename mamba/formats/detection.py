"""Choosing a format from a file's extension and, where that is not enough, its first bytes."""

import re
import zlib
from contextlib import suppress

from mamba.errors import InputError
from mamba.files import StrPath, without_compression
from mamba.formats.columns import find_columns
from mamba.formats.options import ReadOptions

HEAD_BYTES = 16384
GZIP_MAGIC = b"\x1f\x8b"

_BY_EXTENSION = {
    ".tsv": "tsv",
    ".tab": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".pubtator": "pubtator",
    ".nbib": "medline",
    ".medline": "medline",
    ".nxml": "jats",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
}
_TEXT_EXTENSIONS = (".txt", ".text", ".md")
READ_EXTENSIONS = frozenset({*_BY_EXTENSION, *_TEXT_EXTENSIONS, ".xml", ".json", ".bioc"})

_WRITTEN_BY_EXTENSION = {
    **{f".{name}": name for name in ("tsv", "csv", "jsonl", "pubtator", "conll", "xmi", "parquet")},
    ".ndjson": "jsonl",
    ".html": "html",
    ".htm": "html",
    ".xml": "bioc-xml",
    ".json": "bioc-json",
}

XML_ROOTS = {
    "pubmed-xml": (
        "PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", "PubmedArticle",
        "PubmedBookArticle", "MedlineCitation",
    ),
    "jats": ("article", "pmc-articleset", "OAI-PMH"),
    "bioc-xml": ("collection",),
    "html": ("html",),
}  # fmt: skip
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]")
_HTML = re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE)
_JSON = re.compile(r'(\[\s*)?\{\s*"')
_BIOC_KEY = re.compile(r'"(passages|infons|PubTator3)"\s*:\s*[\[{]')
_PUBTATOR = re.compile(r"[^|\s]+\|t\|")
_TSV_ROW = re.compile(r"\S+\t[^\t\n]*\t")
_ID_AND_TAB = re.compile(r"\S+\t")
_BINARY = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip or Office file", b"PAR1\x15": "a Parquet file"}


def format_by_extension(name: StrPath) -> str | None:
    return _BY_EXTENSION.get(_extension(name))


def format_by_content(name: StrPath, head: bytes) -> str:
    for magic, kind in _BINARY.items():
        if head.startswith(magic):
            raise InputError(f"{name} is {kind}; save it as text, CSV or another readable format")
    extension = _extension(name)
    start = head.decode("utf-8-sig", "replace").lstrip()
    # PubMed and PubTator both give their exports the extension .txt.
    if start.startswith("PMID- "):
        return "medline"
    if _PUBTATOR.match(start):
        return "pubtator"
    is_text = extension in _TEXT_EXTENSIONS
    if is_text and not start.startswith("<?xml"):
        return "text"
    start = _COMMENT.sub("", start).lstrip() if start.startswith("<") else start
    if _HTML.match(start):
        return "html"
    if extension == ".json" or _JSON.match(start):
        return "bioc-json" if _BIOC_KEY.search(start) else "jsonl"
    tag = _FIRST_TAG.search(start) if start.startswith("<") else None
    for format_name, roots in XML_ROOTS.items():
        if tag and tag[1] in roots:
            return format_name
    if is_text:
        return "text"
    if extension == ".xml" or start.startswith("<?xml"):
        found = f"has the root element <{tag[1]}>" if tag else "has no root element in UTF-8"
        raise InputError(f"{name} {found}; PubMed XML, JATS and BioC are the XML formats read")
    return "tsv" if _TSV_ROW.match(start) else "text"


def likely_table(head: bytes, options: ReadOptions) -> str | None:
    """The table format that a text seems to be in. Only a hint: Excel saves TSV as .txt."""
    lines = [line for line in head.decode("utf-8-sig", "replace").splitlines() if line.strip()]
    if len(lines) < 2:
        return None
    # The head may end inside its last line.
    if all(map(_ID_AND_TAB.match, lines[: max(2, len(lines) - 1)])):
        return "tsv"
    header = re.split("[,;\t]", lines[0])
    return "csv" if len(header) > 1 and find_columns(header, options) else None


def unpacked(start: bytes) -> bytes:
    """The first bytes of a stream, unzipped if need be. Damage is left for its reader to report."""
    with suppress(zlib.error):
        if start.startswith(GZIP_MAGIC):
            return zlib.decompressobj(wbits=31).decompress(start, HEAD_BYTES)
    return start[:HEAD_BYTES]


def output_format(path: StrPath) -> str | None:
    """The format that an output file's extension asks for, if any."""
    return _WRITTEN_BY_EXTENSION.get(_extension(path))


def _extension(name: StrPath) -> str:
    return without_compression(name).suffix.lower()
