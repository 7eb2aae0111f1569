import shutil
import tarfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mamba.dictionary.build import build_jensenlab
from mamba.dictionary.jensenlab_types import type_name, type_number
from mamba.dictionary.readers.serials import SerialMap
from mamba.errors import InputError
from mamba.tagger import IndexTagger
from tests.dictionary.building import Recorder, built, found, jensenlab_folder, source, write
from tests.shared_data import shared


@pytest.fixture
def folder(tmp_path):
    return jensenlab_folder(
        tmp_path / "jensen",
        entities="4294967295\t9606\tENSP1\n7\t-26\tDOID:1\n3\t-2\t562\n4\t-3\t562\n9\t-26\tDOID:0\n",
        names="7\tDOID:1\n7\tgout\n3\tE. coli\n4294967295\tTP53\textra\n7\tpodagra\n4\tE. coli\n"
        "7\tGout\n7\tarthritis\n",
        groups="7\t9\n",
        global_="Gout\tt\npodagra\tf\n",
        local="arthritis\t123\tt\n",
    )


def test_entities_keep_their_ids_serials_and_organisms(tmp_path, folder):
    tagger = built(tmp_path, folder)
    assert {(e.serial, e.id, e.type, e.name, e.organism) for _, e in tagger.index.entities()} == {
        (4294967295, "ENSP1", "GENE", "TP53", 9606),
        (7, "DOID:1", "DISEASE", "gout", 0),
        (3, "562", "ORGANISM", "E. coli", 562),
        (4, "562", "ORGANISM_TRIGGER", "E. coli", 562),
        (9, "DOID:0", "DISEASE", "DOID:0", 0),
    }


def test_names_are_taken_as_given_with_their_stop_lists(tmp_path, folder):
    tagger = built(tmp_path, folder)
    text = "Gout, gouts, podagra, arthritis"
    assert found(tagger, text) == [("podagra", "DOID:1"), ("arthritis", "DOID:1")]
    assert found(tagger, text, document_id="123") == [("podagra", "DOID:1")]


def test_an_archive_and_a_filter(tmp_path, folder):
    with tarfile.open(tmp_path / "dictionary.tar.gz", "w:gz") as archive:
        archive.add(folder, "tagger")
    tagger = built(tmp_path, source(tmp_path / "dictionary.tar.gz", types=["gene"]))
    assert found(tagger, "TP53 in gout") == [("TP53", "ENSP1")]


def test_a_table_adds_a_name_to_an_entity(tmp_path, folder):
    table = write(tmp_path / "t.csv", "name,id,type\nrich man's disease,DOID:1,DISEASE\n")
    [entity] = built(tmp_path, folder, table).lookup("rich man's disease")
    assert (entity.serial, entity.name) == (7, "gout")


def test_explicit_files_and_groups(tmp_path, folder):
    files = {kind: folder / f"my_{kind}.tsv" for kind in ("entities", "names", "groups")}
    build_jensenlab(tmp_path / "j.mdx", **files)
    index = IndexTagger(tmp_path / "j.mdx").index
    serials = {handle: entity.serial for handle, entity in index.entities()}
    assert [(serials[child], serials[parent]) for child, parent in index.groups()] == [(7, 9)]
    assert index.info["profile"] == "jensenlab"


def test_bad_rows_are_reported_and_a_flood_is_counted(tmp_path):
    folder = jensenlab_folder(
        tmp_path / "j",
        entities="1\t-26\tD:1\n1\t-26\tD:2\nx\t-26\tD:3\n4294967296\t-1\tC\n5\tgene\tG\n6\t-1\n",
        names="1\tgout\n1\t--\n\n1\n" + "99\tnobody\n" * 25,
    )
    reporter = Recorder()
    assert found(built(tmp_path, folder, reporter=reporter), "gout") == [("gout", "D:1")]
    places = [warning.partition(": ")[0].rpartition("/")[2] for warning in reporter.warnings]
    assert set(places[:5]) == {f"my_entities.tsv, line {line}" for line in range(2, 7)}
    assert places[5:8] == [f"my_names.tsv, line {line}" for line in (2, 4, 5)]
    assert "skipped 5 more rows" in reporter.warnings[-1]


def test_a_missing_or_single_file_is_explained(tmp_path, folder):
    with pytest.raises(InputError, match="give its folder"):
        built(tmp_path, folder / "my_names.tsv")
    (folder / "my_names.tsv").unlink()
    with pytest.raises(InputError, match=r"has no \*names.tsv"):
        built(tmp_path, folder)


def test_the_real_lifestyle_dictionary(tmp_path):
    for path in shared("data/vocab/jensenlab").glob("LSFC_*"):
        shutil.copy(path, tmp_path)
    tagger = built(tmp_path, tmp_path)
    assert sum(1 for _ in tagger.index.entities()) == 5598
    [entity] = tagger.lookup("lifestyle factors")
    assert (entity.id, entity.type, entity.name, entity.serial) == (
        "LFID:0000000",
        "LIFESTYLE_FACTOR",
        "lifestyle factors",
        1000000001,
    )


@pytest.mark.parametrize("number", [9606, 0, -1, -2, -3, -22, -25, -26, -99])
def test_type_numbers_survive_a_round_trip(number):
    assert type_number(type_name(number), max(number, 0)) == number


@example({serial: serial * 3 for serial in [*range(2**16, 2**16 + 9), 2**16 + 12]})
@given(st.dictionaries(st.integers(1, 2**32 - 1), st.integers(0, 2**48 - 1)))
@settings(max_examples=8)
def test_the_serial_map_agrees_with_a_dict(values):
    serials = SerialMap()
    for serial, value in values.items():
        serials.add(serial, value)
    assert list(serials.seal()) == []
    for serial in [*values, *(serial - 1 for serial in values)]:
        place_and_value = serials.find(serial)
        assert (place_and_value and place_and_value[1]) == values.get(serial)
