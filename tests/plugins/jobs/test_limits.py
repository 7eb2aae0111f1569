import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.jobs.mocks import Documents
from tests.jobs.setups import (
    fetch_job,
    get_annotations,
    ids,
    job_server,
    numbered,
    start_job,
    streamed,
    wait_for_job,
)
from tests.servers import wait_until

TEXT = {"documents": [{"text": "TP53"}]}


def state(server):
    return server.post("/BeCalm", json={"method": "getState"}).json()["data"]["state"]


def test_a_job_counts_until_it_is_delivered(tmp_path, documents, receiver):
    limits = {"jobs": 2, "client_jobs": 1}
    with job_server(tmp_path, limits=limits, trusted_proxies=["127.0.0.1"]) as server:

        def submit(client):
            request = get_annotations(receiver, documents, ["d1"])
            return server.post("/BeCalm", json=request, headers={"X-Forwarded-For": client})

        receiver.gate.clear()
        jobs = [submit("192.0.2.1").headers["Location"]]
        wait_until(lambda: receiver.calls)
        refused = submit("192.0.2.1")
        assert (refused.status_code, refused.json()["success"]) == (429, False)
        assert ("Retry-After" in refused.headers, state(server)) == (True, "Running")
        jobs.append(submit("192.0.2.2").headers["Location"])
        assert (submit("192.0.2.3").status_code, state(server)) == (503, "Overloaded")
        receiver.gate.set()
        for job in jobs:
            wait_for_job(server, job, state="done")
        assert (state(server), submit("192.0.2.1").status_code) == ("Running", 200)


def test_get_state_waits_behind_nothing(tmp_path):
    with (
        job_server(tmp_path, queues={"parse": {"workers": 1}}) as server,
        ThreadPoolExecutor() as pool,
    ):
        with closing(sqlite3.connect(server.state_dir / "jobs.sqlite")) as db:
            db.execute("BEGIN IMMEDIATE")
            submitted = pool.submit(server.post, "/v1/jobs", json=TEXT)
            wait_until(lambda: server.metric("mamba_open_jobs"), "the only worker to be stuck")
            assert (state(server), submitted.done()) == ("Running", False)
        assert submitted.result().status_code == 202


def test_a_small_job_goes_ahead_of_a_large_one(tmp_path, documents):
    documents.gate.clear()
    with job_server(tmp_path, queues={"download": {"workers": 1}}) as server:
        fetch_job(server, documents, ids(2000))
        wait_until(lambda: documents.calls)
        small = fetch_job(server, documents, ["small"])
        wait_until(
            lambda: server.metric('mamba_queue_depth{priority="interactive",queue="download"}')
        )
        documents.gate.set()
        wait_for_job(server, small, state="done")
    assert documents.ids_of(documents.calls[1]) == ["small"]


def test_a_job_of_few_but_long_texts_is_bulk_work(tmp_path, documents):
    documents.gate.clear()
    with job_server(tmp_path, queues={"download": {"workers": 1}}) as server:
        fetch_job(server, documents, ["first"])
        wait_until(lambda: documents.calls)
        fetch_job(server, documents, ["second"], documents=[{"text": "x" * 300_000}])
        wait_until(lambda: server.metric('mamba_queue_depth{priority="bulk",queue="download"}'))


def test_a_stalled_document_server_holds_up_only_its_own_jobs(tmp_path, documents):
    with job_server(tmp_path) as server, Documents(numbered) as stalled:
        stalled.gate.clear()
        for _ in range(4):
            fetch_job(server, stalled, ids(2000))
        wait_until(lambda: len(stalled.calls) >= 8)
        assert len(streamed(server, fetch_job(server, documents, ids(300)))) == 300
        assert len(stalled.calls) == 8


def test_a_stalled_download_ends_at_its_deadline_with_the_reason(tmp_path, documents):
    documents.gate.clear()
    with job_server(tmp_path, {"outbound": {"timeout": 0.05}}) as server:
        [line] = streamed(server, fetch_job(server, documents, ["d1"]))
    assert "plugins.jobs.outbound.timeout" in line["error"]


def test_a_retry_waits_on_a_timer_not_in_a_worker(tmp_path, documents):
    jobs, queues = {"downloads": {"retry_seconds": 3600}}, {"download": {"workers": 1}}
    with job_server(tmp_path, jobs, queues=queues) as server, socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistened.getsockname()[1]}"
        waiting = start_job(server, server={"url": url, "ids": [1]})
        assert len(streamed(server, fetch_job(server, documents, ids(3)))) == 3
        assert server.get(waiting).json()["state"] == "running"


def test_a_full_queue_only_delays_a_job(tmp_path, documents):
    queues = {"download": {"workers": 1, "size": 2}, "tag": {"size": 1}}
    with job_server(tmp_path, queues=queues) as server:
        assert len(streamed(server, fetch_job(server, documents, ids(8)))) == 8


def test_the_disk_quota_ends_a_job_and_deleting_makes_room(tmp_path, documents):
    jobs = {"batch_documents": 10, "jobs": {"max_bytes_per_client": 30_000}}
    with job_server(tmp_path, jobs) as server:
        job = fetch_job(server, documents, ids(400))
        status = wait_for_job(server, job, state="failed")
        assert "plugins.jobs.jobs.max_bytes_per_client" in status["error"]
        assert streamed(server, job)[-1] == {"error": status["error"]}
        large = {"documents": [{"text": "x" * 10_000}]}
        assert server.post("/v1/jobs", json=large).status_code == 429
        server.delete(job)
        assert server.post("/v1/jobs", json=large).status_code == 202


def test_loopback_is_out_of_reach_by_default(tmp_path, documents, receiver):
    with job_server(tmp_path, allow_hosts=[]) as server:
        replies = [
            server.post("/v1/jobs", json={"server": {"url": documents.url, "ids": [1]}}),
            server.post("/v1/jobs", json={**TEXT, "callback": receiver.url}),
            server.post("/BeCalm", json=get_annotations(receiver, documents, ["d1"])),
        ]
    assert all(reply.status_code == 400 and "--allow-host" in reply.text for reply in replies)
    assert not documents.calls + receiver.calls


def test_a_public_server_wants_a_token_for_listing_and_for_unlisted_hosts(tmp_path, receiver):
    token = {"Authorization": "Bearer token"}
    with job_server(tmp_path, trusted_proxies=["127.0.0.1"], admin_token="token") as server:
        assert server.get("/v1/jobs").status_code == 401
        assert server.get("/v1/jobs", headers=token).json() == {"jobs": [], "next": None}
        unlisted = {**TEXT, "callback": f"http://localhost:{receiver.server_port}/"}
        assert "token" in server.post("/v1/jobs", json=unlisted).json()["detail"]
        job = server.post("/v1/jobs", json=unlisted, headers=token).headers["Location"]
        wait_for_job(server, job, state="done")
    assert len(receiver.calls) == 1
