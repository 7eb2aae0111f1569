import lxml.html
import pytest

from mamba.document import ENTITIES, Document, entity
from tests.formats.samples import MENTIONS, awkward, parse, sections, written


@pytest.mark.parametrize(
    ("markup", "blocks"),
    [
        ("<p>TP<b>53</b>\n and&nbsp;&alpha;<br>x<p>next", ["TP53 and\xa0α x", "next"]),
        ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul>", ["a", "b", "c", "d"]),
        ("<title>no</title><style>no</style><script>'<p>no'</script>a<!-- no -->b", ["ab"]),
        ("<p hidden>no<p>a<span style='color:red; DISPLAY : none'><i>no</i></span>b", ["ab"]),
        ("<template><p>no</p></template><noscript>no</noscript><a title=no>a</a>", ["a"]),
        ("<html><body>a</body></html><p>b", ["a", "b"]),
        ("<?xml version='1.0' encoding='utf-8'?><html><body>é\0!</body></html>", ["é!"]),
        pytest.param("<font>" * 5000 + "deep", ["deep"], id="deep"),
        ("<meta charset=iso-8859-1>é’".encode("cp1252"), ["é’"]),
        ("<meta charset=iso-8859-1>é’".encode("utf-8-sig"), ["é’"]),
        ("<!-- no -->", []),
        (" ", []),
        ("", []),
    ],
)
def test_only_what_a_page_shows_is_read(markup, blocks):
    [document] = parse(markup, "html")
    assert [text for _, text in sections(document)] == blocks


def test_the_title_is_metadata():
    assert parse("<title>A  b</title><p>c", "html")[0].metadata == {"title": "A b"}


def test_text_ids_and_names_stay_text():
    hostile = '"><script>alert(1)</script>'
    document = Document(hostile, hostile)
    document.add_layer(ENTITIES, [entity(0, 5, hostile, [hostile], hostile)])
    page = lxml.html.fromstring(written([awkward(), document], "html"))
    assert {element.tag for element in page.body.iter()} == {"body", "article", "h2", "p", "mark"}
    assert [mark.text for mark in page.iter("mark")] == [*MENTIONS, hostile[:5]]
    assert page.xpath("//mark/@title")[0] == "GENE: TP53 NCBIGene:7157 NCBIGene:22059"
    assert page.xpath("string((//p)[last()])") == hostile


def test_crossing_mentions_repeat_no_text():
    document = Document("1", "abcdef")
    document.add_layer(ENTITIES, [entity(0, 3, "X"), entity(2, 5, "Y")])
    page = lxml.html.fromstring(written([document], "html"))
    marks = [(mark.text, mark.get("data-label")) for mark in page.iter("mark")]
    assert marks == [("ab", None), ("c", "X"), ("de", "Y")]
    assert page.xpath("string(//p)") == "abcdef"
