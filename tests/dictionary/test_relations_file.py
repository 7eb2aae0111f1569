import lzma

import pytest

from mamba.dictionary.records import Heading, Ortholog, Parents
from mamba.dictionary.relations_file import read_relations, write_relations
from mamba.errors import InputError

RECORDS = [
    Heading("X:1", "DISEASE", "Sjögren's and the like"),
    Parents("X:2", ["X:1", "Y:1"]),
    Ortholog("G:2", "G:1"),
]


def test_records_come_back(tmp_path):
    write_relations(tmp_path / "relations.xz", RECORDS)
    read = list(read_relations(tmp_path / "relations.xz"))
    assert [(type(record), record) for record in read] == [(type(r), r) for r in RECORDS]


def test_a_line_of_another_kind_is_refused(tmp_path):
    path = tmp_path / "relations.xz"
    path.write_bytes(lzma.compress(b"O\tG:2\tG:1\nO\tG:3\n"))
    with pytest.raises(InputError, match="line 2"):
        list(read_relations(path))
