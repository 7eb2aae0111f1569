"""What keeps a build from bad bytes and everyday words, and what it says that it left out."""

import pytest

from mamba.errors import InputError
from tests.dictionary.building import (
    Recorder,
    built,
    entities_of,
    found,
    jensenlab_folder,
    source,
    texts,
    write,
)


def test_a_guarded_recipe_tags_no_everyday_word(tmp_path):
    names = {
        "TISSUE_AND_ORGAN": ["hand", "scale", "column", "liver", "wobble gland"],
        "CHEMICAL": ["control", "glucose"],
        "GENE": ["TP53", "QZX", "CI"],
        "MINE": ["other"],
    }
    rows = [f"{name},X:{name},{type_}\n" for type_, listed in names.items() for name in listed]
    write(tmp_path / "terms.csv", "".join(["name,id,type\n", *rows]))
    tagger = built(tmp_path, write(tmp_path / "a.yaml", "guards: true\nsources: [terms.csv]"))
    text = "other hand, scales, columns, control, liver, wobble gland, glucose, TP53, QZX, qzx, CI"
    expected = ["other", "liver", "wobble gland", "glucose", "TP53", "QZX"]
    assert [mention for mention, *_ in found(tagger, text)] == expected


def test_a_stray_byte_costs_one_row_of_a_jensenlab_dictionary(tmp_path):
    folder = jensenlab_folder(
        tmp_path / "d", entities="1\t9606\tP1\n2\t-26\tDOID:1\n", preferred="1\tTP53\n"
    )
    (folder / "my_names.tsv").write_bytes(b"1\tLFS1\n1\tTP53\n2\tSj\xf6gren\n2\tsicca\n9\tx\n")
    tagger = built(tmp_path, folder, reporter=(reporter := Recorder()))
    assert [match.name for match in tagger.tag("LFS1 in sicca")] == ["TP53", "sicca"]
    assert [warning.partition("my_names.tsv, ")[2] for warning in reporter.warnings] == [
        "line 3: skipped a row with bytes that are not UTF-8",
        "line 5: skipped a row whose serial is no entity's",
    ]


def test_many_stray_bytes_in_pubchem_are_counted(tmp_path):
    (path := tmp_path / "CID-Synonym").write_bytes(b"1\tone\n" + b"1\t\xb5\n" * 25 + b"1\tuno\n")
    reporter = Recorder()
    assert texts(entities_of(path, reporter=reporter)["CID:1"]) == ["one", "uno"]
    assert len(reporter.warnings) == 21 and "skipped 5 more rows" in reporter.warnings[-1]


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_a_source_in_another_encoding_must_name_it(tmp_path, encoding):
    (path := tmp_path / "a.obo").write_bytes("[Term]\nid: X:1\nname: Sjögren\n".encode(encoding))
    with pytest.raises(InputError, match=r"a\.obo, line [13]: this is not UTF-8.*--encoding"):
        entities_of(path)
    assert entities_of(source(path, encoding=encoding))["X:1"].name == "Sjögren"
    with pytest.raises(InputError, match="unknown encoding 'wobble'"):
        entities_of(source(path, encoding="wobble"))


def test_an_external_synonym_in_string_yields_to_a_symbol(tmp_path):
    aliases = write(
        tmp_path / "aliases.txt",
        "#string_protein_id\talias\tsource\n9606.P1\tMET\tEnsembl_HGNC_symbol\n"
        "9606.P2\tMET\tEnsembl_external_synonym_HGNC\n9606.P2\tSLTM\tEnsembl_HGNC\n",
    )
    assert found(built(tmp_path, aliases), "MET") == [("MET", "STRING:9606.P1")]


def test_the_summary_counts_the_cells_of_an_ignored_column(tmp_path):
    from click.testing import CliRunner

    from mamba.cli.dict import command

    terms = write(tmp_path / "a.csv", "name,id,type,Brand\nx1,X:1,GENE,y1\nx2,X:2,GENE,\n")
    index = str(tmp_path / "a.mdx")
    for arguments in (["build", str(terms), "-o", index], ["info", index]):
        output = CliRunner().invoke(command, arguments).output
        assert " 1 cells of the ignored column 'Brand'" in output
