"""The kernel's columns, against those that Python makes of the same matches."""

import io

import pytest

from mamba import Tagger
from mamba.document import Document
from mamba.formats import get_writer
from mamba.formats.characters import well_formed

pq = pytest.importorskip("pyarrow.parquet")

TEXTS = [
    "TNF-α and BRAF V600E in Sjögren syndrome 😀, with the XYZR7 gene and Zorblax\ud800 kinase.",
    "Nothing here.",
    "Aspirin, CAT and p53 in mice. " * 30_000,  # More than a row group.
    "Asthma.",
]


@pytest.mark.parametrize("options", [{"unlinked": True, "overlaps": True}, {"model": False}])
def test_each_match_is_a_row(options):
    tagger, writer = Tagger(), get_writer("parquet")
    writer.add_scores()
    tagged = [(Document(f"é{n}", it), tagger.tag(it, **options)) for n, it in enumerate(TEXTS)]
    parts = [writer.encode(document, matches) for document, matches in tagged]
    assert parts[0] == writer.encode(tagged[0][0], list(tagged[0][1]))

    output = io.BytesIO()
    writer.assemble_stream(io.BytesIO(writer.header + b"".join(parts)), output)
    file = pq.ParquetFile(output)
    assert file.num_row_groups == 2
    assert [tuple(row.values()) for row in file.read().to_pylist()] == [
        (document.id, *match._replace(text=well_formed(match.text), ids=list(match.ids)))
        for document, matches in tagged
        for match in matches
    ]
