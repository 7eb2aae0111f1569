"""Web of Science's tagged "plain text". Its tab-separated export is a table like any other."""

import re
from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.references import FieldNames, references
from mamba.formats.source import InputStream
from mamba.formats.tagged_records import Tagging, tagged_records

_TAGGING = Tagging(re.compile(r"([A-Z][A-Z0-9])()(?= |$)"), "PT", "ER", ("FN", "VR", "EF"))
_NAMES = FieldNames(title=("TI",), abstract=("AB",), doi=("DI",), pmid=("PM",), accession=("UT",))


def read(source: InputStream) -> Iterator[Document]:
    return references(source, tagged_records(source, _TAGGING), _NAMES)
