"""EndNote's tagged format, `.enw`, which is also called Refer."""

import re
from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.references import FieldNames, references
from mamba.formats.source import InputStream
from mamba.formats.tagged_records import Tagging, tagged_records

_TAGGING = Tagging(re.compile(r"(%\S)()(?=\s|$)"), "%0", None)
_NAMES = FieldNames(
    title=("%T", "%Q"),
    abstract=("%X",),
    doi=("%R", "%U"),
    accession=("%M",),
    links=("%U", "%Z"),
    database=("%~", "%W"),
    pmid_by_database={"embase": (), "medline": ("%M",), "pubmed": ("%M",), "nlm": ("%M",)},
    notes=("%Z", "%<"),
)


def read(source: InputStream) -> Iterator[Document]:
    return references(source, tagged_records(source, _TAGGING), _NAMES)
