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
        ("ncbi_disease", "DISEASE", 83.2, 79.0),
        ("bc5cdr", "DISEASE", 79.7, 83.3),
        ("bc5cdr", "CHEMICAL", 90.7, 90.4),
        ("gnormplus", "GENE", 70.6, 80.9),
        ("nlm_gene", "GENE", 75.2, 87.1),
        ("biored", "GENE", 79.4, 81.5),
        ("biored", "DISEASE", 80.3, 83.7),
        ("biored", "CHEMICAL", 79.5, 81.4),
        ("s1000", "ORGANISM", 75.5, 77.1),
        ("craft", "TISSUE_AND_ORGAN", 79.4, 81.6),
        ("craft", "SUBCELLULAR_STRUCTURE", 81.3, 80.3),
        ("bioid", "CELL_LINE", 82.1, 84.2),
    ],
)
def test_f1(corpus, type_name, first_id, exact_span):
    gold = read(shared(f"data/gold/{corpus}.pubtator.gz"))
    documents = [document for document in gold if is_held_out(document.id)]
    result = evaluate(Tagger(), documents, [type_name], together=True)[type_name]
    assert 100 * result.first_id.f1 >= first_id - TOLERANCE
    assert 100 * result.exact_span.f1 >= exact_span - TOLERANCE
