from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mamba.jobs.order import even_cuts


@given(st.integers(1, 20_000), st.integers(1, 200), st.integers(1, 16))
def test_batches_are_even_and_fill_whole_rounds(total, size, parallel):
    sizes = [end - start for start, end in pairwise(even_cuts(total, size, parallel))]
    assert sum(sizes) == total
    assert 1 <= min(sizes) <= max(sizes) <= min(size, min(sizes) + 1)
    assert len(sizes) % parallel == 0 or max(sizes) == 1
