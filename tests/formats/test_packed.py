"""Workbooks, archives and PDF."""

import bz2
import gzip
import io
import zipfile

import openpyxl
import pytest

from mamba.errors import InputError, LimitError
from mamba.formats import pdf
from tests.accounts import counting
from tests.formats.samples import noted, parse, sections, texts
from tests.hostile import requests
from tests.hostile.samples import pdf_of, sample, tarred, workbook_of, zipped

PACKERS = {
    "zip": zipped,
    "tar": tarred,
    "tar.gz": lambda files: gzip.compress(tarred(files)),
    "tar.bz2": lambda files: bz2.compress(tarred(files)),
}


def workbook(**sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "stdin"])
def test_every_sheet_with_text_is_read_and_the_others_are_named(name):
    data = workbook(
        About=[["Searched in May"]],
        One=[["Results"], [], ["PMID", None, "Title", "Abstract"], [101.0, None, "A", "b_x000D_"]],
        Two=[["Abstract", "DOI"], ["c", "10.1000/c"]],
    )
    found, [note] = noted(data, name=name)
    assert found == [("101", "A b\r"), ("10.1000/c", "c")]
    assert "passed over the sheet 'About'" in note


def test_a_workbooks_rich_text_and_formulas_and_a_missing_column():
    rows = (
        '<row><c t="inlineStr"><is><t>id</t></is></c><c t="str"><f>X</f><v>text</v></c></row>'
        '<row><c><v>1.2345678E7</v></c><c t="s"><v>0</v></c></row>'
    )
    data = workbook_of(rows, "<si><r><t>TP</t></r><r><t>53</t></r><rPh><t>x</t></rPh></si>")
    assert texts(data) == [("12345678", "TP53")]
    with pytest.raises(InputError, match="in the sheet 'S' there is no column 'x' among 'id'"):
        parse(data, text_columns=("x",))


@pytest.mark.parametrize("kind", PACKERS)
def test_an_archives_members_are_read_as_files_and_the_rest_is_named(kind):
    files = {
        "x/a.txt": "one",
        "x/a.html": "<p>two",
        "b.csv": "text\nthree",
        "c.ris.gz": gzip.compress(sample("ris", "four").replace(b"TI", b"JO")),
        "d.zip": zipped({"e.xlsx": sample("xlsx", "five")}),
        "f.txt": "{\\rtf1 six}",
        "g.jpg": "seven",
        "__MACOSX/._b.csv": "eight",
    }
    found, [rtf, image] = noted(PACKERS[kind](files))
    ids = ["x/a", "x/a.html", "b:1", "c:1", "d/e:1"]
    assert found == list(zip(ids, ["one", "two", "three", " four", "five"], strict=True))
    assert "input/f.txt is an RTF document" in rtf and image.endswith("is read: 'g.jpg'")


@pytest.mark.parametrize("kind", PACKERS)
def test_a_long_archive_gives_each_member_once(kind):
    files = {f"{number}.txt": f"{number} " * 500 for number in range(100)}
    assert [id_ for id_, _ in texts(PACKERS[kind](files))] == [*map(str, range(100))]


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_a_pmc_package_gives_its_article_once(kind):
    files = {
        "PMC1/main.pdf": sample("pdf", "again"),
        "PMC1/x.nxml": sample("jats", "article"),
        "PMC1/s1.csv": "a,b\n",
        "PMC2/a.txt": "alone",
        "PMC2/b.txt": "too",
    }
    found, [note] = noted(PACKERS[kind](files))
    assert [text for _, text in found] == ["article", "alone", "too"]
    assert "'PMC1/s1.csv', 'PMC1/main.pdf'" in note


def test_a_broken_member_is_a_bad_record_and_a_format_holds_for_the_members():
    errors, data = [], zipped({"a.nxml": "<article>", "b.dat": "1\tb", "c.txt": "c"})
    assert texts(data, on_error=errors.append) == [("c", "c")]
    assert [str(error)[:32] for error in errors] == ["input/a.nxml, line 1: broken XML"]
    assert texts(zipped({"b.dat": "1\tb"}), "tsv") == [("1", "b")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"a.png": ""}), "nothing to read, only 1 file .* 'a.png'"),
        (zipped({"a.txt": "a"})[:-9], "cannot be unpacked"),
        (tarred({"a.txt": "a" * 999})[:999], "cannot be unpacked"),
        (tarred({"a.txt": "a", "b.txt": "b"})[:1100], "cut short"),
        (zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({})})})}), "too many archives"),
        (zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2), "zip it again with Deflate"),
        (pdf_of("", ""), "no text, as a scan is"),
        (pdf_of("(a) Tj")[:99], "damaged or cut short"),
    ],
    ids=range(8),
)
def test_what_gives_no_document_says_why(data, message):
    with pytest.raises(InputError, match=message):
        parse(data, max_bytes=10**6)


@pytest.mark.parametrize(
    "label", ["many members", "nested members", "refused members", "a shared string", "far cells"]
)
def test_nothing_unpacks_past_the_limit_and_every_charge_is_given_back(label):
    [body] = [each.body() for each in requests.packed(200_000) if each.label == label]
    assert len(body) < 50_000
    with counting() as account, pytest.raises(LimitError, match="limit of 200,000 bytes"):
        parse(body, max_bytes=200_000)
    assert account.peak and not account.used


def test_a_pdf_has_a_section_for_each_page_with_its_words_whole():
    first = "(Breast) Tj (cancer, hyper-) ' (tension and IL-) ' (6.) '"
    raised = "/F 6 Tf 4 Ts ({}) Tj /F 10 Tf 0 Ts".format
    last = f"(SOX2) Tj {raised(1)} ( and Ca) Tj {raised('2+')} ( and SOX21) Tj"
    [document] = parse(data := pdf_of(first, "", last))
    assert sections(document) == [
        ("page 1", "Breast cancer, hypertension and IL-6."),
        ("page 3", "SOX2 [1] and Ca2+ and SOX21"),
    ]
    assert noted(data)[1] == ["input: found no text on page 2; a scan needs OCR"]


@pytest.mark.parametrize(
    ("cap", "value", "message"),
    [("_MEMORY", (40 << 20,), "cannot be parsed in 40 MB"), ("_SECONDS", 1, "takes over 1 sec")],
)
def test_on_a_server_a_pdf_has_caps(monkeypatch, cap, value, message):
    monkeypatch.setattr(pdf, "_MEMORY", (1 << 30,))
    monkeypatch.setattr(pdf, cap, value)
    heavy = pdf_of(*["(a)Tj " * 300_000] * 20)
    with counting() as account, pytest.raises(LimitError, match=message):
        parse(heavy)
    assert not account.used


def test_without_the_extra_a_pdf_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(pdf, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"is a PDF.*\[pdf\]"):
        parse(sample("pdf", "a"))
