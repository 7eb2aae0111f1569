"""Several processes behind config/nginx.conf."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.deployment.proxy import TOKEN, running_proxy
from tests.jobs.setups import HeldDocuments, fetch_job, ids, start_job, streamed, wait_for_job
from tests.servers import PATIENCE, wait_until

ADMIN = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with running_proxy(tmp_path_factory.mktemp("nginx"), timeouts={"drain": 600}) as proxy:
        yield proxy


def process_of(proxy, reply):
    """The one that answered: its request ids all start alike."""

    def prefix(reply):
        return reply.headers["X-Request-Id"].split("-")[0]

    [found] = (each for each in proxy.processes if prefix(each.get("/healthz")) == prefix(reply))
    return found


def test_a_job_is_found_through_whichever_process_answers(proxy):
    job = start_job(proxy, documents=[{"id": id, "text": "TP53"} for id in ids(250)])
    assert [line["id"] for line in streamed(proxy, job)] == ids(250)
    pages = [proxy.get(f"{job}/results", params={"limit": 1000}) for _ in range(6)]
    assert {process_of(proxy, page) for page in pages} == set(proxy.processes)
    for page in pages:
        assert [document["id"] for document in page.json()["documents"]] == ids(250)


def test_the_processes_know_that_they_are_public(proxy):
    assert proxy.get("/metrics").status_code == 401
    assert proxy.get("/v1/jobs").status_code == 401
    assert proxy.get("/healthz", headers={"Host": "ner.example.org"}).status_code == 200


def test_the_proxy_takes_what_a_process_takes_and_explains_a_refusal(proxy):
    assert proxy.get("/v1/annotate", params={"text": "TP53" + " x" * 30_000}).json()["annotations"]
    assert proxy.post("/v1/annotate", json={"text": "TP53" + " " * 2**21}).json()["annotations"]
    refusal = proxy.post("/v1/annotate", data=bytes(16 * 2**20 + 1))
    assert refusal.headers["Content-Type"] == "application/problem+json"
    assert refusal.status_code == refusal.json()["status"] == 413
    assert "client_max_body_size" in refusal.json()["detail"]


def test_limits_count_the_client_and_not_the_proxy(tmp_path):
    with running_proxy(tmp_path, limits={"client_jobs": 1}) as proxy, HeldDocuments(0) as documents:
        order = json.dumps({"server": {"url": documents.url, "ids": ids(1)}})

        def submit(address, headers=None):
            return proxy.status_from(address, "/v1/jobs", order, headers)

        # Each process has its own count.
        assert [submit("127.0.0.2") for _ in range(4)] == [202, 202, 429, 429]
        assert submit("127.0.0.2", {"X-Forwarded-For": "127.0.0.9"}) == 429
        assert submit("127.0.0.3") == 202


def test_restarting_each_process_in_turn_fails_no_request(proxy):
    finished, answers, jobs = threading.Event(), [], []

    def jobs_stored():
        return len(proxy.get("/v1/jobs?limit=1000", headers=ADMIN).json()["jobs"])

    def keep_asking():
        with requests.Session() as session:
            session.trust_env = False
            while not finished.is_set():
                url = f"{proxy.url}/v1/annotate"
                reply = session.post(url, json={"text": "TP53"}, timeout=PATIENCE)
                answers.append((reply.status_code, "NCBIGene:7157" in reply.text))

    def keep_submitting():
        while not finished.is_set() and len(jobs) < 900:
            jobs.append(start_job(proxy, documents=[{"text": "TP53"}]))
            assert len(streamed(proxy, jobs[-1])) == 1

    def let_requests_flow():
        enough = len(answers) + 50
        wait_until(lambda: len(answers) >= enough, "requests to be answered")

    before = jobs_stored()
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(keep_asking) for _ in range(3)]
        clients.append(pool.submit(keep_submitting))
        try:
            for process in proxy.processes:
                let_requests_flow()
                assert process.stop() == 0
                let_requests_flow()
                process.start()
            let_requests_flow()
        finally:
            finished.set()
    for client in clients:
        client.result()
    assert set(answers) == {(200, True)}
    assert jobs_stored() - before == len(jobs) > 0


def test_a_post_that_a_stopping_process_never_read_goes_to_another(proxy):
    """A graceful stop can do this only within a few microseconds, so the process is frozen."""
    frozen = proxy.processes[0]
    frozen.signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(proxy.post, "/v1/annotate", json={"text": "TP53"}) for _ in range(4)]
        try:
            wait_until(lambda: has_unread_request(frozen), "a request to reach the frozen process")
        finally:
            frozen.restart(kill=True)
    assert [reply.result().status_code for reply in replies] == [200] * 4


def has_unread_request(server):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return any(
        local.endswith(f":{server.port:04X}") and state == "01" and int(queues[9:], 16)
        for _, local, _, state, queues, *_ in rows
    )


def test_a_stream_starts_early_and_outlasts_a_stop_of_its_process(proxy):
    with HeldDocuments(first_held=200) as documents:
        job = fetch_job(proxy, documents, ids(1600))
        stream = proxy.get(f"{job}/stream", stream=True)
        lines = stream.iter_lines(chunk_size=None)
        early = [next(lines) for _ in range(200)]
        stopping = process_of(proxy, stream)
        stopping.signal(signal.SIGTERM)
        stopping.wait_for_log("Finishing what is in flight")
        documents.release()
        assert [json.loads(line)["id"] for line in (*early, *lines)] == ids(1600)
        assert stopping.wait() == 0
        stopping.start()
        assert wait_for_job(proxy, job, state="done")["restarts"] == 0
