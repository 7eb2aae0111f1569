import hashlib

import pytest

from mamba_jensenlab.render.markup import tagged_html, without_leftovers
from mamba_jensenlab.styles import Styles
from tests.plugins.jensenlab.service.sample import GOUT, rows

TAIL_START = '<div class="reflect_entities" style="display: none;">'
KEY = hashlib.md5(b"-26.DOID:0000001").hexdigest()
SPAN = (
    '<span class="reflect_match" style="background-color: #80B1D3 !important; color: black '
    f"""!important;" onMouseOver="startReflectPopupTimer('{KEY}','gout')" """
    f"""onMouseOut="stopReflectPopupTimer()" onclick="showReflectPopup('{KEY}','gout')">"""
    "gout</span>"
)
TAIL = f"""{TAIL_START}
  <span name="{KEY}">-26.DOID:0000001</span>
</div>
<div style="display: none;" class="reflect_entity_types">
  <span>-26</span>
</div>
<div style="display: none;" id="reflect_div_doi">None</div>
<div name="reflect_v2" style="display: none;"></div>
<div class="reflect_user_settings" style="display: none;">
  <span name="proteins">1</span>
  <span name="chemicals">1</span>
  <span name="wikipedia">1</span>
</div>
</body>
</html>"""


def html(server, document, action="/GetHTML", **parameters):
    reply = server.post(action, data={"document": document, "entity_types": "-26", **parameters})
    assert reply.status_code == 200, reply.text
    return reply.text


def test_the_reply_is_the_input_with_spans_and_a_tail(server):
    page = "<html><body><b>gout</b> &amp; 😀 gout</BODY></html>"
    assert html(server, page) == f"<html><body><b>{SPAN}</b> &amp; 😀 {SPAN}{TAIL}"


def test_tagging_twice_changes_nothing(server):
    page = "<html><head></head><body><span>gout</span> Crohn's disease\n</body>\n</html>\n"
    once = html(server, page, uri="example.org/a")
    assert html(server, once, uri="example.org/a") == once


def test_an_earlier_run_is_undone(server):
    tagged = html(server, "gout")
    assert html(server, tagged, entity_types="-1").startswith(f"gout{TAIL_START}\n</div>")
    assert rows(server, tagged) == GOUT


def test_an_apostrophe_does_not_break_the_hooks(server):
    onclick = html(server, "Crohn's disease").split("onclick=")[1].split(">")[0]
    assert onclick.split("'")[3:] == ["Crohn\\u0027s disease", ')"']


def test_a_script_keeps_its_strings():
    page = '<script>document.write("</body>")</script><!-- </html> -->'
    assert without_leftovers(page + "</body>") == page


@pytest.mark.parametrize("piece", ["<div ", '<span class="reflect_match" ', "<head ", "<!--", "<"])
def test_unclosed_markup_is_left_as_it_is(piece):
    page = piece * 100_000
    assert "".join(tagged_html(page, [], None, Styles())).startswith(f"{page}<div class=")


def test_a_base_is_added_only_to_a_head_without_one(server):
    uri = "https://example.org:81/a/b?c"
    assert html(server, "<head></head>", uri=uri).startswith(
        '<head><base href="https://example.org:81/" /></head>'
    )
    for page in ('<head><base href="/x"></head>', "<header>a</header>"):
        assert html(server, page, uri=uri).startswith(page + TAIL_START)


def test_the_document_id_is_escaped(server):
    page = html(server, "<head></head>", uri='a"><i>')
    assert "<i>" not in page
    assert 'id="reflect_div_doi">http://a"&gt;&lt;i&gt;</div>' in page


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"doi": "doi:10.1/x", "uri": "a.org"}, "10.1/x"),
        ({"document_identifier": "10.1/y"}, "10.1/y"),
        ({"url": "a.org", "pmid": "12"}, "http://a.org"),
        ({"pmid": "12", "hash": "h"}, "12"),
        ({"uri": "", "hash": "h"}, "h"),
    ],
)
def test_the_document_id(server, parameters, expected):
    assert f'id="reflect_div_doi">{expected}</div>' in html(server, "", **parameters)


def test_a_page_is_stored_under_its_hash(server):
    page = html(server, "gout", hash="mine")
    reply = server.get("/GetHTML?hash=mine")
    assert (reply.text, reply.headers["Content-Security-Policy"]) == (page, "sandbox")
    assert rows(server, hash="mine") == GOUT


def test_get_uri_gives_an_address_and_no_path_of_the_server(server):
    page = html(server, "gout")
    path = f"/REST/GetHTML?hash={hashlib.md5(page.encode()).hexdigest()}"
    assert html(server, "gout", "/REST/GetURI") == server.url + path
    assert server.get(path).text == page


def test_a_hash_never_reaches_a_path(server):
    (server.folder / "secret.html").write_text("secret")
    for hash in ("../secret", str(server.folder / "secret"), "' OR 1=1 --"):
        assert server.get("/GetHTML", params={"hash": hash}).status_code == 404
        page = html(server, "gout", hash=hash)
        assert server.get("/GetHTML", params={"hash": hash}).text == page
    assert [path.read_text() for path in server.folder.rglob("*.html")] == ["secret"]
