"""Recognising a source's format from its first lines, or from the files in its folder."""

import os
import re
from pathlib import Path

from mamba.dictionary.readers.jensenlab import files_ending
from mamba.dictionary.readers.table import SPREADSHEET_SUFFIXES
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import without_compression
from mamba.tagger.layout import MAGIC

_XML_START = rb"\A(<\?[^>]*+>\s*+|<!--(?s:.)*?-->\s*+|<!DOCTYPE[^[>]*+(\[[^]]*+\]\s*)?>\s*+)*+<"
_TURTLE_START = rb"\A(#.*+\s*+)*+(@prefix\s|@base\s|(?i:prefix) \S*:\s*<|(<\S*>|_:\S+) +<\w+:)"
_SIGNS = {
    "obograph": rb'\A\{(?s:.)*?"graphs"\s*:\s*\[',
    "owl": rb"%s(\w+:)?RDF[\s>]|%s" % (_XML_START, _TURTLE_START),
    "mesh": _XML_START + rb"(Descriptor|Supplemental)RecordSet[\s>]",
    "umls": rb"\ACL?\d+\|([A-Z]{3}\|[PSps]\||T\d{3}\|)",
    "obo": rb"(?m)^(format-version:|\[Term\]\s*$)",
    "taxdump": rb"\A\d+\t\|\t",
    "gene_info": rb"(?m)^#?tax_id\tGeneID\t",
    "string": rb"\A#*\s*(string_protein_id|protein_external_id)",
    "medic": rb"(?m)^# DiseaseName\tDiseaseID\t",
    "hgnc": rb'(?i)\A(?!(.*\t)?"?id"?[\t\r\n])(?=.*\bhgnc[ _]id\b)(.*\t)?"?(approved )?symbol"?\s',
    "pubchem": rb"\A(\d+\t[^\t\n]+(\n|\Z)){1,20}(\d+\t|\s*\Z)",
}
_CONVERT = "convert it to RDF/XML or OBO, as with `robot convert` or Protégé"
_NOT_RDF = f"is OWL in a syntax that is not RDF; {_CONVERT}"
_AS_TABLE = "save its terms as a table with name, id and type"
# What is plainly no term table, and what to do about it.
_REFUSED = {
    _XML_START + rb"(\w+:)?Ontology[\s>]": _NOT_RDF,
    rb"\A(#.*+\s*+)*+(Prefix|Ontology) ?(\(|: +\S*[:<])": _NOT_RDF,
    _XML_START + rb"(Qualifier|Pharmacological)\w*Set": "is MeSH without entities; give desc.xml",
    rb"\A\*NEWRECORD": "is MeSH in ASCII; give its XML, such as desc2025.gz",
    rb"(?i)\A<(!DOCTYPE html|html)": "is a web page; download the file that it links to",
    rb"\A<\?xml|\A<\w+\s+xmlns": f"is XML, but neither OWL, SKOS nor MeSH; {_AS_TABLE}",
    rb'\A[{[](?s:.)*?"@(context|id)"': "is JSON-LD; convert it to Turtle or RDF/XML",
    rb'\A(\[\s*)?\{\s*"': f"is JSON, but no OBO graph; {_AS_TABLE}",
    rb"\ACL?\d{6,7}\|.*\|\r?\n": "is a table of UMLS without names; give MRCONSO.RRF",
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
    if not (head := source.head()):
        raise InputError(f"{source.where()} is empty")
    is_part = (
        name.endswith(("entities.tsv", "names.tsv", "groups.tsv", "preferred.tsv"))
        and head[:1].isdigit()
    )
    # By its content alone, a JensenLab names file would pass for PubChem's.
    if is_part and files_ending(path.parent, "entities.tsv"):
        return "jensenlab"
    if found := next((kind for kind, sign in _SIGNS.items() if re.search(sign, head)), None):
        return found
    for sign, cause in _REFUSED.items():
        if re.search(sign, head):
            raise InputError(f"{source.where()} {cause}")
    return "table"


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
    if files_ending(folder, "mrconso.rrf"):
        return "umls"
    raise InputError(
        f"{source.where()} holds neither a JensenLab dictionary (*entities.tsv and *names.tsv) "
        "nor a taxdump (names.dmp) nor UMLS (MRCONSO.RRF); name the files to read"
    )
