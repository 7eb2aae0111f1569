import os
import signal

import pytest

from tests.jobs.mocks import pubmed_article
from tests.pipeline.samples import pubmed_xml, rows
from tests.servers import wait_until

distributed = pytest.importorskip("distributed")


def test_a_worker_killed_midway_loses_nothing(tag, tmp_path, corpus):
    (tmp_path / "in" / "a.xml").write_text(pubmed_xml(pubmed_article(1, "TP53")))
    (tmp_path / "in" / "b.xml").write_text(pubmed_xml(pubmed_article(1, "cancer")))
    (tmp_path / "p.yaml").write_text(
        "steps: [entities, 'tests.pipeline.steps:Gate': {folder: ., at: '250'}]"
    )
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    ) as cluster:
        arguments = "in", "-", "--pipeline", "p.yaml", "-o", "out.tsv"
        with tag.start(*arguments, "--scheduler", cluster.scheduler_address) as process:
            try:
                process.stdin.write(b"aspirin")
                process.stdin.close()
                wait_until(lambda: process.poll() is not None or (tmp_path / "held").exists())
                assert process.poll() is None, process.stderr.read()
                worker = int((tmp_path / "held").read_text())
                assert worker in [nanny.pid for nanny in cluster.workers.values()]
                os.kill(worker, signal.SIGKILL)
                (tmp_path / "open").touch()
                assert process.wait() == 0, process.stderr.read()
            finally:
                process.kill()
    expected = [*corpus, ("1", "cancer"), ("stdin", "aspirin")]
    assert rows((tmp_path / "out.tsv").read_text()) == expected
