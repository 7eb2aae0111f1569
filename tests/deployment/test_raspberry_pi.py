"""The Pi's profile under a cap on private memory. loadtests.raspberry_pi has the large index."""

import json
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from mamba.server.config_file import find_config, read_config
from tests.jobs.mocks import Documents, Mock
from tests.jobs.setups import (
    fetch_job,
    get_annotations,
    ids,
    start_job,
    streamed,
    wait_for_job,
    write_dictionary,
)
from tests.servers import ServerProcess
from tests.tools import program

# The cap counts all private writable memory, used or not, and so the whole of every stack.
CAP = 256 * 10**6
ABSTRACT = ("It concerns asthma in the mouse. " + "Nothing else was seen at that time. " * 4) * 10


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pi")
    arguments = ["--config", "raspberry-pi", "--allow-host", "127.0.0.1"]
    options = {
        "arguments": arguments,
        "prefix": [program("prlimit"), f"--data={CAP}", f"--stack={8 * 2**20}"],
        "env": {"PYTHONDONTWRITEBYTECODE": "1"},
    }
    with ServerProcess(folder, dictionary=write_dictionary(folder / "x.mdx"), **options) as server:
        yield server
        assert "ERROR" not in server.log  # Such as a worker that could not be started.


@pytest.fixture
def documents():
    with Documents(lambda id: ("TP53", ABSTRACT)) as documents:
        yield documents


def bytes_written(server):
    """To files, whatever the file system. Sockets are not counted."""
    return psutil.Process(server.process.pid).io_counters().write_chars


def test_requests_write_nothing(pi):
    before = bytes_written(pi)
    for _ in range(50):
        assert pi.post("/v1/annotate", json={"text": ABSTRACT}).json()["annotations"]
    assert bytes_written(pi) == before


def test_a_becalm_job_of_5000_documents_completes(pi, documents):
    with Mock() as receiver:
        reply = pi.post("/BeCalm", json=get_annotations(receiver, documents, ids(5000)))
        wait_for_job(pi, reply.headers["Location"], state="done", done=5000, failed=0)
    assert len(json.loads(receiver.calls[0].body)) == 5000 * 21


def test_a_job_of_5000_documents_writes_its_results_but_not_their_texts(pi, documents):
    before = bytes_written(pi)
    job = fetch_job(pi, documents, ids(5000), types=["GENE"])
    assert [len(line["annotations"]) for line in streamed(pi, job)] == [1] * 5000
    assert 0 < bytes_written(pi) - before < 5000 * len(ABSTRACT) / 2


def test_a_job_may_bring_its_5000_documents_along(pi):
    job = start_job(pi, documents=[{"text": ABSTRACT}] * 5000)
    assert [len(line["annotations"]) for line in streamed(pi, job)] == [20] * 5000


@pytest.mark.parametrize("chunked", [False, True])
def test_only_a_job_may_have_a_large_body(pi, chunked):
    def post(path, count):
        body = json.dumps({"documents": [{"text": ABSTRACT}] * count}).encode()
        headers = {"Content-Type": "application/json"}
        return pi.post(path, data=iter([body]) if chunked else body, headers=headers)

    assert post("/v1/jobs", 400).status_code == 202
    assert "(limits.body_bytes)" in post("/v1/annotate", 400).json()["detail"]
    assert "(limits.job_body_bytes)" in post("/v1/jobs", 6000).json()["detail"]


def test_a_jobs_large_body_may_not_be_one_text(pi):
    reply = pi.post("/v1/jobs", json={"documents": [{"text": "TP53"}, {"text": ABSTRACT * 400}]})
    assert reply.status_code == 413
    assert reply.json()["detail"].startswith("document 2 is over 524288 characters")


def test_the_longest_texts_fit_side_by_side(pi):
    sentence = "It concerns asthma in the mouse, as ever. "  # As many names as abstracts can have.
    most = read_config(find_config("raspberry-pi"))["limits"]["body_bytes"]
    count = most // len(sentence) - 1
    text, plain = sentence * count, {"Content-Type": "text/plain"}
    paths = ["/v1/annotate", "/v1/documents?to=bioc-xml", "/v1/documents?to=conll"] * 2
    job = start_job(pi, documents=[{"text": text}])
    with ThreadPoolExecutor(len(paths)) as pool:
        replies = pool.map(lambda path: pi.post(path, data=text, headers=plain), paths)
        assert [reply.status_code for reply in replies] == [200] * len(paths)
    assert [len(line["annotations"]) for line in streamed(pi, job)] == [2 * count]
