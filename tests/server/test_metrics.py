"""The figures of `Server.status`."""

from time import monotonic

import pytest

from mamba.server.config import Limits
from mamba.server.limits import Ledger
from mamba.server.metrics import Metrics


@pytest.mark.parametrize("refusal", [413, 429, 503])
def test_a_flood_of_refusals_changes_no_figure_of_the_answers(refusal):
    metrics, now = Metrics({}, Ledger(Limits())), monotonic()
    for status in [200] * 19 + [404]:
        metrics.count_reply("/", status, now - 5, 0.5)
    for _ in range(5000):
        metrics.count_reply("/", refusal, now - 5, 0.0001)
    status = metrics.status()
    assert (status.answered, status.requests_per_second, status.median_seconds) == (20, 2, 0.5)
    assert status.refused == 5000
    assert status.refusals_per_second > status.requests_per_second
