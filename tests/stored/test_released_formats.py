"""What users stored with a release opens whole in every later one."""

import gzip
import hashlib
import json
import tarfile
from pathlib import Path

import pytest

from mamba.document import deserialize
from mamba.tagger import Index
from tests.jobs.setups import wait_for_job
from tests.pipeline.samples import TagCommand
from tests.stored.make import ADMIN, RUNS, TEXT, run_arguments, server_on


def unpack(name, folder):
    with tarfile.open(Path(__file__).with_name(name)) as archive:
        archive.extractall(folder, filter="data")


@pytest.fixture(scope="module", params=["version-1.tar.xz"])
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    unpack(request.param, folder)
    with server_on(folder, {"enabled": False}) as server:
        yield server


def names_in(server, job):
    documents = server.get(f"{job}/results").json()["documents"]
    return [[each["text"] for each in document["annotations"]] for document in documents]


def test_index_and_edits(server):
    Index(server.dictionary).verify()
    found = server.post("/v1/annotate", json={"text": TEXT}).json()["annotations"]
    assert [each["ids"] for each in found] == [["NCBIGene:7157"]] * 2 + [["MESH:D001249"]]
    [grounded] = server.post("/v1/ground", json={"names": ["severe asthmma"]}).json()["results"]
    assert grounded["candidates"][0]["id"] == "MESH:D001249"
    assert server.get("/v1/entities?q=7157").json()["entities"][0]["id"] == "NCBIGene:7157"
    assert len(server.get("/v1/dictionary/edits", headers=ADMIN).json()["edits"]) == 2


def test_jobs(server):
    paused, done = (f"/v1/jobs/{job['id']}" for job in server.get("/v1/jobs").json()["jobs"][-2:])
    assert names_in(server, done) == [["asthma"], ["TP53"]]
    server.post(f"{paused}/more", json={"count": 1}).raise_for_status()
    wait_for_job(server, paused, state="done")
    assert names_in(server, paused) == [["TP53", "p53", "asthma"], ["liver"]]


def test_local_pubmed(server):
    job = server.post("/v1/jobs", json={"pmids": [1]}).headers["Location"]
    wait_for_job(server, job, state="done")
    assert names_in(server, job) == [["asthma"]]


def test_checkpoints(server):
    [listed] = server.get("/v1/checkpoints?routing_key=kept").json()["checkpoints"]
    document = deserialize(server.get(f"/v1/checkpoints/{listed['id']}").content)
    assert (document.text, [each[:2] for each in document.mentions()]) == (TEXT, [(0, 4)])


def test_stored_pages(server):
    assert ">TP53</span>" in server.get("/GetHTML?hash=kept").text


def point_at(source, journal):
    """A journal knows its input by path, size and time, and unpacking has changed the path."""
    content, status = json.loads(journal.read_text()), source.stat()
    stamps = f"['{source.resolve()} {status.st_size} {status.st_mtime_ns}']"
    digest = hashlib.sha256(stamps.encode()).hexdigest()
    content["identity"]["other inputs, or they have changed since"] = digest
    journal.write_text(json.dumps(content))


@pytest.mark.parametrize("output", RUNS)
def test_an_unfinished_run_resumes(tmp_path, output):
    if output.endswith(".parquet"):
        pytest.importorskip("pyarrow")
    unpack("runs-version-1.tar.xz", tmp_path)
    point_at(tmp_path / "papers.tsv", tmp_path / f"{output}.partial" / "journal.json")
    tag = TagCommand(tmp_path, tmp_path / "small.mdx")
    report = tag.run(*run_arguments(output), "--on-error", "skip").stderr
    assert "Resuming after 2 documents" in report
    assert "Found 3 names in 3 documents" in report

    tag(*run_arguments(f"whole-{output}"), "--on-error", "skip")
    content = gzip.decompress if output.endswith(".gz") else bytes
    resumed, whole = (tmp_path / name for name in (output, f"whole-{output}"))
    assert content(resumed.read_bytes()) == content(whole.read_bytes())
