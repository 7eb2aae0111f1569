import csv
import datetime
import gzip
import io

import openpyxl
import pytest
from click.testing import CliRunner

from mamba.cli import main
from tests.tagger.building import build

ADDED = ["Drug_id", "Drug_type", "Drug_name", "Drug_score", "Drug_matched"]
METFORMIN = ["X:1", "CHEMICAL", "metformin", "0.87", "metformin"]
MENIERE = ["'=X:2", "DISEASE", "Ménière disease", "1.0", "Ménière disease"]
NOTHING = [""] * 5


@pytest.fixture
def ground(tmp_path, monkeypatch):
    terms = [("metformin", "X:1", "CHEMICAL"), ("Ménière disease", "=X:2", "DISEASE")]
    build(tmp_path / "x.mdx", terms)
    monkeypatch.chdir(tmp_path)

    def run(file, *options, content=None):
        if content is not None:
            (tmp_path / file).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        arguments = ["ground", file, "--column", "drug", "--dictionary", "x.mdx", *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def rows_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_a_table_keeps_its_columns_and_rows(ground, tmp_path):
    content = 'Ward 7\n\nid;Drug;note\n007;metfromin;"a;\nb"\n\n'
    content += "2;xqzvw\n3;;-1.5\n4;Meniere disease;=1+1\n"
    result = ground("in.csv", "-o", "out.csv", content="\ufeff" + content)
    assert result.stderr == "Found an id for 2 of 3 names.\n"
    assert rows_of((tmp_path / "out.csv").read_bytes().decode()) == [
        ["Ward 7"],
        [""],
        ["id", "Drug", "note", *ADDED],
        ["007", "metfromin", "a;\nb", *METFORMIN],
        ["", "", "", *NOTHING],
        ["2", "xqzvw", "", *NOTHING],
        ["3", "", "-1.5", *NOTHING],
        ["4", "Meniere disease", "'=1+1", *MENIERE],
    ]


def test_a_lone_column_may_hold_commas_and_options_narrow(ground, tmp_path):
    content = "Drug\ndisease, Ménière\nmetfromin\n".encode("cp1252")
    assert "line 2: this is not UTF-8" in ground("in.txt", content=content).stderr

    def found(*options):
        result = ground("in.txt", "--encoding", "cp1252", *options)
        return [row[2] for row in rows_of(result.stdout, "\t")[1:]]

    assert found() == ["DISEASE", "CHEMICAL"]
    assert found("--types", "chemical") == ["", "CHEMICAL"]
    assert found("--min-score", "0.9") == ["DISEASE", ""]


def test_an_output_can_be_packed_and_grounded_again(ground, tmp_path):
    ground("in.csv", "-o", "out.tsv.gz", content="Drug\nmetfromin\n")
    assert gzip.decompress((tmp_path / "out.tsv.gz").read_bytes()).startswith(b"Drug\tDrug_id\t")
    header, row = rows_of(ground("out.tsv.gz").stdout, "\t")
    assert header == ["Drug", *ADDED, *(f"{heading}_2" for heading in ADDED)]
    assert row == ["metfromin", *METFORMIN, *METFORMIN]


def values_of(sheet):
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    return [[cell.value for cell in row if cell.value is not None] for row in sheet]


def test_a_workbook_keeps_its_sheets_numbers_and_dates(ground, tmp_path):
    day = datetime.datetime(2020, 1, 2)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("Data")
    for row in (["Drug", "n"], ["metfromin", -1.5, day], [], ["xqzvw", "=B2*2"]):
        sheet.append(row)
    workbook.save(tmp_path / "in.xlsx")

    ground("in.xlsx", "-o", "out.xlsx")
    notes, data = map(values_of, openpyxl.load_workbook(tmp_path / "out.xlsx"))
    assert notes == [["Read me"]]
    found = ["X:1", "CHEMICAL", "metformin", 0.87, "metformin"]
    assert data == [["Drug", "n", *ADDED], ["metfromin", -1.5, day, *found], [], ["xqzvw", "=B2*2"]]
    assert rows_of(ground("in.xlsx").stdout, "\t")[:2] == [
        ["Drug", "n", "", *ADDED],
        ["metfromin", "-1.5", "2020-01-02 00:00:00", *METFORMIN],
    ]

    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "in.xlsx")
    assert "write to an .xlsx file" in ground("in.xlsx", "-o", "out.csv").stderr
    assert "2 of 4 names" in ground("in.xlsx", "-o", "out.xlsx").stderr


def test_text_becomes_a_workbook_without_formulas(ground, tmp_path):
    ground("in.csv", "-o", "out.xlsx", content="Drug,note\nMeniere disease,=1+1\x01\n")
    row = values_of(openpyxl.load_workbook(tmp_path / "out.xlsx").active)[1]
    assert row[:3] == ["Meniere disease", "=1+1_x0001_", "=X:2"]


@pytest.mark.parametrize(
    ("content", "output", "cause"),
    [
        ("id,name\n1,a\n", "out.csv", "has no column 'drug'; its columns are 'id', 'name'"),
        ("drug,drug\n1,a\n", "out.csv", "has 2 columns called 'drug'"),
        ("id,drug\n1,a,b\n", "out.csv", "line 2: this row has 3 cells"),
        ("\n", "out.csv", "is empty"),
        ("PK\x03\x04", "out.csv", "not a readable Excel workbook"),
        ("drug\na\n", "out.json", "must end in .csv, .tsv or .xlsx"),
        ("drug\na\n", "in.csv", "is the input"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(ground, tmp_path, content, output, cause):
    result = ground("in.csv", "-o", output, content=content)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "x.mdx"]
    assert (tmp_path / "in.csv").read_text() == content
