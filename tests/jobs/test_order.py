from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from msgspec import Struct

from mamba.jobs.order import Order, even_cuts
from mamba.jobs.settings import JobSettings
from mamba.sources import Pmc, PubMed
from mamba.sources.settings import NcbiSettings


@given(st.integers(1, 20_000), st.integers(1, 200), st.integers(1, 16))
def test_batches_are_even_and_fill_whole_rounds(total, size, parallel):
    sizes = [end - start for start, end in pairwise(even_cuts(total, size, parallel))]
    assert sum(sizes) == total
    assert 1 <= min(sizes) <= max(sizes) <= min(size, min(sizes) + 1)
    assert len(sizes) % parallel == 0 or max(sizes) == 1


def test_ncbi_is_asked_for_no_more_ids_than_configured():
    order = Order(options=Struct(), ids=[(PubMed(), ["1"] * 100), (Pmc(), ["1"] * 20)])
    batches = order.batches(JobSettings(ncbi=NcbiSettings(ids_per_request=50)), parallel=8)
    assert [(source, len(ids)) for source, ids in batches] == [(0, 50), (0, 50), (1, 10), (1, 10)]
