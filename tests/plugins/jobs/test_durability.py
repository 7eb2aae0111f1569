import json
import resource
import signal

import pytest

from tests.jobs.mocks import Answer
from tests.jobs.setups import (
    ENTITIES,
    HeldDocuments,
    fetch_job,
    get_annotations,
    ids,
    job_server,
    streamed,
    wait_for_job,
    write_dictionary,
)
from tests.servers import wait_until

# Without the cache, a second download shows work that was done twice.
UNCACHED = {"batch_documents": 10, "cache": {"enabled": False}}


@pytest.fixture
def server(tmp_path):
    with job_server(tmp_path, UNCACHED) as server:
        yield server


def test_a_killed_becalm_job_resumes_and_equals_an_undisturbed_one(server, receiver):
    with HeldDocuments(first_held=40) as documents:
        request = get_annotations(receiver, documents, ids(80))
        job = server.post("/BeCalm", json=request).headers["Location"]
        wait_for_job(server, job, done=40)
        server.kill()
        documents.release()
        wait_for_job(server.start(), job, state="done")
        assert documents.asked.count("d0") == 1
        wait_for_job(server, server.post("/BeCalm", json=request).headers["Location"], state="done")
    disturbed, undisturbed = (call.body for call in receiver.calls)
    assert disturbed == undisturbed
    assert len(json.loads(disturbed)) == 160


def test_a_kill_during_delivery_delivers_again_without_downloading(server, documents, receiver):
    receiver.gate.clear()
    job = fetch_job(server, documents, ids(20), callback=receiver.url)
    wait_until(lambda: receiver.calls)
    server.kill()
    receiver.gate.set()
    wait_for_job(server.start(), job, state="done")
    assert receiver.calls[0].body == receiver.calls[1].body
    assert len(documents.asked) == 20


def test_sigterm_finishes_the_batches_in_flight_and_keeps_the_rest(server, documents):
    documents.gate.clear()
    job = fetch_job(server, documents, ids(400))
    wait_until(lambda: len(documents.calls) == 8)
    server.signal(signal.SIGTERM)
    server.wait_for_log("in flight")
    documents.gate.set()
    assert server.wait() == 0
    assert len(documents.asked) == 80
    assert [line["id"] for line in streamed(server.start(), job)] == ids(400)
    assert len(documents.asked) == 400


def test_a_download_that_outlasts_the_deadline_is_not_a_failure(tmp_path, documents):
    documents.gate.clear()
    jobs = {"downloads": {"attempts": 1}}
    with job_server(tmp_path, jobs, timeouts={"drain": 0.2}) as server:
        job = fetch_job(server, documents, ids(3))
        wait_until(lambda: documents.calls)
        server.stop()
        documents.gate.set()
        assert wait_for_job(server.start(), job, state="done")["failed"] == 0


def test_a_job_never_mixes_two_dictionaries(server):
    with HeldDocuments(first_held=40) as documents:
        job = fetch_job(server, documents, ids(80))
        before = wait_for_job(server, job, done=40)
        cursor = server.get(f"{job}/results").json()["cursor"]
        server.kill()
        documents.release()
        write_dictionary(server.dictionary, ENTITIES[1:])
        after = wait_for_job(server.start(), job, state="done")
    assert (after["restarts"], after["fingerprint"] != before["fingerprint"]) == (1, True)
    assert {len(line["annotations"]) for line in streamed(server, job)} == {1}
    assert server.get(f"{job}/results", params={"cursor": cursor}).status_code == 409


def test_a_running_job_keeps_its_dictionary_through_a_reload(server):
    with HeldDocuments(first_held=40) as documents:
        job = fetch_job(server, documents, ids(80))
        wait_for_job(server, job, done=40)
        write_dictionary(server.dictionary, ENTITIES[1:])
        server.signal(signal.SIGHUP)
        wait_until(lambda: not server.get("/v1/annotate?text=TP53").json()["annotations"])
        documents.release()
        assert [len(line["annotations"]) for line in streamed(server, job)] == [2] * 80


def test_a_paused_job_outlives_an_edit_but_not_a_new_index(tmp_path, documents):
    def names_after_more():
        server.post(f"{job}/more", json={"count": 1})
        return [len(line["annotations"]) for line in streamed(server, job)]

    token = {"Authorization": "Bearer token"}
    with job_server(tmp_path, admin_token="token") as server:
        job = fetch_job(server, documents, ids(9), limit=1)
        wait_for_job(server, job, state="paused")
        server.post("/v1/dictionary/edits", json={"action": "block", "name": "TP53"}, headers=token)
        assert (names_after_more(), server.get(job).json()["restarts"]) == ([2, 2], 0)
        write_dictionary(server.dictionary, ENTITIES[:-1])
        server.post("/v1/dictionary/reload", headers=token)
        assert (names_after_more(), server.get(job).json()["restarts"]) == ([1, 1, 1], 1)
        server.restart(kill=True)
        assert (names_after_more(), server.get(job).json()["restarts"]) == ([1, 1, 1, 1], 1)


def test_a_job_whose_type_has_left_the_dictionary_fails_with_the_cause(server, documents):
    job = fetch_job(server, documents, ids(9), limit=1, types=["CELL_LINE"])
    wait_for_job(server, job, state="paused")
    write_dictionary(server.dictionary, ENTITIES[:-1])
    server.restart().post(f"{job}/more", json={"count": 1})
    assert "unknown type 'CELL_LINE'" in wait_for_job(server, job, state="failed")["error"]


def test_two_servers_share_jobs_but_never_the_work(server, tmp_path, receiver):
    shared = {"state_dir": server.state_dir}
    with (
        job_server(tmp_path / "other", UNCACHED, options=shared) as other,
        HeldDocuments(first_held=40) as documents,
    ):
        job = fetch_job(server, documents, ids(160), limit=20, callback=receiver.url)
        assert len(streamed(other, job)) == 20
        other.post(f"{job}/more", json={"count": 60})
        wait_for_job(server, job, done=40)
        wait_until(lambda: len(documents.asked) == 80)
        owner, heir = (other, server) if other.metric("mamba_open_jobs") else (server, other)

        doomed = fetch_job(heir, documents, ["d999"])
        owner.post(f"{doomed}/cancel")
        wait_until(lambda: not heir.metric("mamba_open_jobs"), "the heir to look at the jobs")
        assert len(set(documents.asked)) == len(documents.asked)

        owner.kill()
        documents.release()
        wait_for_job(heir, job, state="paused", done=80)
        heir.post(f"{job}/more", json={"count": 80})
        wait_for_job(heir, job, state="done")
    assert [json.loads(line)["id"] for line in receiver.calls[0].body.splitlines()] == ids(160)
    assert documents.asked.count("d39") == len(receiver.calls) == 1


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
def test_a_full_disk_refuses_new_jobs_and_only_delays_old_ones(tmp_path, documents):
    with job_server(tmp_path) as server:
        documents.gate.clear()
        job = fetch_job(server, documents, ids(80))
        wait_until(lambda: documents.calls)
        unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
        # The databases' logs are already larger than this; the server's own is not.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20_000, unlimited[1]))
        documents.gate.set()
        server.wait_for_log("waits for the disk")
        refused = server.post("/v1/jobs", json={"documents": [{"text": ""}]})
        assert (refused.status_code, "Retry-After" in refused.headers) == (503, True)
        assert server.get("/v1/annotate?text=TP53").json()["annotations"]
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        assert [line["id"] for line in streamed(server, job)] == ids(80)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")
def test_a_full_disk_does_not_repeat_a_callback(server, documents, receiver):
    receiver.gate.clear()
    job = fetch_job(server, documents, ids(3), callback=receiver.url)
    wait_until(lambda: receiver.calls)
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20_000, unlimited[1]))
    receiver.gate.set()
    wait_until(lambda: server.log.count("waits for the disk") >= 2)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    wait_for_job(server, job, state="done")
    assert len(receiver.calls) == 1


def test_results_damaged_before_delivery_are_made_again(tmp_path, documents, receiver):
    def damage(call):
        [results] = (server.state_dir / "results").iterdir()
        results.write_bytes(b"damaged")
        receiver.answer = receiver.default_answer
        return Answer(status=503)

    receiver.answer = damage
    with job_server(tmp_path) as server:
        wait_for_job(
            server, fetch_job(server, documents, ids(3), callback=receiver.url), state="done"
        )
    assert receiver.calls[0].body == receiver.calls[-1].body
