import pytest
from lxml import html


def page(server, document, types="9606 -1 -2 -26", action="/Extract", **parameters):
    reply = server.get(action, params={"document": document, "entity_types": types, **parameters})
    assert reply.status_code == 200, reply.text
    return reply.text


def table(markup):
    rows = html.fromstring(markup).xpath("//table[@class='data']//tr[td]")
    return [(row.get("class"), *(cell.text_content() for cell in row)) for row in rows]


@pytest.mark.parametrize("action", ["/Extract", "/ExtractPopup"])
def test_the_structure_that_converters_read(server, action):
    markup = page(server, "gout & ABC1", action=action)
    body = html.fromstring(markup).body
    assert [child.get("class") for child in body] == ["header", "content", "footer"]
    assert [child[0].text for child in body[1]] == ["Selected text", "Identified terms"]
    assert (
        '<div class="content"><div class="ajax_table"><h2>Selected text</h2><p>'
        '<span class="extract_match DOID:0000001" style="background-color: #80B1D3; color: black;"'
        ' >gout</span> &amp; <span class="extract_match ENSP00000000001" '
    ) in markup
    assert '</span><div class="extract_entities" style="display: none;">\n' in markup
    assert '<div name="reflect_v2" style="display: none;"></div>\n</p>' in markup
    assert [cell.get("class") for cell in body.xpath("//tr[2]/td")] == [
        "type",
        "name",
        "identifier",
    ]


def test_one_row_for_each_entity_sorted_by_label_and_name(server):
    markup = page(server, "gout, Crohn's disease, ABC1, Gout, aspirin and chicken OVAL7")
    assert table(markup) == [
        ("odd", "Chemical compound", "Aspirin", "CIDs00002244"),
        ("even", "Disease", "Crohn's disease", "DOID:8778"),
        ("odd", "Disease", "Gout", "DOID:0000001"),
        ("even", "Gallus gallus gene", "OVAL7", "NCBIGene:373945"),
        ("odd", "Homo sapiens gene", "ABC1", "ENSP00000000001"),
        ("even", "Organism", "Gallus gallus", "9031"),
    ]
    assert html.fromstring(markup).xpath("//td/a/@href")[2:5] == [
        "http://purl.obolibrary.org/obo/DOID_0000001",
        "https://bioregistry.io/NCBIGene:373945",
        "https://string-db.org/network/9606.ENSP00000000001",
    ]


def test_the_clipboard_has_a_row_for_each_entity_and_no_formula(server, site):
    uri = f"{site.url}/being-read"
    tree = html.fromstring(page(server, "=gout\tor\nGout", uri=uri))
    assert tree.get_element_by_id("clipboard").text == (
        f"Disease\tGout\tDOID:0000001\tGout;gout\t{uri}\t'=gout or Gout\n"
    )
    assert "/being-read" not in [call.path for call in site.calls]


def test_without_entities_a_paragraph_says_so(server):
    markup = page(server, "nothing")
    assert "<table" not in markup
    assert "<p>No terms were identified" in markup


def test_text_and_uri_are_escaped(server):
    text = "</textarea><img src=x onerror=f()> gout </body>"
    tree = html.fromstring(page(server, text, uri="</textarea><img>"))
    assert not tree.xpath("//img")
    assert tree.xpath("//p")[0].text_content().startswith(text)
