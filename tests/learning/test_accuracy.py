"""The starter's F1 on whole gold corpora stays at the figures in docs/accuracy.md."""

import pytest

from mamba import Tagger
from mamba.formats import read
from mamba.learning.evaluation import evaluate
from tests.shared_data import shared

TOLERANCE = 0.3


@pytest.mark.parametrize(
    ("corpus", "type_name", "exact_span", "overlap_with_id"),
    [
        ("s800", "ORGANISM", 79.5, 80.8),
        ("ncbi_disease", "DISEASE", 79.0, 80.5),
        ("bc5cdr", "DISEASE", 81.6, 76.8),
        ("bc5cdr", "CHEMICAL", 91.2, 91.7),
        ("gnormplus", "GENE", 80.8, 75.7),
        ("biored", "GENE", 83.9, 68.2),
        ("craft", "TISSUE_AND_ORGAN", 78.6, 75.6),
        ("craft", "SUBCELLULAR_STRUCTURE", 72.6, 72.9),
    ],
)
def test_f1(corpus, type_name, exact_span, overlap_with_id):
    documents = list(read(shared(f"data/gold/{corpus}.pubtator.gz")))
    result = evaluate(Tagger(), documents, [type_name])[type_name]
    assert 100 * result.exact_span.f1 >= exact_span - TOLERANCE
    assert 100 * result.overlap_with_id.f1 >= overlap_with_id - TOLERANCE
