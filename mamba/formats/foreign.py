"""Naming the kinds of file that are not read, with what to do instead."""

import re
from collections.abc import Collection

from mamba.errors import InputError
from mamba.formats.notes import Note

_AS_TEXT = "save it as plain text or PDF"
_AS_TABLE = "save it as .xlsx or CSV"
_WORD = f"a Word document; {_AS_TEXT}"
_SLIDES = f"a PowerPoint presentation; {_AS_TEXT}"
_OLD_EXCEL = f"an old Excel workbook (.xls); {_AS_TABLE}"
_OFFICE = b"\xd0\xcf\x11\xe0"
_OLD_OFFICE_BY_EXTENSION = {
    ".doc": _WORD,
    ".xls": _OLD_EXCEL,
    ".ppt": _SLIDES,
    ".xlsx": "an Excel workbook with a password, or an old one (.xls); save it as a plain .xlsx",
}
_IMAGES = {
    "PNG": rb"\x89PNG\r\n",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II\*\0|MM\0\*",
    "BMP": rb"BM....\0\0\0\0",
    "WebP": rb"RIFF....WEBP",
    "HEIF": rb"\0...ftyp(?:hei|mif|avi)",
}
_SIGNS = {
    **{
        sign: f"a {kind} image; if it shows text, run it through OCR first"
        for kind, sign in _IMAGES.items()
    },
    rb"(?:\xef\xbb\xbf)?\s*\{\\rtf": f"an RTF document; {_AS_TEXT}",
    rb"%!PS": "a PostScript file; convert it to PDF",
    rb"PAR1\x15": "a Parquet file; save it as CSV or JSON Lines",
    rb"SQLite format 3\0": "a database, such as a reference library; export the references as RIS",
    rb"7z\xbc\xaf": "a 7-Zip archive; unpack it, or pack it as .zip",
    rb"Rar!\x1a": "a RAR archive; unpack it, or pack it as .zip",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it, or use gzip",
}
_SIGN = re.compile(b"|".join(b"(%b)" % sign for sign in _SIGNS), re.DOTALL)
_BY_PART = {
    "word/document.xml": _WORD,
    "ppt/presentation.xml": _SLIDES,
    "xl/workbook.bin": f"a binary Excel workbook (.xlsb); {_AS_TABLE}",
    "META-INF/manifest.xml": f"an OpenDocument file; {_AS_TEXT}, or a sheet as .xlsx or CSV",
    "META-INF/container.xml": f"an EPUB book; {_AS_TEXT}",
    "Index/Document.iwa": f"a Pages, Numbers or Keynote file; {_AS_TEXT}, or a sheet as CSV",
}
# Laid out to be read by people, with nothing that tells an abstract from an address for sure.
_PRINTOUTS = {
    'PubMed\'s "Abstract (text)"; save the search in the format PubMed': (
        r"1[.:] [^\n]{0,300}\. (?:19|20)\d\d[^\n]*\n(?s:.*)\nPMID: \d+"
    ),
    "an export of Ovid as text; export it as RIS": r"(?:.*\n){0,40}?<1>\n+(?:\w\w +- |\w.*\n  )",
    "an export of Scopus as text; export it as RIS or CSV": r"Scopus\nEXPORT DATE",
    "an export of Embase as text; export it as RIS or CSV": r"(?:.*\n){0,9}?RECORD 1\n+TITLE\n",
    "an export of EndNote as text; export it as RIS or XML": r"Reference Type: .*\n[\w ]+: ",
    "an export of Cochrane as text; export it as RIS or CSV": r"Record #1 of \d+\nID: ",
}
_CONTROLS = bytes({*range(ord(" "))} - {*b"\t\n\v\f\r\x1b"})
_FEW_CONTROLS = 16


class ForeignFile(InputError):
    """A file of a kind that is not read. In an archive it is passed over, with a note."""


def passed_over(error: ForeignFile) -> Note:
    return Note(f"Passed over: {error}")


def refuse_by_signature(name: str, extension: str, head: bytes) -> None:
    if head.startswith(_OFFICE):
        unknown = f"an old Word or Excel file; {_AS_TEXT}, or a sheet as .xlsx or CSV"
        raise ForeignFile(f"{name} is {_OLD_OFFICE_BY_EXTENSION.get(extension, unknown)}")
    if (found := _SIGN.match(head)) and found.lastindex:
        raise ForeignFile(f"{name} is {[*_SIGNS.values()][found.lastindex - 1]}")


def refuse_by_parts(name: str, parts: Collection[str]) -> None:
    """For the documents that are zip files inside."""
    for part, kind in _BY_PART.items():
        if part in parts:
            raise ForeignFile(f"{name} is {kind}")


def refuse_printout(name: str, start: str) -> None:
    for kind, sign in _PRINTOUTS.items():
        if re.match(sign, start):
            raise ForeignFile(f"{name} is {kind}, or tag all of it with the option `format=text`")


def refuse_binary(name: str, head: bytes) -> None:
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls > max(_FEW_CONTROLS, len(head) // 20):
        raise ForeignFile(f"{name} holds binary data of no known kind, and not text")
