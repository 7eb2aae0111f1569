"""Results far larger than their orders, hostile sources, warnings and a full disk."""

import gzip
import json
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.jobs.mocks import Answer
from tests.jobs.setups import (
    fetch_job,
    get_annotations,
    job_server,
    start_job,
    streamed,
    wait_for_job,
)
from tests.servers import wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with job_server(tmp_path_factory.mktemp("hard")) as server:
        yield server
        status = Path(f"/proc/{server.process.pid}/status")
        if status.exists():
            assert int(status.read_text().split("VmHWM:")[1].split()[0]) < 300_000


def test_terms_work_and_a_result_too_large_fails_alone(server):
    terms = [{"name": "zork", "id": f"{n:0500}", "type": f"T{n:0499}"} for n in range(20)]
    texts = ["zork", "zork " * 30_000, "zork " * 200, "zork " * 200, "zork"]
    job = start_job(server, documents=[{"text": text} for text in texts], terms=terms)
    assert [each["id"] for each in wait_for_job(server, job, state="done")["failures"]] == ["2"]
    lines = streamed(server, job)
    assert [len(line["annotations"]) for line in lines] == [20, 0, 4000, 4000, 20]
    paged, page = [], {"more": True, "cursor": "0"}
    while page["more"]:
        page = server.get(f"{job}/results", params={"cursor": page["cursor"]}).json()
        paged += page["documents"]
    assert paged == lines


@pytest.mark.parametrize("unit", [b"[],", b"a\tb\n"])
def test_a_reply_that_swells_fails_its_document(server, documents, unit):
    bomb = gzip.compress(b"[" + unit * 7_000_000 + b"[]]", 1)
    documents.answer = lambda _: Answer(bomb, headers={"Content-Encoding": "gzip"})
    wait_for_job(server, fetch_job(server, documents, ["a"]), state="done", failed=1)


def test_long_downloads_come_whole_and_in_order(server, documents):
    documents.find = lambda id: (id, "é" * 400_000 + " TP53")
    wanted = [f"d{number}" for number in range(40)]
    lines = streamed(server, fetch_job(server, documents, wanted, include_text=True, cache=False))
    assert [line["text"] for line in lines] == [" ".join(documents.find(id)) for id in wanted]


def test_warnings_are_shown_and_counted(server, documents):
    documents.answer = lambda _: Answer([b"a\tTP53"])
    job = fetch_job(server, documents, ["a"])
    wait_for_job(server, job, state="done", warnings=1, failed=0)
    assert "may be missing" in streamed(server, job)[0]["warning"]


def test_a_becalm_document_may_bring_its_text(server, documents, receiver):
    sources = [None, "inline", "PUBMED"]
    own = [{"document_id": n, "source": name, "text": "TP53"} for n, name in enumerate(sources)]
    server.post("/BeCalm", json=get_annotations(receiver, documents, [], documents=own))
    found = json.loads(wait_until(lambda: receiver.calls)[0].body)
    assert [(p["document_id"], p["section"], p["init"]) for p in found] == [
        (n, "A", 0) for n in "012"
    ]


def test_an_empty_title_keeps_its_space(server):
    job = start_job(server, documents=[{"title": title, "text": "TP53"} for title in ("", None)])
    assert [line["annotations"][0]["start"] for line in streamed(server, job)] == [1, 0]


@pytest.fixture
def disk(tmp_path):
    """Commands that start with `prefix` see a disk of 12 MB, which we see at `outside`."""
    (inside := tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=12m none "$0" && echo && read _'
    command = ["unshare", "-rm", "sh", "-c", script, inside]
    try:
        holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except FileNotFoundError:
        pytest.skip("needs unshare")
    with holder:
        if not holder.stdout.readline():
            pytest.skip("may not mount a tmpfs")
        prefix = [
            "nsenter",
            "-t",
            holder.pid,
            "-U",
            "-m",
            "--preserve-credentials",
            f"-w{Path.cwd()}",
        ]
        yield (
            {"prefix": prefix, "state_dir": inside / "state"},
            Path(f"/proc/{holder.pid}/root{inside}"),
        )


def fill(folder):
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass


def test_a_full_disk_takes_deletes_without_the_reserve(tmp_path, disk):
    options, outside = disk
    with job_server(tmp_path, options=options) as server:
        job = start_job(server, documents=[{"text": "x" * 3_000_000}], limit=0)
        wait_for_job(server, job, state="paused")
        server.stop()
        (outside / "state/reserve").unlink()
        fill(outside)
        server.start()
        assert server.delete(job).status_code == 204
        assert server.get(job).status_code == 404
        server.stop()
        (outside / "filler").unlink()
        server.start()
        assert server.get("/v1/jobs").json()["jobs"] == []
        wait_until(lambda: not list(outside.glob("state/deleted-*")))
        assert sum(file.stat().st_size for file in outside.glob("state/jobs.sqlite*")) < 1_000_000


def test_a_full_disk_lets_it_start_tag_delete_and_recover(tmp_path, disk):
    options, outside = disk
    small = {"documents": [{"text": "TP53"}]}
    fill(outside)
    with job_server(tmp_path, options=options) as server:
        assert server.post("/v1/jobs", json=small).status_code == 503
        (outside / "filler").unlink()
        # It has no results, so deleting it frees no file.
        job = start_job(server, documents=[{"text": "x" * 3_000_000}], limit=0)
        wait_for_job(server, job, state="paused")
        server.stop()
        fill(outside)
        server.start()
        assert "7157" in server.post("/v1/annotate", json={"text": "TP53"}).text
        assert server.get(job).json()["state"] == "paused"
        assert server.post("/v1/jobs", json=small).status_code == 503
        assert server.delete(job).status_code == 204
        wait_for_job(server, start_job(server, **small), state="done")
