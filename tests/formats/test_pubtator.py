import io

import pytest
from bioc import pubtator

from mamba.document import ENTITIES, Document, entity
from mamba.formats import read
from tests.formats.samples import awkward, parse, written
from tests.shared_data import shared


def test_annotations_relations_and_missing_blank_lines():
    first, second = parse(
        "1|t|A|t|B\n1|a|C d\n1\t6\t7\tC\tGene\t1|2\textra\n1\t8\t9\td\tDisease\t-\n"
        "1\tCID\tD1\tD2\n1|t|Again\n1\t0\t5\tAgain\tX\n"
    )
    assert first.text == "A|t|B C d"
    assert first.mentions() == [(6, 7, "C", "Gene", ("1", "2"), ""), (8, 9, "d", "Disease", (), "")]
    assert first.metadata == {"relations": [["CID", "D1", "D2"]]}
    assert (second.id, second.mentions()) == ("1", [(0, 5, "Again", "X", (), "")])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1\t1\t4\tTP53\tGene", "select 'P53', not 'TP53'"),
        ("1\t0\t9\tTP53\tGene", "lie outside"),
        ("1\t0\tx\tTP53\tGene", "expected ID, start, end"),
        ("2\t0\t4\tTP53\tGene", "does not follow the text of document '2'"),
        ("1 0 4 TP53 Gene", "tab-separated"),
    ],
)
def test_a_bad_row_is_reported_and_its_document_kept(row, message):
    errors = []
    [document] = parse(f"1|t|TP53\n1|a|\n{row}\n1\t0\t2\tTP\tX\n", on_error=errors.append)
    assert [mention[2] for mention in document.mentions()] == ["TP"]
    [error] = map(str, errors)
    assert error.startswith("input, line 3: ")
    assert message in error


def test_offsets_hold_for_both_readers_with_and_without_a_title():
    untitled = Document("a|b\n", "In\nTP53")
    untitled.add_layer(ENTITIES, [entity(3, 7, "GENE")])
    data = written([awkward(), untitled], "pubtator")
    spans = [[m[:2] for m in document.mentions()] for document in (awkward(), untitled)]
    assert [[m[:2] for m in document.mentions()] for document in parse(data)] == spans
    theirs = pubtator.load(io.StringIO(data.decode()))
    assert [
        [f"{d.title} {d.abstract}"[a.start : a.end] for a in d.annotations] for d in theirs
    ] == [
        ["TP53", "breast  cancer", "𝛂-toxin"],
        ["TP53"],
    ]


def test_a_gold_corpus_is_read_whole_and_survives_a_round_trip():
    documents = list(read(shared("data/gold/ncbi_disease.pubtator.gz")))
    assert (len(documents), sum(len(d.mentions()) for d in documents)) == (691, 5908)
    again = parse(written(documents, "pubtator"))
    assert [(d.id, d.text, d.layers) for d in again] == [
        (d.id, d.text, d.layers) for d in documents
    ]
