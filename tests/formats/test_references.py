"""Reference exports: tagged formats, BibTeX, the JSON of services, and GROBID's TEI."""

import json
import logging

import pytest

from mamba.errors import InputError, LimitError
from mamba.formats import read
from tests.formats.samples import noted, parse, sections, texts
from tests.shared_data import shared


def ris(*fields):
    return "".join(f"{line}\n" for line in ("TY  - JOUR", *fields, "ER  - ", ""))


@pytest.mark.parametrize(
    ("name", "count", "abstracts", "first"),
    [
        ("abstrackr.csv", 10, 8, "abstrackr:1"),
        ("cochrane_refman.ris", 3, 3, "21314913"),
        ("covidence.csv", 10, 8, "10.1038/s41467-024-48400-3"),
        ("embase.csv", 10, 8, "38773066"),
        ("embase.ris", 10, 8, "38773066"),
        ("embase.xlsx", 10, 8, "38773066"),
        ("endnote.ris", 10, 8, "10.1002/ar.25520"),
        ("plain.xlsx", 100, 98, "22752652"),
        ("psychInfo_ovid.ris", 10, 10, "10.1186/s11689-021-09396-9"),
        ("refworks.tsv", 100, 100, "10.1016/j.jvir.2013.12.293"),
        ("scopus.csv", 10, 10, "38580657"),
        ("scopus.ris", 10, 10, "38580657"),
        ("webofscience.ris", 10, 7, "10.1371/journal.pone.0012292"),
        ("zotero.ris", 10, 8, "10.1038/s41467-024-48400-3"),
    ],
)
def test_real_exports(name, count, abstracts, first):
    documents = list(read(shared(f"data/exports/{name}")))
    names = [section.name for document in documents for section in document.sections]
    assert (len(documents), documents[0].id) == (count, first)
    assert sorted(names) == ["abstract"] * abstracts + ["title"] * count


def test_ris_gives_only_titles_and_abstracts_and_loses_none():
    data = (
        "Record #1 of 2\nProvider: Someone\n\n"
        + ris("T1  - A", "T2  - Blood", "AB  - b", "HR - 0.5", "AB  - c", "N2  - c", "AD  - Brain")
        + "2.\nLink to the Ovid Full Text or citation: https://example.org\n"
        + "TY  - JOUR\nTI  - B<sub>6</sub>\nTY  - JOUR\nTI  - Last"
    )
    found, [note] = noted(data, name="a.txt")
    assert found == [("a:1", "A b HR - 0.5 c"), ("a:2", "B6"), ("a:3", "Last")]
    assert "may be cut short" in note


@pytest.mark.parametrize(
    ("fields", "id_"),
    [
        (["DB  - Scopus", "C2  - 12", "DO  - 10.1000/a"], "12"),
        (["C2  - 12", "DO  - https://doi.org/10.1000/a"], "10.1000/a"),
        (["DB  - Embase", "DB  - Medline", "AN  - 600123", "C5  - 12"], "12"),
        (["DB  - Embase", "AN  - 600123", "ID  - 7"], "a:1"),
        (["DB  - Embase", "PM  - 12 [https://example.org]"], "12"),
        (["DB  - Ovid MEDLINE(R)", "ID  - 12"], "12"),
        (["DP  - NLM", "AN  - 12"], "12"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/12/"], "12"),
        (["N1  - Comment in: Blood. PMID: 13", "AN  - WOS:1"], "WOS:1"),
    ],
)
def test_a_number_is_the_id_only_where_it_is_a_pmid(fields, id_):
    assert parse(ris("TI  - A", *fields), name="a.ris")[0].id == id_


def test_the_library_logs_what_was_left_out(caplog):
    with caplog.at_level(logging.INFO, "mamba.formats"):
        parse(ris("TI  - A", "PM  - 1", "N1  - We should read this one again.") * 2, name="a.ris")
    unread, titles, repeated = caplog.messages
    assert "prose in 'N1'" in unread and "no abstracts" in titles and "such as '1'" in repeated


@pytest.mark.parametrize("name", ["a.ris", "a.enw", "a.ciw", "a.bib"])
def test_a_file_without_records_is_not_taken_for_an_empty_one(name):
    with pytest.raises(InputError, match="line 1: expected"):
        parse("The session has expired.\n", name=name)


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        (r"{S}j{\"o}gren's and {Beh\c{c}et}, na\"{\i}ve", "Sjögren's and Behçet, naïve"),
        (r"50% of 20\% in R\&D, $5 or $6", "50% of 20% in R&D, $5 or $6"),
        (r"TNF-$\alpha$, NF-{\textkappa}B, IL-1$\upbeta$ rose", "TNF-α, NF-κB, IL-1β rose"),
        (r"\textit{E.~coli} at ~5 Ca$^{2+}$ B$_6$", "E. coli at ~5 Ca2+ B6"),
        (r"{\textless}i{\textgreater}Pten{\textless}/i{\textgreater} 1--2", "Pten 1–2"),
        (r"SOX2\textsuperscript{1} a_b", "SOX2 [1] a_b"),
    ],
)
def test_bibtex_gives_what_latex_would_print(written, printed):
    assert texts(f"@article{{k1,\n title = {{{written}}}}}", "bibtex") == [("k1", printed)]


def test_bibtex_as_databases_write_it_and_a_broken_entry():
    data = (
        "Scopus\nEXPORT DATE: 1 May 2024\n\n@string{x = {y}}\n"
        "@ARTICLE{Doe 2020,\n title={A},\n note={a},\n note={b},\n doi={10.1000/a\\_b},\n}\n"
        "@article{b,\n title = {B,\n"
        "@article{ WOS:1,\nTitle = {C},\nAbstract = {{d\n   e}},\nUnique-ID = {WOS:1},\n}\n"
    )
    errors = []
    found = texts(data, name="a.bib", on_error=errors.append)
    assert found == [("10.1000/a_b", "A"), ("WOS:1", "C d e")]
    assert [str(error)[:14] for error in errors] == ["a.bib, line 11"]


RESULTS = [
    {"id": "12", "source": "MED", "pmid": "12", "title": "A", "abstractText": "<h4>Aim</h4>b"},
    {"id": "34", "source": "CBA", "title": "C", "journalInfo": {"journal": {"title": "Blood"}}},
]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "reply",
    [
        {"version": "6.9", "hitCount": 2, "request": {}, "resultList": {"result": RESULTS}},
        {"resultList": {"result": RESULTS}},
        {"total": 2, "data": RESULTS},
        {"message-type": "work-list", "message": {"items": RESULTS}},
    ],
    ids=["Europe PMC", "without its count", "Semantic Scholar", "Crossref"],
)
def test_the_records_in_a_services_reply(reply, indent):
    found = texts(json.dumps(reply, indent=indent), name="a.json")
    assert found == [("12", "A Aim\n\nb"), ("CBA:34", "C")]


def test_one_article_from_europe_pmc_and_an_abstract_from_openalex():
    assert texts(json.dumps({"hitCount": 1, "result": RESULTS[1]})) == [("CBA:34", "C")]
    record = {"id": "W1", "title": "A", "abstract_inverted_index": {"c": [1], "b": [0, 2]}}
    assert texts(json.dumps({"results": [record]})) == [("W1", "A b c b")]
    record["abstract_inverted_index"] = {"b" * 999: [*range(999)]}
    with pytest.raises(LimitError):
        parse(json.dumps(record), max_bytes=100_000)


def test_nested_text_in_json_is_read_or_noted():
    body = [{"text": "TP53 was lost in glioma."}]
    record = {"DOI": "10.1000/a", "title": ["A"], "pdf_parse": {"body_text": body, "back": body}}
    found, [note] = noted(json.dumps(record), "jsonl")
    assert found == [("10.1000/a", "A TP53 was lost in glioma.")] and "'pdf_parse.back'" in note
    found, notes = noted(json.dumps(record), "jsonl", text_columns=("pdf_parse.back",))
    assert (found, notes) == ([("10.1000/a", "TP53 was lost in glioma.")], [])


def test_json_among_pmids_gets_no_bare_number_and_a_text_keeps_its_markup():
    data = '{"pmid": 7.0, "text": "<i>a</i>"}\n{"text": "b"}'
    assert texts(data, "jsonl") == [("7", "<i>a</i>"), ("input:2", "b")]


def test_grobids_tei():
    [document] = parse(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>A</title>'
        "<funder>Cancer Fund</funder></titleStmt><sourceDesc><author>Brain</author>"
        '<idno type="DOI">10.1000/a</idno></sourceDesc></fileDesc><profileDesc><textClass>'
        "<keywords><term>k</term><term>l</term></keywords></textClass><abstract><p><s>B.</s>"
        "<s>C.</s></p></abstract></profileDesc></teiHeader><text><body><div><head>D</head><p>SOX2"
        '<ref type="bibr">1</ref></p></div><figure><figDesc>E</figDesc></figure></body><back>'
        "<listBibl><title>Blood</title></listBibl></back></text></TEI>"
    )
    assert document.id == "10.1000/a"
    assert sections(document) == [
        ("title", "A"),
        ("keywords", "k"),
        ("keywords", "l"),
        ("abstract", "B. C."),
        ("body", "D"),
        ("body", "SOX2 [1]"),
        ("caption", "E"),
    ]
