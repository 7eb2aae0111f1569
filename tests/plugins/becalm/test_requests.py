import json
import subprocess
import sys

import pytest

from tests.jobs.mocks import Answer, Efetch
from tests.jobs.setups import ENTITIES, ids, job_server, write_dictionary
from tests.servers import wait_until
from tests.shared_data import shared


@pytest.mark.parametrize("method", ["getState", "getStatus"])
@pytest.mark.parametrize("empty", [None, [], {}])
def test_state(server, method, empty):
    body = json.dumps({"method": method, "parameters": empty, "custom_parameters": empty})
    reply = server.post("/rest/becalm/", data=body, headers={"Content-Type": "text/html"})
    assert reply.headers["Content-Type"] == "application/json"
    about = {"version": "1.0", "version_changes": "First release."}
    data = {"state": "Running", **about, "max_analyzable_documents": 500}
    assert reply.json() == {"status": 200, "success": True, "key": "", "data": data}


def test_the_acknowledgement_does_not_wait_for_the_documents(meta):
    meta.documents.gate.clear()
    reply = meta.server.post("/BeCalm", json=meta.request(["d1"], {"apikey": '"<key>'}))
    assert reply.json() == {"status": 200, "success": True, "key": '"<key>'}
    meta.server.delete(reply.headers["Location"])


@pytest.mark.parametrize(
    ("custom", "parameters", "code", "cause"),
    [
        ({}, {"documents": []}, "12", "no documents"),
        ({}, {"communication_id": None}, "12", "communication_id"),
        ({"apiurl": None}, {}, "12", "apiurl"),
        ({"apiurl": "$(reboot)"}, {}, "1", "http://"),
        ({"format": "pdf"}, {}, "1", "JSON, TSV, BIOC"),
        ({}, {"documents": [{"source": "PUBMED"}]}, "1", "document_id"),
        ({}, {"documents": [{"document_id": n} for n in range(501)]}, "1", "max_documents"),
        ({}, {"types": "GENE"}, "1", "types"),
    ],
)
def test_a_bad_job_is_refused_before_it_is_acknowledged(meta, custom, parameters, code, cause):
    reply = meta.server.post("/BeCalm", json=meta.request(["d1"], custom, **parameters))
    failure = reply.json()
    assert (reply.status_code, failure["status"], failure["success"]) == (400, 400, False)
    assert (failure["errorCode"], cause in failure["message"]) == (code, True)


@pytest.mark.parametrize(
    ("method", "body", "status", "name"),
    [
        ("POST", b"{", 400, "FORMAT_ERROR"),
        ("POST", b"\xff", 400, "FORMAT_ERROR"),
        ("POST", b'{"method": "dance"}', 400, "FORMAT_ERROR"),
        ("POST", b"{}", 400, "NEED_PARAMETERS"),
        ("GET", None, 405, "INCORRECT_TRANSFER_REQUEST_METHOD"),
    ],
)
def test_other_faults_have_the_metaservers_shape(server, method, body, status, name):
    reply = server.request(method, "/BeCalm", data=body)
    assert (reply.status_code, reply.json()["errorName"]) == (status, name)


def test_ids_and_keys_stay_text(meta):
    odd = "$(touch x); a&b=c #é/+"
    custom = {"apikey": odd, "apiurl": f"{meta.receiver.url}/api/"}
    meta.run(meta.request([odd], custom, communication_id=odd))
    [call] = meta.receiver.calls
    assert call.path == "/api/saveAnnotations/JSON"
    assert call.query == {"apikey": odd, "communicationId": odd}
    assert {each["document_id"] for each in json.loads(call.body)} == {odd}


@pytest.mark.parametrize("expired", ["2001-05-04T10:00:00+01:00", "2031-05-04 10:00", "soon", 7])
def test_any_deadline_is_taken(meta, expired):
    assert len(json.loads(meta.annotate("TP53", "", expired=expired).body)) == 1


def test_mixed_sources_and_bad_documents_lose_nothing_else(meta):
    servers = {"Patent Server": {"key": "patents", "url": f"{meta.documents.url}/json"}}
    entries = [
        {"document_id": 1, "source": "PATENT SERVER"},
        {"document_id": "2", "source": "inline", "title": "", "abstractText": "asthma"},
        {"document_id": "3", "source": "ELSEWHERE"},
        {"document_id": "unknown", "source": "patent server"},
        {"document_id": "1", "source": "Patent server"},
        {"document_id": "1", "source": "inline", "title": "Another text on asthma"},
    ]
    status = meta.run(meta.request([], {"servers": servers}, documents=entries))
    assert [failure["id"] for failure in status["failures"]] == ["3", "1", "unknown"]
    assert "'ELSEWHERE' is unknown" in meta.server.log
    found = [(a["document_id"], a["section"]) for a in json.loads(meta.receiver.calls[0].body)]
    assert found == [("2", "A"), ("1", "T"), ("1", "A")]
    assert list(json.loads(meta.documents.calls[0].body)) == ["patents"]


def test_a_job_names_only_so_many_document_servers(meta):
    servers = {name: {"url": meta.documents.url} for name in ids(33)}
    entries = [{"document_id": name, "source": name} for name in servers]
    request = meta.request([], {"servers": servers}, documents=entries)
    assert "at most 32" in meta.server.post("/BeCalm", json=request).json()["message"]


def test_a_dead_document_server_still_gives_a_callback(meta):
    meta.documents.answer = lambda call: Answer(status=503)
    assert meta.run(meta.request(ids(3)))["failed"] == 3
    assert meta.receiver.calls[0].body == b"[]"


def test_even_a_small_job_downloads_eight_at_a_time(meta):
    meta.documents.gate.clear()
    meta.server.post("/BeCalm", json=meta.request(ids(16)))
    wait_until(lambda: len(meta.documents.calls) == 8)
    meta.documents.gate.set()
    assert len(json.loads(wait_until(lambda: meta.receiver.calls)[0].body)) == 32


def test_configured_keys_and_defaults(meta, tmp_path):
    servers = {"abstract server": {"key": "abstracts", "url": meta.documents.url}}
    ours = {"apikey": "ours", "apiurl": f"{meta.receiver.url}/ours", "servers": servers}
    state = {"method": "getState", "becalm_key": "secret-1"}
    with job_server(tmp_path, becalm=ours) as meta.server:
        assert meta.server.post("/BeCalm", json=state).json()["key"] == ""
        meta.server.config["plugins"]["becalm"]["secret"] = "secret-1"
        meta.server.restart()
        assert meta.server.post("/BeCalm", json=state).json()["key"] == "ours"
        for wrong in ("secret-é", None):
            refused = meta.server.post("/BeCalm", json=meta.request(["1"]) | {"becalm_key": wrong})
            assert (refused.status_code, "ours" in refused.text) == (401, False)
        meta.run(meta.request(["1"]) | {"custom_parameters": []})
        meta.run(meta.request(["1"], {"apikey": None}))
    assert [(call.path, call.query["apikey"]) for call in meta.receiver.calls] == [
        ("/ours/saveAnnotations/JSON", "ours"),
        ("/api/saveAnnotations/JSON", ""),
    ]


def test_pubmed_and_pmc(meta, tmp_path):
    with Efetch() as efetch, job_server(tmp_path, {"ncbi": {"url": efetch.url}}) as meta.server:
        efetch.add(5, "TP53", "In asthma.")
        efetch.pmc["6"] = (
            '<article><front><article-meta><article-id pub-id-type="pmc">6</article-id>'
            "<title-group><article-title>A <italic>mouse</italic></article-title></title-group>"
            "</article-meta></front><body><p>The liver</p></body></article>"
        )
        entries = [{"document_id": 5, "source": "PubMed"}, {"document_id": "6", "source": "PMC"}]
        meta.run(meta.request([], documents=entries))
    found = json.loads(meta.receiver.calls[0].body)
    assert [(a["document_id"], a["section"], a["init"]) for a in found] == [
        *[("5", "T", 0), ("5", "A", 3)],
        *[("6", "T", 2), ("6", "A", 4)],
    ]


def test_the_independent_driver_finds_no_fault(tmp_path):
    driver, server = shared("tools/becalm_drive.py"), job_server(tmp_path)
    everywhere = [("X:1", "DISEASE", "of the", [], 0, ["in the", "and the", "to the", "with the"])]
    write_dictionary(server.dictionary, ENTITIES + everywhere)
    with server:
        command = [sys.executable, driver, f"{server.url}/BeCalm", "--sizes", "300", "--repeat"]
        report = subprocess.run(command, capture_output=True, text=True, check=False)
    rows = [line.split("\t") for line in report.stdout.splitlines()[1:]]
    assert [(row[1], row[4]) for row in rows] == [("300", "none"), ("0", "none")], report.stderr
