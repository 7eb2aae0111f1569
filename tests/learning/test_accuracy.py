"""The starter's F1 on held-out documents stays at the figures in docs/accuracy.md."""

import pytest

from mamba import Tagger
from mamba.formats import read
from mamba.learning.evaluation import evaluate
from mamba.learning.gold import is_held_out
from tests.shared_data import shared

TOLERANCE = 0.3


@pytest.mark.parametrize(
    ("corpus", "type_name", "first_id", "exact_span"),
    [
        ("ncbi_disease", "DISEASE", 83.5, 79.7),
        ("bc5cdr", "DISEASE", 80.5, 83.3),
        ("bc5cdr", "CHEMICAL", 91.1, 90.7),
        ("gnormplus", "GENE", 70.7, 81.1),
        ("nlm_gene", "GENE", 75.3, 87.5),
        ("biored", "GENE", 80.1, 81.9),
        ("biored", "DISEASE", 80.9, 83.6),
        ("biored", "CHEMICAL", 80.1, 82.1),
        ("s1000", "ORGANISM", 76.9, 76.6),
        ("craft", "TISSUE_AND_ORGAN", 78.9, 80.9),
        ("craft", "SUBCELLULAR_STRUCTURE", 80.9, 79.9),
        ("bioid", "CELL_LINE", 82.2, 84.3),
    ],
)
def test_f1(corpus, type_name, first_id, exact_span):
    gold = read(shared(f"data/gold/{corpus}.pubtator.gz"))
    documents = [document for document in gold if is_held_out(document.id)]
    result = evaluate(Tagger(), documents, [type_name], together=True)[type_name]
    assert 100 * result.first_id.f1 >= first_id - TOLERANCE
    assert 100 * result.exact_span.f1 >= exact_span - TOLERANCE
