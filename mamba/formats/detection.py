"""Choosing a format from a file's extension and, where that is not enough, its first bytes."""

import codecs
import re

from mamba.errors import InputError
from mamba.files import StrPath, without_compression
from mamba.formats.columns import find_columns, known_headings
from mamba.formats.foreign import ForeignFile, refuse_binary, refuse_by_signature, refuse_printout
from mamba.formats.options import ReadOptions

HEAD_BYTES = 16384
WORKBOOK_PART = "xl/workbook.xml"
COMPRESSED = re.compile(rb"(\x1f\x8b)|(BZh[1-9]1AY&SY)|(\xfd7zXZ\0)")
ARCHIVES = ("zip", "tar")
#: Their bytes are no text.
PACKED_FORMATS = {"zip": "a zip file", "tar": "a tar file", "xlsx": "a workbook", "pdf": "a PDF"}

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
# Sites give these names to other exports too, so the content is asked first.
_FAILING_CONTENT = {
    ".ris": "ris",
    ".enw": "endnote",
    ".ciw": "wos",
    ".bib": "bibtex",
    ".bibtex": "bibtex",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".pdf": "pdf",
    ".zip": "zip",
    ".tar": "tar",
    ".tgz": "tar",
}
READ_EXTENSIONS = frozenset(
    {*_BY_EXTENSION, *_FAILING_CONTENT, *_TEXT_EXTENSIONS, ".xml", ".json", ".bioc", ".tei"}
)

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
    "tei": ("TEI", "teiCorpus"),
    "endnote-xml": ("xml",),
}  # fmt: skip
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s/>]")
_HTML = re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE)
_JSON = re.compile(r'(\[\s*)?\{\s*"')
_BIOC_KEY = re.compile(r'"(passages|infons|PubTator3)"\s*:\s*[\[{]')
_PUBTATOR = re.compile(r"[^|\s]+\|t\|")
_TSV_ROW = re.compile(r"\S+\t[^\t\n]*\t")
_ID_AND_TAB = re.compile(r"\S+\t")
_RECORD_KEY = re.compile(r'"(?:title|abstract|abstractText|text)"\s*:|"hitCount"')
# A few lines about the search may stand above the first record.
_ABOVE = r"(?:[^\n]{0,200}\n){0,20}?"
_EXPORTS = {
    "ris": re.compile(rf"{_ABOVE}TY[ \xa0]{{1,3}}- +[A-Za-z]*+ *\n(?:.*\n){{0,3}}?\w\w\s{{1,3}}-"),
    "endnote": re.compile(rf"{_ABOVE}%0 .*\n+%\S "),
    "wos": re.compile(r"FN .*\nVR \d|PT [A-Z] *\n[A-Z][A-Z0-9] "),
    "refworks": re.compile(rf"{_ABOVE}RT [A-Z].{{0,40}}\n(?:SR|ID|A1|T1) "),
    "bibtex": re.compile(rf"(?:%.*\n+)*+{_ABOVE}\s*@[A-Za-z]+\s*[{{(][^\n=]*,\s*[\w-]+\s*="),
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_TAR, _TAR_AT = (b"ustar\0", b"ustar "), 257
_WIDE = re.compile(rb"\xff\xfe|\xfe\xff|((?:[\t-~]\0){8})|((?:\0[\t-~]){8})")
_WIDE_NAMES = ("utf-16", "utf-16-le", "utf-16-be")
_DECLARES_WIDE = re.compile(r"""<\?xml[^>]*encoding\s*=\s*["']utf-16""", re.IGNORECASE)
_NAMES_TWO_THINGS = 3


def is_packed_by_name(name: StrPath) -> bool:
    return _FAILING_CONTENT.get(extension_of(name)) in PACKED_FORMATS


def format_by_extension(name: StrPath) -> str | None:
    return _BY_EXTENSION.get(extension_of(name))


def chosen_format(name: str, head: bytes, asked: str | None, options: ReadOptions) -> str:
    """What a file plainly is overrules its name. `head` is decompressed."""
    extension = extension_of(name)
    refuse_by_signature(name, extension, head)
    if packed := _packed_format(extension, head):
        if packed in ARCHIVES:
            return packed
        check_is_as_asked(name, packed, asked)
        return packed
    if not options.encoding and (wide := _WIDE.match(head)):
        encoding = _WIDE_NAMES[wide.lastindex or 0]
        if not asked and _DECLARES_WIDE.match(start := head.decode(encoding, "replace")):
            asked = _format_by_content(name, extension, start, options)
        if asked in XML_ROOTS and asked != "html":  # XML's parser knows it by itself.
            return asked
        raise InputError(
            f"{name}, line 1: this is UTF-16, not UTF-8 text; save the file as UTF-8,"
            f" or use the option `encoding={encoding}`"
        )
    if format := asked or _BY_EXTENSION.get(extension):
        return format
    start = _decoded(head, options)
    format = _format_by_content(name, extension, start.lstrip(), options)
    if format == "text" and extension in _FAILING_CONTENT:
        return _FAILING_CONTENT[extension]
    if format in ("text", "tsv"):
        refuse_binary(name, start.encode(errors="replace"))
        refuse_printout(name, start.lstrip())
    return format


def check_is_as_asked(name: str, found: str, asked: str | None) -> None:
    if asked not in (None, found, *ARCHIVES):
        raise ForeignFile(f"{name} is {PACKED_FORMATS[found]}, and so is not {asked}")


def _packed_format(extension: str, head: bytes) -> str | None:
    if head.startswith(_ZIP):
        return "xlsx" if _FAILING_CONTENT.get(extension) == "xlsx" else "zip"
    if head.startswith(_TAR, _TAR_AT) and b"\0" in head[:_TAR_AT]:
        return "tar"
    return "pdf" if head[:HEAD_BYTES].lstrip().startswith(b"%PDF-") else None


def _decoded(head: bytes, options: ReadOptions) -> str:
    encoding = "utf-8" if head.startswith(codecs.BOM_UTF8) else options.encoding or "utf-8"
    start = head.decode(encoding, "replace").removeprefix("\ufeff")
    return start.replace("\r\n", "\n").replace("\r", "\n")


def _format_by_content(name: str, extension: str, start: str, options: ReadOptions) -> str:
    # PubMed, PubTator and most databases give their exports the extension .txt.
    if start.startswith("PMID- "):
        return "medline"
    if _PUBTATOR.match(start):
        return "pubtator"
    if extension != ".md" and not start.startswith(("<", "{", "[")):
        for format, sign in _EXPORTS.items():
            if sign.match(start):
                return format
        if table := _headed_table(start, options):
            return table
    is_text = extension in _TEXT_EXTENSIONS
    is_json = _JSON.match(start) and _RECORD_KEY.search(start)
    if is_text and not (start.startswith("<?xml") or is_json):
        return "text"
    start = _COMMENT.sub("", start).lstrip() if start.startswith("<") else start
    if _HTML.match(start):
        if extension in _FAILING_CONTENT:
            raise InputError(f"{name} is a web page, as a failed download is; get the file again")
        if extension == ".xls":
            raise ForeignFile(f"{name} is a web page under Excel's name; save it as .xlsx or CSV")
        return "html"
    if extension == ".json" or _JSON.match(start):
        return "bioc-json" if _BIOC_KEY.search(start) else "jsonl"
    tag = _FIRST_TAG.search(start) if start.startswith("<") else None
    for format_name, roots in XML_ROOTS.items():
        if tag and tag[1] in roots:
            return format_name
    if tag and tag[1] == "svg":
        raise ForeignFile(f"{name} is an SVG image; if it shows text, save that as plain text")
    if is_text:
        return "text"
    if extension == ".xml" or start.startswith("<?xml"):
        found = f"has the root element <{tag[1]}>" if tag else "has no root element in UTF-8"
        raise ForeignFile(
            f"{name} {found}; PubMed XML, JATS, BioC, TEI and EndNote are the XML formats read"
        )
    return "tsv" if _TSV_ROW.match(start) else "text"


def _headed_table(start: str, options: ReadOptions) -> str | None:
    """A first line of short headings, which name a text and one more thing, is no prose."""
    first, _, rest = start.partition("\n")
    for delimiter in "\t,;":
        header = first.split(delimiter)
        # Not "Title, abstract, and keywords were screened."
        is_short = all(len(cell.split()) <= 8 and not cell.startswith(" ") for cell in header)
        is_named = known_headings(header, options) >= _NAMES_TWO_THINGS
        if is_short and is_named and delimiter in rest and find_columns(header, options):
            return "tsv" if delimiter == "\t" else "csv"
    return None


def is_packed(head: bytes) -> bool:
    """Whether a file's size says nothing of the work that it takes."""
    return bool(COMPRESSED.match(head) or _packed_format("", head))


def likely_table(head: bytes, options: ReadOptions) -> str | None:
    """The table format that a text seems to be in. Only a hint: Excel saves TSV as .txt."""
    lines = [line for line in _decoded(head, options).splitlines() if line.strip()]
    if len(lines) < 2:
        return None
    # The head may end inside its last line.
    if all(map(_ID_AND_TAB.match, lines[: max(2, len(lines) - 1)])):
        return "tsv"
    header = re.split("[,;\t]", lines[0])
    return "csv" if len(header) > 1 and find_columns(header, options) else None


def output_format(path: StrPath) -> str | None:
    """The format that an output file's extension asks for, if any."""
    return _WRITTEN_BY_EXTENSION.get(extension_of(path))


def extension_of(name: StrPath) -> str:
    return without_compression(name).suffix.lower()
