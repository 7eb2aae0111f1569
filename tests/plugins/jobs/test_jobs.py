import json
import re

import pytest

from tests.jobs.mocks import Answer, Efetch
from tests.jobs.setups import (
    HeldDocuments,
    fetch_job,
    ids,
    job_server,
    start_job,
    streamed,
    wait_for_job,
)
from tests.servers import wait_until


@pytest.fixture(scope="module")
def efetch():
    with Efetch() as efetch:
        efetch.add(7, "Aspirin", "In the liver.")
        yield efetch


@pytest.fixture(scope="module")
def server(tmp_path_factory, efetch):
    jobs = {"batch_documents": 10, "max_documents": 500, "ncbi": {"url": efetch.url}}
    with job_server(tmp_path_factory.mktemp("jobs"), jobs) as server:
        yield server


def test_texts_give_what_annotate_gives(server):
    given = [
        {"id": "a", "text": "𝛼 TP53\0in\u2028asthma\n"},
        {"id": "b", "title": "Cystic fibrosis (CF)", "text": "CF again"},
        {"id": "c", "text": ""},
        {"id": "d", "title": "", "text": "TP53"},
    ]
    job = start_job(server, documents=given)
    assert re.fullmatch("/v1/jobs/[0-9a-f]{32}", job)
    expected = server.post("/v1/annotate", json={"documents": given}).json()["documents"]
    assert streamed(server, job) == expected
    assert [len(document["annotations"]) for document in expected] == [2, 3, 0, 1]


def test_all_sources_in_one_job_with_failures_and_text(server, documents):
    job = fetch_job(
        server, documents, ["d1", "unknown"], pmids=[7, "x"], types=["chemical"], include_text=True
    )
    status = wait_for_job(server, job, state="done")
    assert (status["total"], status["done"], status["failed"]) == (4, 4, 2)
    assert status["failures"] == [
        {"id": "x", "reason": "not a valid id for its source"},
        {"id": "unknown", "reason": f"not found on {documents.host}"},
    ]
    first, second, third, _ = streamed(server, job)
    assert (first["text"], first["annotations"][0]["text"]) == ("Aspirin In the liver.", "Aspirin")
    assert first["sections"][1] == {"name": "abstract", "start": 8, "end": 21}
    assert second == {"id": "x", "annotations": [], "error": "not a valid id for its source"}
    assert third["annotations"] == []


def test_results_are_read_while_the_job_runs(server):
    with HeldDocuments(first_held=30) as documents:
        job = fetch_job(server, documents, ids(80))
        wait_for_job(server, job, state="running", done=30)
        first = server.get(f"{job}/results?limit=25").json()
        second = server.get(f"{job}/results", params={"cursor": first["cursor"]}).json()
        assert [d["id"] for d in first["documents"] + second["documents"]] == ids(30)
        assert second["more"]
        lines = server.get(f"{job}/stream", stream=True).iter_lines(chunk_size=None)
        assert [json.loads(next(lines))["id"] for _ in range(30)] == ids(30)
        documents.release()
        assert [json.loads(line)["id"] for line in lines] == ids(80)[30:]
    last = server.get(f"{job}/results", params={"cursor": second["cursor"], "limit": 50}).json()
    assert (len(last["documents"]), last["more"], last["state"]) == (50, False, "done")


def test_a_job_fetches_only_what_was_asked_for(server, documents):
    job = fetch_job(server, documents, ids(80), limit=13)
    assert [line["id"] for line in streamed(server, job)] == ids(13)
    assert (server.get(job).json()["state"], sorted(documents.asked)) == ("paused", sorted(ids(13)))
    assert server.post(f"{job}/more", json={"count": 4}).json()["wanted"] == 17
    assert [line["id"] for line in streamed(server, job, cursor=13)] == ids(17)[13:]
    assert len(documents.asked) == 17
    server.post(f"{job}/more", json={"count": 1000})
    assert [line["id"] for line in streamed(server, job)] == ids(80)
    assert sorted(documents.asked) == sorted(ids(80))


def test_cancelling_stops_the_work_and_keeps_the_results(server, receiver):
    with HeldDocuments(first_held=10) as documents:
        job = fetch_job(server, documents, ids(400), callback=receiver.url)
        wait_for_job(server, job, done=10)
        assert server.post(f"{job}/cancel").json()["state"] == "cancelled"
    wait_until(lambda: not server.metric('mamba_workers_busy{queue="download"}'))
    *results, last = streamed(server, job)
    assert (len(results), last) == (10, {"error": "the job was cancelled"})
    assert len(documents.asked) <= 90
    assert not receiver.calls
    assert server.post(f"{job}/more", json={"count": 1}).status_code == 409
    assert [server.delete(job).status_code, server.get(job).status_code] == [204, 404]


def test_results_after_a_gap_are_read_once_the_job_is_cancelled(server, documents):
    documents.answer = lambda call: (
        Answer(status=503, headers={"Retry-After": "60"})
        if "d0" in documents.ids_of(call)
        else documents.default_answer(call)
    )
    job = fetch_job(server, documents, ids(80), cache=False)
    wait_for_job(server, job, done=70)
    assert server.get(f"{job}/results").json()["documents"] == []
    server.post(f"{job}/cancel")
    assert [line.get("id") for line in streamed(server, job)] == [*ids(80)[10:], None]


def test_the_callback_gets_the_results_after_retries(server, documents, receiver):
    receiver.script += [Answer(status=503), Answer(status=500)]
    job = fetch_job(server, documents, ids(25), callback=f"{receiver.url}/in?token=hush")
    wait_for_job(server, job, state="done")
    assert [call.body for call in receiver.calls] == [server.get(f"{job}/stream").content] * 3
    assert job.endswith(receiver.calls[0].headers["X-Job-Id"])
    assert "hush" not in server.log + server.get("/v1/jobs").text


def test_a_receiver_may_answer_at_any_length(server, documents, receiver):
    receiver.script.append(Answer(bytes(2_000_000)))
    wait_for_job(server, fetch_job(server, documents, ids(3), callback=receiver.url), state="done")
    assert len(receiver.calls) == 1


def test_a_document_with_too_many_names_loses_no_other(server, documents):
    documents.find = lambda id: ("TP53", "INS," * (1_000_000 if id == "d1" else 1))
    job = fetch_job(server, documents, ids(16), cache=False)
    assert [len(line["annotations"]) for line in streamed(server, job)] == [2, 0, *[2] * 14]
    [failure] = wait_for_job(server, job, state="done")["failures"]
    assert (failure["id"], "over 1,000,000 names" in failure["reason"]) == ("d1", True)


def test_a_refused_callback_fails_the_job_and_loses_nothing(server, documents, receiver):
    receiver.script.append(Answer(status=404))
    job = fetch_job(server, documents, ids(3), callback=receiver.url)
    assert "HTTP status 404" in wait_for_job(server, job, state="failed")["error"]
    assert len(streamed(server, job)) == 3


def test_a_repeat_comes_from_the_cache_unless_told_not_to(server, documents):
    hits = server.metric('mamba_documents_fetched_total{origin="cache"}')
    runs = [
        streamed(server, fetch_job(server, documents, ids(20), cache=cache))
        for cache in (True, True, False)
    ]
    assert runs[0] == runs[1] == runs[2]
    assert len(documents.asked) == 40
    assert server.metric('mamba_documents_fetched_total{origin="cache"}') == hits + 20


def test_jobs_are_listed_in_pages(server):
    older, newer = (start_job(server, documents=[{"text": ""}]) for _ in range(2))
    first = server.get("/v1/jobs?limit=1").json()
    second = server.get("/v1/jobs", params={"limit": 1, "cursor": first["next"]}).json()
    assert [f"/v1/jobs/{page['jobs'][0]['id']}" for page in (first, second)] == [newer, older]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({}, "give documents"),
        ({"pmid": [1]}, "unknown field `pmid`"),
        ({"pmids": [1], "types": ["GENES"]}, "unknown type"),
        ({"pmids": [1], "limit": -1}, "limit"),
        ({"pmids": list(range(501))}, "max_documents"),
        ({"documents": [{"id": 1}]}, "text"),
        (
            {"pmids": [1], "callback": "file:///tmp/x"},
            "the callback: a URL must start with http://",
        ),
        ({"server": {"url": "http://127.0.0.1:port/", "ids": [1]}}, "malformed"),
    ],
)
def test_a_bad_request_names_its_fault(server, request_, cause):
    reply = server.post("/v1/jobs", json=request_)
    assert (reply.status_code, reply.headers["Content-Type"]) == (400, "application/problem+json")
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("query", ["cursor=x", "cursor=-1", "limit=0", "limit=1001", "limit=²"])
def test_a_bad_page_request(server, query):
    job = start_job(server, documents=[{"text": ""}])
    assert server.get(f"{job}/results?{query}").status_code == 400


@pytest.mark.parametrize("id", ["0" * 32, "..%2Fjobs.sqlite", "%00", "'"])
def test_an_unknown_id_touches_no_file(server, id):
    assert {server.get(f"/v1/jobs/{id}{tail}").status_code for tail in ("", "/stream")} == {404}
    assert server.delete(f"/v1/jobs/{id}").status_code == 404
    assert (server.state_dir / "jobs.sqlite").exists()
