import pytest

from tests.jobs.mocks import Documents, Mock
from tests.jobs.setups import numbered


@pytest.fixture
def documents():
    with Documents(numbered) as documents:
        yield documents


@pytest.fixture
def receiver():
    with Mock() as receiver:
        yield receiver
