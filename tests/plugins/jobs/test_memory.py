"""Jobs on a server that runs out of memory."""

import resource
from contextlib import contextmanager

import psutil
import pytest

from tests.jobs.setups import fetch_job, ids, job_server, start_job, streamed, wait_for_job
from tests.servers import wait_until

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs prlimit")

# The second takes some 100 MB to tag.
DOCUMENTS = [{"text": "TP53"}, {"text": "INS," * 300_000}, {"text": "asthma"}]


@pytest.fixture
def server(tmp_path):
    with job_server(tmp_path) as server:
        yield server


@contextmanager
def spare_memory(server, megabytes):
    pid, usual = server.process.pid, resource.getrlimit(resource.RLIMIT_DATA)
    cap = psutil.Process(pid).memory_info().data + megabytes * 10**6
    resource.prlimit(pid, resource.RLIMIT_DATA, (cap, usual[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_DATA, usual)


def paused_job(server):
    job = start_job(server, documents=DOCUMENTS, limit=1)
    wait_for_job(server, job, state="paused")
    return job


def test_a_passing_shortage_loses_no_document(server):
    job = paused_job(server)
    with spare_memory(server, 25):
        server.post(f"{job}/more", json={"count": 2})
        server.wait_for_log("waits for memory")
    assert wait_for_job(server, job, state="done", done=3)["failures"] == []


def test_a_document_that_never_fits_loses_no_other(server):
    job = paused_job(server)
    with spare_memory(server, 25):
        server.post(f"{job}/more", json={"count": 2})
        [failure] = wait_for_job(server, job, state="done")["failures"]
    assert (failure["id"], "out of memory" in failure["reason"]) == ("2", True)
    assert [len(line["annotations"]) for line in streamed(server, job)] == [1, 0, 1]


def test_a_job_goes_on_once_its_worker_can_start(server, documents):
    job = fetch_job(server, documents, ids(1), limit=0)
    wait_for_job(server, job, state="paused")
    with spare_memory(server, 2):
        server.post(f"{job}/more", json={"count": 1})
        wait_until(lambda: "no further download worker" in server.log or documents.calls)
    assert wait_for_job(server, job, state="done")["failed"] == 0
