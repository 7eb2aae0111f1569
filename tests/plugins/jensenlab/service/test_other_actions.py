import json

from lxml import etree

from tests.plugins.jensenlab.service.sample import ABC1, ADMIN, GOUT

CONTEXT = [
    "http://nlplab.org/ns/restoa-context-20150307.json",
    "http://nlplab.org/ns/bio-20151118.jsonld",
]


def annotations(server, document, **parameters):
    return server.post("/OpenAnnotation", data={"document": document, **parameters})


def test_open_annotation_is_compact_and_counts_characters(server):
    reply = annotations(server, "😀 é gout")
    assert reply.headers["Content-Type"] == "application/ld+json; charset=utf-8"
    assert reply.text == (
        f'{{"@context":{json.dumps(CONTEXT, separators=(",", ":"))},"@graph":[{{"@id":'
        '"_:annotations/0","body":{"@id":"DOID:0000001"},"target":"_:#char=4,8"}],'
        '"@id":"_:annotations"}'
    )


def test_open_annotation_ids(server):
    graph = annotations(server, "mouse ABC1, aspirin", uri="a.org").json()["@graph"]
    assert graph[0]["body"] == {"@id": "taxonomy:10090"}
    assert graph[0]["target"] == "http://a.org#char=0,5"
    assert sorted(body["@id"] for body in graph[1]["body"]) == [
        "stringdb:10090.ENSMUSP00000000002",
        "stringdb:9606.ENSP00000000001",
    ]
    assert graph[2]["body"] == {"@id": "stitchdb:CIDs00002244"}


def test_one_annotation_by_its_index(server):
    assert annotations(server, "aspirin gout", annotation_index=1).json() == {
        "@context": CONTEXT,
        "@id": "_:annotations/1",
        "body": {"@id": "DOID:0000001"},
        "target": "_:#char=8,12",
    }
    for index in (2, -1):
        reply = annotations(server, "aspirin gout", annotation_index=index)
        assert reply.json() == {"@context": CONTEXT, "@id": "_:annotations"}


def test_resolve_name_ends_each_row_and_skips_unknown_names(server):
    reply = server.post("/ResolveName", data={"names": "GOUT\r\nunknown\ngout\n", "format": "XML"})
    assert reply.text == f"GOUT\t-26\tDOID:0000001\n{GOUT}\n"
    assert f"{ABC1}\n" in server.get("/ResolveName?name=ABC1&names=gout").text
    assert server.get("/ResolveName").status_code == 400


def test_resolve_name_escapes_its_xml(server):
    reply = server.post("/ResolveName", data={"names": "gout\n<a>&\0", "format": "xml"})
    assert reply.headers["Content-Type"] == "text/xml; charset=utf-8"
    root = etree.fromstring(reply.content)
    assert root.tag == "{Reflect}ResolveNameResponse"
    assert [list(item.itertext()) for item in root[0]] == [
        ["gout", "-26", "DOID:0000001"],
        ["<a>& "],
    ]


def test_get_popup_redirects_with_the_human_protein_first(server):
    reply = server.get("/GetPopup?name=ABC1", allow_redirects=False)
    assert reply.status_code == 303
    assert reply.headers["Location"] == (
        "http://reflect.ws/popup/fcgi-bin/createPopup.fcgi"
        "?9606.ENSP00000000001+10090.ENSMUSP00000000002"
    )


def test_get_popup_has_a_notice_for_an_unknown_name(server):
    reply = server.get("/GetPopup?name=<i>", allow_redirects=False)
    assert reply.status_code == 200
    assert "the name &lt;i&gt;" in reply.text


def test_get_head_without_a_snippet(server):
    assert server.get("/GetHead").status_code == 404


def test_get_status_lists_the_queues_but_not_for_other_sites(server):
    reply = server.get("/GetStatus")
    assert "<td>download</td><td>0</td>" in reply.text
    assert "Access-Control-Allow-Origin" not in reply.headers


def test_no_password_is_taken_from_a_url(server):
    token = ADMIN["Authorization"].split()[1]
    assert server.get("/GetStatus", params={"passwd": token}).status_code == 401
    assert server.get("/GetStatus?passwd=x", headers=ADMIN).status_code == 200
