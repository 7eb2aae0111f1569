"""Recognising a source's format from its first lines, or from the files in its folder."""

import os
import re
from pathlib import Path

from mamba.dictionary.readers.jensenlab import files_ending
from mamba.dictionary.readers.table import SPREADSHEET_SUFFIXES
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import open_binary, without_compression
from mamba.tagger.layout import MAGIC

_HEAD_BYTES = 64 * 1024
_SIGNS = {
    "obo": rb"(?m)^(format-version:|\[Term\]\s*$)",
    "taxdump": rb"\A\d+\t\|\t",
    "gene_info": rb"(?m)^#?tax_id\tGeneID\t",
    "string": rb"\A#*\s*(string_protein_id|protein_external_id)",
    "medic": rb"(?m)^# DiseaseName\tDiseaseID\t",
    "hgnc": rb'(?i)\A(?!(.*\t)?"?id"?[\t\r\n])(?=.*\bhgnc[ _]id\b)(.*\t)?"?(approved )?symbol"?\s',
    "pubchem": rb"\A(\d+\t[^\t\n]+(\n|\Z)){1,20}(\d+\t|\s*\Z)",
}


def detect_format(source: Vocabulary) -> str:
    """A file with no sign of another format is a term table, whose reader says what it lacks."""
    path = source.content
    if path.is_dir():
        return _folder_format(source, path)
    name = without_compression(path).name.lower()
    if name.endswith(SPREADSHEET_SUFFIXES):
        return "table"
    if is_index(path):
        return "index"
    with open_binary(path) as stream:
        head = stream.read(_HEAD_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        raise InputError(f"{source.where()} is empty")
    is_part = name.endswith(("entities.tsv", "names.tsv", "groups.tsv")) and head[:1].isdigit()
    # By its content alone, a JensenLab names file would pass for PubChem's.
    if is_part and files_ending(path.parent, "entities.tsv"):
        return "jensenlab"
    return next((kind for kind, sign in _SIGNS.items() if re.search(sign, head)), "table")


def is_index(path: Path) -> bool:
    """Whether the path is meant to be an index. Opening it tells whether it is a sound one."""
    if path.suffix.lower() == ".mdx":
        return True
    # Path.is_file would raise on a name that is too long for a file, such as a chemical's.
    if not os.path.isfile(path):  # noqa: PTH113
        return False
    with path.open("rb") as stream:
        return stream.read(4) == MAGIC[:4]


def _folder_format(source: Vocabulary, folder: Path) -> str:
    if files_ending(folder, "entities.tsv"):
        return "jensenlab"
    if files_ending(folder, ".dmp"):
        return "taxdump"
    raise InputError(
        f"{source.where()} holds neither a JensenLab dictionary (*entities.tsv and *names.tsv) "
        "nor a taxdump (names.dmp); name the files to read"
    )
