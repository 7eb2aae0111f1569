"""TSV, CSV and Parquet."""

import csv
import io
import re

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.document import Document
from mamba.errors import InputError
from mamba.formats import get_writer, parquet, write
from tests.formats.samples import awkward, noted, parse, sections, texts, written


@pytest.mark.parametrize(
    "data",
    [
        '1\tA "b"\tC\n',
        '\n1 \tA "b"\tC\t\t\n\t\t\n',
        'PMID\tTitle\tAbstract\n1\tA "b"\tC',
        'Abstract\tYear\tID\tTitle\nC\t2020\t1\tA "b"',
        'My export\t\t\n\t\t\nid\ttitle\tabstract\n1\tA "b"\tC',
        '1\t"A ""b"""\tC',
        '"1"\t"A ""b"""\t"C"',
        'id;title;abstract\n1;A "b";C',
    ],
)
def test_tsv_as_people_save_it(data):
    [document] = parse(data, "tsv")
    assert (document.id, sections(document)) == ("1", [("title", 'A "b"'), ("abstract", "C")])


def test_tsv_loses_no_text_and_keeps_repeated_ids():
    data = '1\tTitle\tAbstract\n1\t"Quoted"\t"open\n2\tonly text\n3\tT\ta\tb\u2028c\x0bd\n4\t\tA\n'
    assert texts(data, "tsv") == [
        ("1", "Title Abstract"),
        ("1", '"Quoted" "open'),
        ("2", "only text"),
        ("3", "T a\tb\u2028c\x0bd"),
        ("4", " A"),
    ]


def test_tsv_with_line_ends_in_quoted_cells():
    data = '0\t\t\n1\t"a\nb"\t"c\n\nd"\n2\tT\t"open\n3\tT\tshut"\n4\tT\t"last'
    assert texts(data, "tsv") == [
        ("0", ""),
        ("1", "a\nb c\n\nd"),
        ("2", 'T "open'),
        ("3", 'T shut"'),
        ("4", 'T "last'),
    ]


def test_bad_tsv_rows_are_reported_and_the_rest_is_read():
    errors = []
    data = b"1\ta\tb\nno tabs\n3\t\xff\tb\n4\ta\tb\n"
    assert texts(data, "tsv", on_error=errors.append) == [("1", "a b"), ("4", "a b")]
    assert [str(error)[:13] for error in errors] == ["input, line 2", "input, line 3"]


@pytest.mark.parametrize(
    "data",
    [
        'id,title,abstract\n1,"A, b",C\n',
        "sep=;\nPMID;Title;Abstract;\n1;A, b;C;\n;;;\n",
        'Title:,My export,\n\nABSTRACT , Article Title, pubmed_id\nC, "A, b", 1',
        "title\tabstract\rA, b\tC\r",
        'id,title,abstract\n1,"A, b",C\nid,title,abstract\n',
    ],
)
def test_csv_as_people_save_it(data):
    [document] = parse(data, "csv")
    assert (document.id, sections(document)) == ("1", [("title", "A, b"), ("abstract", "C")])


def test_csv_columns_can_be_named_and_cells_are_kept_as_they_are():
    long = "x" * 200_000
    data = f'id,Key,Note,Summary\n1,k,"a\r\nb", {long}\n'
    found = texts(data, "csv", id_column="key", text_columns=("Summary", "Note"))
    assert found == [("k", f" {long} a\r\nb")]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("key,note\n1,a", {}, "line 1: there is no column title, abstract or text among 'key'"),
        ("id,text\n1,a", {"id_column": "pmid"}, "line 1: there is no column 'pmid' among"),
        ("id,text\n1,a\n2,b, c", {}, "line 3: this row has 3 cells and the header 2"),
        ('id,text\n1,"a\n2,b\n3,c', {}, "line 2: a quote here is not closed properly by line 4"),
    ],
)
def test_a_bad_csv_names_the_line_and_the_cause(data, options, message):
    with pytest.raises(InputError, match=message):
        parse(data, "csv", **options)


def undefused(cell):
    return re.sub(r"""^'(?='*(?:[\t\r"]|\s*[=+@-]))""", "", cell)


def unescaped(cell):
    return cell.encode("latin-1", "backslashreplace").decode("unicode_escape")


def cells_of(format, cell):
    writer = get_writer(format)
    matches = [(0, 1, cell, cell, (cell,), cell), (1, 2, "a", "T", ("x", "y"), "n")]
    data = (writer.header + writer.encode(Document(cell, ""), matches)).decode()
    if format == "tsv":
        assert len(data.splitlines()) == 3
    dialect = "excel-tab" if format == "tsv" else "excel"
    header, first, second = csv.reader(io.StringIO(data, newline=""), dialect)
    assert header == ["document", "start", "end", "text", "type", "ids", "name"]
    assert second[1:] == ["1", "2", "a", "T", "x|y", "n"]
    assert first[1:3] == ["0", "1"]
    assert len(first) == 7
    cells = {first[0], *first[3:]}
    assert not any(found.lstrip().startswith(tuple("=+-@")) for found in cells)
    return cells


HOSTILE = "=+-@'\" \t\r\n\\,;tu\0\x0b\x1c\x85\xa0\u2028é😀"


@given(st.text(HOSTILE + "\ud800", max_size=4))
def test_a_tsv_cell_is_never_a_formula_never_breaks_a_row_and_can_be_restored(cell):
    assert {unescaped(undefused(found)) for found in cells_of("tsv", cell)} == {cell}


@given(st.text(HOSTILE, max_size=4))
def test_a_csv_cell_is_never_a_formula_never_breaks_a_row_and_can_be_restored(cell):
    assert set(map(undefused, cells_of("csv", cell))) == {cell}


@pytest.mark.parametrize("cell", ["5'-AMP", "'tis", "(-)-menthol", "α-toxin"])
def test_ordinary_cells_are_left_alone(cell):
    assert cells_of("tsv", cell) == cells_of("csv", cell) == {cell}


def test_pyarrow_reads_parquet_across_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_ROWS_IN_GROUP", 4)
    documents = [awkward("=1"), Document("none", ""), awkward("\ud800"), awkward("3")]
    write(documents, tmp_path / "out.parquet")
    table = pq.ParquetFile(tmp_path / "out.parquet")
    assert table.num_row_groups == 2
    assert [tuple(row.values()) for row in table.read().to_pylist()] == [
        (id_, start, end, text, type_, list(ids), name)
        for id_ in ("=1", "\ufffd", "3")
        for start, end, text, type_, ids, name in awkward().mentions()
    ]


def test_parquet_with_no_rows_has_its_columns():
    table = pq.read_table(io.BytesIO(written([], "parquet")))
    assert table.column_names == ["document", "start", "end", "text", "type", "ids", "name"]


def test_tsv_with_a_header_drops_no_cell_in_silence_and_may_repeat_the_header():
    errors, header = [], "pmid\ttitle\n"
    found = parse(f"{header}1\ta\tTP53\n{header}2\tb\t\n", "tsv", on_error=errors.append)
    assert [(document.id, document.text) for document in found] == [("2", "b")]
    assert list(map(str, errors)) == ["input, line 2: this row has 3 cells and the header 2"]


@pytest.mark.parametrize("name", ["a.tsv", "a.txt", "a.csv"])
def test_web_of_sciences_table(name):
    data = "PT\tTI\tID\tAB\tDI\tUT\tPM\nJ\tA\tRISK\tb\t10.1000/a\tW:1\t101\nJ\tC\t\td\t\tW:2\t\t\n"
    assert noted(data, name=name) == ([("101", "A b"), ("W:2", "C d")], [])


def test_a_row_without_a_pmid_takes_its_doi_and_never_a_bare_number():
    rows = "101.0,,,a\n,PMC1,https://doi.org/10.1000/b,b\nNA,PMC2,,c\n0,,,d\n"
    ids = [id_ for id_, _ in texts(f"PubMed ID,PMCID,DOI,text\n{rows}", name="a.csv")]
    assert ids == ["101", "10.1000/b", "PMC2", "a:4"]


@pytest.mark.parametrize(
    ("data", "found", "note"),
    [
        ("key\tsentence\n1\tA b\n", [("1", "A b")], "took line 1 for a header"),
        ("\ttext\n0\tA b\n", [("1", "A b")], None),
        ("7\tA\tb\n8\tTitle\tAbstract\n", [("7", "A b"), ("8", "Title Abstract")], None),
        ("id\ttext\tNotes\n1\ta\tIt was lost in the end.", [("1", "a")], "prose in 'Notes'"),
        ("id\ttext\tFunding\n1\ta\tIt was paid for by us.", [("1", "a")], None),
        ("id\ttext\n1\ta\nnot yet screened\n", [("1", "a")], "only a remark, as in line 3"),
        ("id\ttitle\tabstract\n1\ta\t\n", [("1", "a")], "titles but no abstracts"),
        ("1\tB<sub>6</sub>\tp<0.1\n", [("1", "B6 p<0.1")], "offsets count over the text without"),
    ],
)
def test_no_header_is_a_row_and_no_text_is_left_without_a_note(data, found, note):
    documents, notes = noted(data, "tsv")
    assert documents == found
    assert [note in each for each in notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("format", "data", "message"),
    [
        ("tsv", "PMID\tAuthors\tJournal\tWords\n1\ta\tb\tc\n", "no column title, abstract or text"),
        ("tsv", "1\tDoe\tBlood\t2020\tA\tb\n", "6 columns and no known header"),
        ("csv", '"TITLE","A"\n"AUTHOR NAMES","Doe"\n', "export the fields by column"),
    ],
)
def test_a_table_whose_text_cannot_be_told_is_refused(format, data, message):
    with pytest.raises(InputError, match=message):
        parse(data, format)


def test_the_rows_after_an_unclosed_quote_are_kept():
    errors = []
    found = texts('id,text\n1,"a\n2,b\n3,"c, d"\n', "csv", on_error=errors.append)
    assert (found, len(errors)) == ([("2", "b"), ("3", "c, d")], 1)
