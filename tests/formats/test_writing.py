import io
import pickle
import zipfile

import pytest

from mamba.document import ENTITIES, Document
from mamba.errors import InputError, MambaError
from mamba.files import open_binary
from mamba.formats import WRITE_FORMATS, get_writer, write
from tests.formats.samples import awkward, layered, written


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_parts_encoded_apart_from_matches_make_the_same_output(format):
    documents = [awkward("\ud800\0"), Document("empty", ""), awkward()]
    writer, parts = get_writer(format), []
    for document in documents:
        bare = document.copy()
        bare.remove_layer(ENTITIES)
        parts.append(pickle.loads(pickle.dumps(writer)).encode(bare, document.matches()))
        assert bare.layers == {}
    output = io.BytesIO()
    spool = writer.header + writer.separator.join(parts) + writer.footer
    writer.assemble_stream(io.BytesIO(spool), output)
    assert output.getvalue() == written(documents, format)


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_a_failure_leaves_no_output(format, tmp_path):
    def failing():
        yield layered()
        raise InputError("midway")

    with pytest.raises(InputError, match="midway"):
        write(failing(), tmp_path / "out", format)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_the_extension_chooses_format_and_compression(tmp_path, suffix):
    write([awkward()], tmp_path / f"out.csv{suffix}")
    with open_binary(tmp_path / f"out.csv{suffix}") as stream:
        assert stream.read() == written([awkward()], "csv")
    with pytest.raises(InputError, match="not written compressed"):
        write([], tmp_path / f"out.parquet{suffix}")


def test_metadata_that_is_not_json_is_refused():
    with pytest.raises(InputError, match="the metadata of '1' is not JSON"):
        written([Document("1", "", metadata={"when": object()})], "jsonl")


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="name the format"):
        write([], tmp_path / "out.xyz")
    with pytest.raises(InputError, match="cannot write the format 'jats'; choose from tsv"):
        get_writer("jats")


def test_every_id_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    ids = ["a", "a", "A", "a~2", "../b", "/c", "..", "", "-r", "\0\ud800", "é" * 300, "é" * 301]
    write([Document(id_, str(n)) for n, id_ in enumerate(ids)], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    names = {int(path.read_text()): path.name for path in (tmp_path / "out").glob("*.txt")}
    assert len({name.lower() for name in names.values()}) == len(ids)
    assert [names[n] for n in range(3)] == ["a.txt", "a~2.txt", "A~3.txt"]
    assert not any(name.startswith((".", "-")) for name in names.values())


def test_an_existing_folder_keeps_its_other_files(tmp_path):
    (tmp_path / "notes.md").write_text("mine")
    write([awkward()], tmp_path, "cas-json")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["7.json", "notes.md"]
    with pytest.raises(InputError, match="is a file, but this output is a folder"):
        write([awkward()], tmp_path / "notes.md", "brat")


def test_a_stream_gets_one_documents_file_or_a_zip_of_several():
    assert write([awkward()], io.BytesIO(), "xmi") == "application/vnd.xmi+xml"
    output = io.BytesIO()
    assert write([awkward(), layered()], output, "xmi") == "application/zip"
    assert zipfile.ZipFile(output).namelist() == ["7.xmi", "8.xmi", "TypeSystem.xml"]


def test_a_cut_or_foreign_spool_is_refused(tmp_path):
    writer = get_writer("brat")
    spool = writer.header + writer.encode(awkward()) * 3
    for damaged, message in ((spool[:-1], "damaged"), (b"x" + spool, "another release")):
        with pytest.raises(MambaError, match=message):
            writer.assemble(io.BytesIO(damaged), tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
