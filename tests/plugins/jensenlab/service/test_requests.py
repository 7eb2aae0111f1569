"""Routing, forms, charsets, CORS, gzip and errors: what all the actions share."""

import gzip

import pytest

from tests.plugins.jensenlab.service.sample import ABC1, GOUT

QUERY = "format=tsv&entity_types=-26"
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET,POST,OPTIONS",
    "Access-Control-Allow-Headers": "Accept,Cache-Control,Content-Type,Depth,If-Modified-Since,"
    "NCBI-PHID,Origin,User-Agent,X-File-Name,X-File-Size,X-Prototype-Version,X-Requested-With",
}


@pytest.mark.parametrize(
    "path", ["/getentities", "/REST/GetEntities", "/GETENTITIES/x", "/GetHTML/Get%20Entities/"]
)
def test_an_action_is_found_in_any_case_and_under_any_prefix(server, path):
    assert server.get(f"{path}?{QUERY}&document=gout&autodetect=x").text == GOUT


def test_a_whole_article_fits_in_the_url(server):
    assert server.get(f"/GetEntities?{QUERY}&text={'word+' * 12_000}gout").text == GOUT


@pytest.mark.parametrize("content_type", [None, "application/json", "text/html"])
def test_the_body_is_a_form_whatever_its_type_and_beats_the_query(server, content_type):
    reply = server.post(
        f"/GetEntities?{QUERY}&document=gout",
        data="entity_types=-1&entity_types=9606&document=100% a=b ABC1&content_type=text/html",
        headers={"Content-Type": content_type},
    )
    assert reply.text == ABC1


@pytest.mark.parametrize("document", [(None, "gout 100%+"), ("a.html", b"\xef\xbb\xbfgout \xff")])
def test_multipart_input_ignores_the_query(server, document):
    reply = server.post(
        "/GetEntities?auto_detect=bad",
        data={"format": "tsv", "entity_types": "-26"},
        files={"document": document},
    )
    assert reply.text == GOUT


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"document=gout", "closing boundary"),
        (b'--b\r\nContent-Disposition: form-data; name="document"\r\n\r\ngout', "closing boundary"),
        (b"--b\r\nX: y\r\n\r\ngout\r\n--b--\r\n", "not multipart"),
        (b'--b\r\nContent-Disposition: form-data; name="text"\r\n\r\n%PDF-1\r\n--b--', "PDF"),
        (b'--b\r\nContent-Disposition: form-data; name="text"\r\n\r\n\xff\xfe\r\n--b--', "UTF-16"),
    ],
)
def test_bad_multipart_input(server, body, cause):
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    reply = server.post("/GetEntities", data=body, headers=headers)
    assert reply.status_code == 400
    assert cause in reply.text


def test_the_reply_is_in_the_charset_of_the_request(server):
    reply = server.post(
        "/GetEntities",
        data=f"{QUERY}&document=M%E9ni%E8re+disease",
        headers={"Content-Type": "application/x-www-form-urlencoded; charset=ISO-8859-1"},
    )
    assert reply.headers["Content-Type"] == "text/plain; charset=iso-8859-1"
    assert reply.content == b"M\xe9ni\xe8re disease\t-26\tMESH:D008549"


def test_bad_bytes_are_replaced(server):
    assert server.get("/GetHTML?document=a%FF%00b").text.startswith("a\ufffd\0b<div")


@pytest.mark.parametrize("words", [1, 5000])
def test_text_is_gzipped_for_a_client_that_accepts_it(server, words):
    def body(accepted):
        form, headers = {"document": "word " * words}, {"Accept-Encoding": accepted}
        reply = server.post("/GetHTML", data=form, headers=headers, stream=True)
        return reply.headers.get("Content-Encoding"), reply.raw.read()

    encoding, packed = body("br, GZIP;q=0.5")
    assert encoding == "gzip"
    assert body("identity") == body("gzip;q=0.0") == (None, gzip.decompress(packed))


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/GetEntities?document=", 200),
        ("OPTIONS", "/GetHTML", 200),
        ("GET", "/OpenAnnotation", 400),
        ("GET", "/GetHTML?hash=unknown", 403),
        ("PUT", "/Extract", 405),
    ],
)
def test_a_tagging_reply_allows_every_origin_and_sets_no_cookie(server, method, path, status):
    reply = server.request(method, path, headers={"Sec-Fetch-Site": "cross-site"})
    assert reply.status_code == status
    assert {name: reply.headers[name] for name in CORS} == CORS
    assert "Set-Cookie" not in reply.headers
    assert bool(reply.content) == (method != "OPTIONS")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("Document=gout", "parameter document"),
        ("document=a&entity_types=9606,-1", "not commas"),
        ("document=a&entity_types=<script>", "&lt;script&gt;"),
        ("document=a&entity_types=" + "9" * 5000, "whole number"),
        ("document=a&auto_detect=true", "auto_detect"),
        ("document=a&ignore_blacklist=no", "ignore_blacklist"),
        ("document=a&format=<b>", "&lt;b&gt;"),
        ("document=a&hash=" + "a" * 300, "256"),
        ("document=a" + "&" * 2000, "1,000 fields"),
        ("pmid=12;ls", "PubMed id"),
        ("uri=file:///etc/passwd", "http://"),
        ("uri=http://[", "malformed"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_a_400_page_with_the_cause_escaped(server, query, cause):
    reply = server.get(f"/GetEntities?{query}")
    assert (reply.status_code, reply.headers["Content-Type"]) == (400, "text/html; charset=utf-8")
    assert cause in reply.text
