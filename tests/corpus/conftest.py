import pytest

from tests.pipeline.samples import TagCommand, small_index


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    return small_index(tmp_path_factory.mktemp("index"))


@pytest.fixture
def tag(tmp_path, index):
    return TagCommand(tmp_path, index)


@pytest.fixture
def corpus(tmp_path):
    """Four files in `in`, of many batches. Gives the rows that they must come to."""
    (tmp_path / "in").mkdir()
    names, filler = ("TP53", "asthma", "BRCA1"), "some words " * 400
    for file in range(4):
        ids = range(100 * file, 100 * file + 100)
        lines = (f"{id}\t{names[id % 3]}\t{filler}\n" for id in ids)
        (tmp_path / "in" / f"{file}.tsv").write_text("".join(lines))
    return [(str(id), names[id % 3]) for id in range(400)]
