"""RefWorks' tagged format."""

import re
from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.references import FieldNames, references
from mamba.formats.source import InputStream
from mamba.formats.tagged_records import Tagging, tagged_records

_TAGGING = Tagging(re.compile(r"([A-Z][A-Z0-9]|PMC?ID)()(?= |$)"), "RT", None)
_NAMES = FieldNames(
    title=("T1", "OT"),
    abstract=("AB",),
    doi=("DO",),
    pmid=("PMID",),
    accession=("AN",),
    links=("UL", "LK", "NO"),
    notes=("NO",),
)


def read(source: InputStream) -> Iterator[Document]:
    return references(source, tagged_records(source, _TAGGING), _NAMES)
