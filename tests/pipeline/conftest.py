import pytest

from mamba.tagger import IndexTagger
from tests.pipeline.samples import small_index


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    return small_index(tmp_path_factory.mktemp("index"))


@pytest.fixture(scope="session")
def tagger(index):
    return IndexTagger(index)
