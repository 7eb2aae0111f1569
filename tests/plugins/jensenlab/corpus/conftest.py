import pytest

ENTITIES = """\
1\t9606\tENSP1
2\t10090\tENSMUSP1
3\t-26\tDOID:1
4\t-26\tDOID:2
5\t-1\tCIDs1
6\t-3\t10090
7\t-2\t10090
8\t-26\tDOID:4
"""
NAMES = """\
1\tABC1
2\tABC1
3\tgout
3\tpodagra
4\tlung cancer
4\tpodagra
5\taspirin
5\tASA
4\tASA
6\tmouse
7\tmouse
8\tdisease
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with a small dictionary in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MAMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "entities.tsv").write_text(ENTITIES)
    (tmp_path / "names.tsv").write_text(NAMES)
    (tmp_path / "types.tsv").write_text("9606\n-1\n-26\n")
    return tmp_path
