import lzma

import pytest

from mamba.dictionary.names_file import read_names, write_names
from mamba.dictionary.records import Dropped, Listed, Name, NamedEntity
from mamba.errors import InputError
from mamba.tagger import NameRule

GUARDED = NameRule.EXACT_CASE | NameRule.DEFINED_ONLY | NameRule.FALLBACK
RECORDS = [
    Dropped("syndrome", "DISEASE"),
    Listed("SDS"),
    Listed("WAS", False, "123"),
    NamedEntity(
        "X:1", "GENE", "TNF", [Name("TNF"), Name("TNF-α", GUARDED, True, 15)], ["Y:1", "Z:2"], 9606
    ),
    NamedEntity("X:2", "DISEASE", "Asthma", [Name("asthma")], [], note="A note."),
]


def test_records_and_sources_come_back(tmp_path):
    write_names(tmp_path / "names.xz", RECORDS, [{"name": "Mine"}])
    with read_names(tmp_path / "names.xz") as (records, sources):
        assert (list(records), sources) == (RECORDS, [{"name": "Mine"}])


def test_a_newer_version_is_refused(tmp_path):
    path = tmp_path / "names.xz"
    path.write_bytes(lzma.compress(b'{"format": "mamba-names", "version": 3}\n'))
    with pytest.raises(InputError, match="version 3 of the names format"), read_names(path):
        pass
