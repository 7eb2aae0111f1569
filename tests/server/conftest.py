from contextlib import ExitStack

import pytest

from tests.server.probing import ProbeServer


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """With default settings, for tests that leave nothing behind."""
    with ProbeServer(tmp_path_factory.mktemp("probe")) as running:
        yield running


@pytest.fixture
def start(tmp_path):
    """Starts a server of the test's own."""
    with ExitStack() as stack:
        yield lambda config=None, **options: stack.enter_context(
            ProbeServer(tmp_path, config, **options)
        )
