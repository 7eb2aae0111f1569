"""RIS, which nearly every database and reference manager exports."""

import re
from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.references import FieldNames, references
from mamba.formats.source import InputStream
from mamba.formats.tagged_records import Tagging, tagged_records

_TAGGING = Tagging(re.compile(r"([A-Z][A-Z0-9]|PMC?ID)([ \xa0]{1,3})-(?=\s|$)"), "TY", "ER")
_NAMES = FieldNames(
    title=("TI", "T1", "TT", "CT", "BT", "ST"),
    abstract=("AB", "N2"),
    doi=("DO", "DI", "M3", "L3", "L2", "UR"),
    pmid=("PM", "PMID"),
    accession=("AN", "UT"),
    links=("C3", "UR", "L2", "N1", "M2", "U2"),
    database=("DB", "DP"),
    pmid_by_database={
        "scopus": ("C2",),
        "embase": ("C5",),
        "ovid medline": ("ID", "AN"),
        "medline": ("C5", "AN"),
        "pubmed": ("AN",),
        "nlm": ("AN",),
    },
    notes=("N1", "RN"),
)


def read(source: InputStream) -> Iterator[Document]:
    return references(source, tagged_records(source, _TAGGING), _NAMES)
