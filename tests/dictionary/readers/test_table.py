import datetime
import gzip
import zipfile

import openpyxl
import pytest

from mamba.errors import InputError
from tests.dictionary.building import Recorder, entities_of, source, texts, write

CLEAN = {"X:1": ("GENE", ["TP53", "p53"]), "X:2": ("CHEMICAL", ["1,2-diol"])}


def read(path, reporter=None, **keys):
    entities = entities_of(source(path, **keys), reporter=reporter)
    return {key: (entity.type, texts(entity)) for key, entity in entities.items()}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        'name,id,type\nTP53,X:1,GENE\n"1,2-diol",X:2,CHEMICAL\np53,X:1,GENE\n',
        "name\tid\ttype\nTP53\tX:1\tGENE\n1,2-diol\tX:2\tCHEMICAL\np53\tX:1\tGENE",
        "\ufeffsep=;\r\nName;ID;Type\r\nTP53;X:1;gene\r\n;;\r\n1,2-diol;X:2;Chemical\r\n"
        "p53;X:1;GENE",
        "name;id;type\rTP53;X:1;GENE\r1,2-diol;X:2;CHEMICAL\rp53;X:1;GENE\r",
        'Our terms, 2024,,\n\n,TYPE, Id ,name\n,GENE,X:1, TP53\xa0\n,CHEMICAL,X:2, "1,2-diol"\n'
        ",TYPE, Id ,name\n,GENE,X:1,p53,,\n",
        'name,id,type,remark\nTP53,X:1,GENE,"a\nb"\n"1,2-diol" ,X:2,CHEMICAL\np53,X:1,GENE,\n',
        'name,id,type\nTP53\0,Ｘ:1,ＧＥＮＥ\n"1,2-diol",X:2,Chemical.\np53,X:1\u200b,GENE\n',
        "term\tidentifier\tentity type\tsynonyms\nTP53\tX:1\tGENE\tp53\n1,2-diol\tX:2\t-1\n",
    ],
    ids=["csv", "tsv", "european excel", "old mac", "title", "remarks", "pasted", "other headings"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    reporter = Recorder()
    assert read(write(tmp_path / "terms.csv", text), reporter) == CLEAN
    assert reporter.warnings == []


def test_a_compressed_table(tmp_path):
    path = tmp_path / "terms.csv.gz"
    path.write_bytes(gzip.compress(b"name,id,type\ngout,D:1,disease\n"))
    assert read(path) == {"D:1": ("DISEASE", ["gout"])}


def test_the_first_name_of_an_id_is_preferred(tmp_path):
    path = write(tmp_path / "t.csv", "name,id,type\nzeta,1,X\nother,2,X\nalpha,1,X\n")
    assert entities_of(path)["1"].name == "zeta"


def test_custom_types_and_near_misses(tmp_path):
    path = write(
        tmp_path / "t.csv",
        "name,id,type\nHeLa,1,cell line\nliver,2,Tissue and organ\nTP53,3,genes\n",
    )
    reporter = Recorder()
    assert [kind for kind, _ in sorted(read(path, reporter).values())] == [
        "CELL_LINE",
        "GENES",
        "TISSUE_AND_ORGAN",
    ]
    assert reporter.warnings == [
        f"{path}, line 4: GENES becomes a type of its own; did you mean GENE?"
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",X:9,GENE", "it has no name"),
        ("abc,,GENE", "it has no id"),
        ("abc,X:9", "it has no type"),
        ("abc,X:9,X:10", "is no type name"),
        ("---,X:9,GENE", "no letter or digit"),
        ("1,2-diol,X:9,CHEMICAL", "put quotes around"),
        ('"abc,X:9,GENE', "not closed"),
        ("2-Sep,X:9,GENE", "is a date"),
        ("Mar-01,X:9,GENE", "is a date"),
        ("01. Mrz,X:9,GENE", "is a date"),
        ("9/2/2024,X:9,GENE", "is a date"),
        ("2.31E+19,X:9,GENE", "rounded number"),
        ("abc,1.01E+08,GENE", "rounded number"),
        ("#NAME?,X:9,GENE", "error value"),
        pytest.param("a" * 200_000 + ",X:9,GENE", "too long", id="long"),
    ],
)
def test_an_unusable_row_is_reported_and_the_rest_kept(tmp_path, row, cause):
    path = write(tmp_path / "t.csv", f'name,id,type\n\n{row}\nTP53,X:1,GENE\n"p53",X:1,GENE\n')
    reporter = Recorder()
    assert read(path, reporter) == {"X:1": CLEAN["X:1"]}
    [warning] = reporter.warnings
    assert warning.startswith(f"{path}, line 3: ") and cause in warning


@pytest.mark.parametrize("name", ["Oct-4", "Sep-15", "SEPT2", "NA", "null", "14-3-3", "5E10"])
def test_real_names_are_not_taken_for_damage(tmp_path, name):
    assert read(write(tmp_path / "t.csv", f"name,id,type\n{name},1,X\n")) == {"1": ("X", [name])}


def test_quotes_in_unquoted_tsv_are_text(tmp_path):
    path = write(tmp_path / "t.tsv", 'name\tid\ttype\n"Bacterium" coli\t1\tX\n5" tail\t2\tX\n')
    assert read(path) == {"1": ("X", ['"Bacterium" coli']), "2": ("X", ['5" tail'])}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,type\nTP53,GENE\n", "has no column 'id'"),
        ("name,id\nTP53,1\n", "has no column 'type'"),
        ("TP53,X:1,GENE\n", "needs a header with name, id and type"),
        ("name,id,type,Name\na,1,X,b\n", "two columns 'name'"),
        (" \n", "is empty"),
    ],
)
def test_a_bad_header_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "t.csv", text))


def test_a_recipe_can_supply_the_type_and_the_headings(tmp_path):
    path = write(tmp_path / "t.csv", "Accession,Gene Symbol,taxon,xrefs\nP1,TP53,9606,A:1|B:2\n")
    [entity] = entities_of(
        source(path, type="gene", columns={"name": "gene symbol", "id": "Accession"})
    ).values()
    assert (entity.id, entity.type, entity.name) == ("P1", "GENE", "TP53")
    assert (entity.organism, entity.xrefs) == (9606, ["A:1", "B:2"])


@pytest.mark.parametrize("taxon", ["9606", "NCBITaxon:9606", "9606.0"])
def test_the_spellings_of_a_taxon(tmp_path, taxon):
    path = write(tmp_path / "t.csv", f"name,id,type,taxon\nTP53,X:1,GENE,{taxon}\n")
    assert entities_of(path)["X:1"].organism == 9606


def test_a_workbook(tmp_path):
    path = workbook(
        tmp_path / "t.xlsx",
        Notes=[["Read me"]],
        Genes=[
            ["Our genes"],
            [],
            ["ID", "Name", "Type"],
            [7157.0, "TP53", "gene"],
            [],
            [4735, datetime.datetime(2024, 9, 2), "gene"],
        ],
        Drugs=[["name", "id", "type"], ["aspirin", "C:1", "CHEMICAL"]],
    )
    reporter = Recorder()
    assert read(path, reporter) == {"7157": ("GENE", ["TP53"]), "C:1": ("CHEMICAL", ["aspirin"])}
    [warning] = reporter.warnings
    assert "line 6" in warning and "is a date" in warning and "sheet 'Genes'" in warning
    assert list(read(path, sheet="Drugs")) == ["C:1"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.xlsx", b"name,id,type\n", "not a readable Excel workbook"),
        ("t.xls", b"\xd0\xcf\x11\xe0", "save this spreadsheet as .xlsx"),
        ("t.csv", "name,id,type\nSjögren,1,X\n".encode("cp1252"), "not UTF-8"),
        ("t.csv.gz", gzip.compress(b"name,id,type\n" * 99)[:-9], "cannot be decompressed"),
        ("t.zip", b"PK nothing", "cannot be unpacked"),
    ],
    ids=["xlsx", "xls", "encoding", "gzip", "zip"],
)
def test_an_unreadable_file_is_explained(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name)


def test_two_stray_quotes_swallow_no_rows(tmp_path):
    text = 'name\tid\ttype\n"a b\tX:1\tX\ngout\tX:2\tX\nc 3"\tX:3\tX\n"d\ne"\tX:4\tX\n'
    entities = entities_of(write(tmp_path / "t.tsv", text))
    assert [each.name for each in entities.values()] == ['"a b', "gout", 'c 3"', "d e"]


def test_a_table_with_hgncs_columns_beside_its_own_is_a_table(tmp_path):
    text = "name\tid\ttype\thgnc_id\tsymbol\np53\tMY:1\tGENE\tHGNC:11998\tTP53\n"
    assert list(entities_of(write(tmp_path / "t.tsv", text))) == ["MY:1"]


def test_types_and_line_ends_as_they_are_typed_into_a_workbook(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["name", "id", "type"])
    workbook.active.append(["left_x000D_\nlung", "X:1", "Tissue & organ"])
    workbook.active.append(["p53", "X:2", "Gene/protein"])
    workbook.save(tmp_path / "t.xlsx")
    found = {(each.name, each.type) for each in entities_of(tmp_path / "t.xlsx").values()}
    assert found == {("left lung", "TISSUE_AND_ORGAN"), ("p53", "GENE_PROTEIN")}


def test_a_message_names_an_archive_as_its_owner_knows_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("a.csv", "a")
        archive.writestr("b.csv", "b")
    with pytest.raises(InputError, match=r"^two\.zip holds neither"):
        entities_of(tmp_path / "two.zip")


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("synonym", "shaky fever|t(9;22) fever"),
        ("Aliases", "shaky fever; t(9;22) fever"),
        ("synonyms", '"shaky fever\nt(9;22) fever"'),
        ("Synonym 1,Synonym 2", "shaky fever,t(9;22) fever"),
    ],
)
def test_synonyms_however_they_are_headed_and_joined(tmp_path, headings, cells):
    path = write(tmp_path / "t.csv", f"id,name,type,{headings}\nX:1,wobble,X,{cells}\n")
    assert read(path) == {"X:1": ("X", ["wobble", "shaky fever", "t(9;22) fever"])}


def test_a_list_that_may_be_joined_by_commas_is_reported_once(tmp_path):
    rows = '1,a,X,"shaky fever, jitter fever"\n2,b,X,"c, d"\n3,e,X,copper;sulfate|f\n'
    reporter = Recorder()
    found = read(write(tmp_path / "t.csv", f"id,name,type,synonyms\n{rows}"), reporter)
    assert found["3"] == ("X", ["e", "copper;sulfate", "f"])
    [warning] = reporter.warnings
    assert "line 2: took 'shaky fever, jitter fever' for one item" in warning
