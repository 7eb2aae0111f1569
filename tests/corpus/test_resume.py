import gzip
import json
import os
import signal
from contextlib import contextmanager

import psutil
import pytest

from tests.pipeline.samples import TERMS, rows, small_index
from tests.servers import wait_until

PIPELINE = "steps: [entities, 'tests.pipeline.steps:Gate': {folder: ., slow: '20', at: '250'}]"


@contextmanager
def held_run(tag, *arguments):
    """A run that has saved some progress, has written more since, and goes no further."""
    (tag.folder / "p.yaml").write_text(PIPELINE)
    with tag.start(*arguments, start_new_session=True) as process:
        try:
            wait_until(lambda: process.poll() is not None or (tag.folder / "held").exists())
            assert process.poll() is None, process.stderr.read()
            [journal] = tag.folder.glob("*.partial/journal.json")
            wait_until(lambda: json.loads(journal.read_text())["tally"]["documents"])
            yield process
        finally:
            process.kill()
            (tag.folder / "open").touch()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_refuses_changes_and_then_resumes(tag, tmp_path, corpus):
    command = "in", "--pipeline", "p.yaml", "-o", "out.tsv", "--threads", 2
    with held_run(tag, *command) as process:
        assert "another run is writing" in tag.refusal(*command)
        workers = psutil.Process(process.pid).children()
    wait_until(lambda: all(map(has_ended, workers)), "the orphaned workers to end")
    assert not (tmp_path / "out.tsv").exists()
    with (tmp_path / "out.tsv.partial" / "spool").open("a") as spool:
        spool.write("half a ro")

    other = small_index(tmp_path, TERMS[:-1])
    assert "had another dictionary" in tag.refusal(*command, "--dictionary", other)
    assert "had other options" in tag.refusal(*command, "--to", "csv")
    assert "had other inputs" in tag.refusal("in/0.tsv", *command[1:])
    assert "had other inputs" in tag.refusal("-", *command[1:])

    result = tag.run(*command[:-1], 1)
    assert "Resuming after" in result.stderr
    assert "400 names in 400 documents" in result.stderr
    assert rows((tmp_path / "out.tsv").read_text()) == corpus
    assert not (tmp_path / "out.tsv.partial").exists()


@pytest.mark.parametrize(
    ("name", "number"), [("out.json.gz", signal.SIGINT), ("out.parquet", signal.SIGTERM)]
)
def test_an_interrupted_run_comes_to_the_same_output(tag, tmp_path, corpus, name, number):
    command = "in", "--pipeline", "p.yaml", "--threads", 1, "-o"
    with held_run(tag, *command, name) as process:
        os.killpg(process.pid, number)
        assert b"The same command resumes the run" in process.stderr.read()
        assert process.wait() == 130
    assert not (tmp_path / name).exists()
    tag(*command, name)
    tag(*command, f"whole-{name}")
    unpack = gzip.decompress if name.endswith(".gz") else bytes
    assert unpack((tmp_path / name).read_bytes()) == unpack(
        (tmp_path / f"whole-{name}").read_bytes()
    )


def test_a_dead_worker_is_reported_and_restart_discards_the_run(tag, tmp_path, corpus):
    with held_run(tag, "in", "--pipeline", "p.yaml", "-o", "out.tsv", "--threads", 2) as process:
        os.kill(int((tmp_path / "held").read_text()), signal.SIGKILL)
        assert b"a worker process died" in process.stderr.read()
    journal = tmp_path / "out.tsv.partial" / "journal.json"
    journal.write_text('{"version": 2}')
    assert "from another release" in tag.refusal("in", "-o", "out.tsv")
    tag("in/0.tsv", "-o", "out.tsv", "--restart")
    assert rows((tmp_path / "out.tsv").read_text()) == corpus[:100]
