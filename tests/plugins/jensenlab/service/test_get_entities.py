import pytest
from lxml import etree

from tests.plugins.jensenlab.service.sample import ABC1, GOUT, rows

XML_START = (
    '<?xml version="1.0" encoding="UTF-8"?><GetEntitiesResponse xmlns="Reflect" '
    'xmlns:xsd="http://www.w3.org/2001/XMLSchema" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
)


def test_tsv_has_distinct_rows_in_order_and_no_final_newline(server):
    assert rows(server, "gout, ABC1, gout and Gout") == f"{GOUT}\n{ABC1}\nGout\t-26\tDOID:0000001"


def test_a_name_is_listed_once_with_all_that_its_mentions_mean(server):
    assert rows(server, "DMD patients lack the DMD gene. DMD").splitlines() == [
        "DMD\t-26\tDOID:11723",
        "DMD\t9606\tENSP00000000003",
    ]


@pytest.mark.parametrize("document", ["", "nothing here"])
def test_tsv_is_empty_when_nothing_is_found(server, document):
    assert rows(server, document) == ""


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("CSV", '"1,2-dichloroethane",-1,MESH:C012499\naspirin,-1,CIDs00002244'),
        ("ssv", "1,2-dichloroethane;-1;MESH:C012499\naspirin;-1;CIDs00002244"),
    ],
)
def test_only_a_field_with_the_separator_is_quoted(server, format, expected):
    assert rows(server, "1,2-dichloroethane or aspirin", format=format) == expected


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\u2028"])
def test_a_line_break_in_a_match_becomes_a_space(server, line_break):
    assert rows(server, f"Crohn's{line_break}disease") == "Crohn's disease\t-26\tDOID:8778"


def test_xml_is_the_default_and_is_served_as_plain_text(server):
    reply = server.get("/GetEntities", params={"document": "gout, gout", "entity_types": "-26"})
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert reply.text == (
        f'{XML_START}<items><item><name xsi:type="xsd:string">gout</name>'
        '<count xsi:type="xsd:int">2</count><entities><entity><type xsi:type="xsd:int">-26</type>'
        '<identifier xsi:type="xsd:string">DOID:0000001</identifier></entity></entities></item>'
        "</items></GetEntitiesResponse>"
    )


def test_xml_without_matches(server):
    assert rows(server, "", format="xml") == f"{XML_START}<items></items></GetEntitiesResponse>"


def test_xml_in_another_charset_still_parses(server):
    reply = server.post(
        "/GetEntities",
        data="entity_types=-26&document=M%E9ni%E8re+disease",
        headers={"Content-Type": "text/plain; charset=ISO-8859-1"},
    )
    assert etree.fromstring(reply.content).findtext(".//{Reflect}name") == "Ménière disease"


def test_the_default_types_are_human_proteins_and_chemicals(server):
    assert rows(server, "ABC1 aspirin gout", None) == f"{ABC1}\naspirin\t-1\tCIDs00002244"


def test_auto_detection_adds_the_proteins_of_a_named_organism(server):
    murine = "ABC1\t10090\tENSMUSP00000000002"
    assert rows(server, "mouse ABC1", "-26") == murine
    assert rows(server, "mouse ABC1", "9606", auto_detect=0) == ABC1
    assert rows(server, "mouse ABC1", "-2\n\t 9606", auto_detect=0) == f"mouse\t-2\t10090\n{ABC1}"
    assert set(rows(server, "ABC1", "0").split("\n")) == {ABC1, murine}


def test_no_types_means_all(server):
    assert rows(server, "gout aspirin", "") == f"{GOUT}\naspirin\t-1\tCIDs00002244"


def test_markup_is_skipped(server):
    page = '<head><title>aspirin</title></head><a title="ABC1">gout</a><!-- ABC1 -->'
    assert rows(server, page) == GOUT


def test_a_long_document_is_tagged_to_its_end(server):
    assert rows(server, "Some words. " * 30_000 + "gout") == GOUT


def test_too_many_matches_are_refused(server):
    reply = server.post("/GetHTML", data={"document": "gout, " * 5001, "entity_types": "-26"})
    assert reply.status_code == 413
    assert "max_matches" in reply.text
