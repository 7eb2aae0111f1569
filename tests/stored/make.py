"""Writes an index with a state folder, or with unfinished runs, as this release stores them.

Before changing a stored format's version, run `python -m tests.stored.make state|runs NAME.tar.xz`
with the old code and commit the archive here. Never make one again: it stands for users' files.
"""

import subprocess
import sys
import tarfile
import tempfile
from array import array
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from mamba.cli import main
from tests.jobs.mocks import Efetch, pubmed_article
from tests.jobs.setups import wait_for_job, write_dictionary
from tests.servers import ServerProcess

ADMIN = {"Authorization": "Bearer secret"}
TEXT = "TP53 and p53 in asthma, aspirin"
# One for each kind of spool.
RUNS = ("out.json.gz", "out.parquet", "out.zip")
_KEPT = {"keep_hours": 24 * 365 * 100}


def server_on(folder, ncbi):
    jobs = {"jobs": _KEPT, "checkpoints": _KEPT, "cache": _KEPT, "ncbi": ncbi}
    plugins = {"jobs": jobs, "jensenlab": {"pages": _KEPT}}
    config = {"admin_token": "secret", "allow_hosts": ["127.0.0.1"], "plugins": plugins}
    return ServerProcess(folder, config, dictionary=folder / "small.mdx")


def run_arguments(output):
    return ["papers.tsv", "-o", output, *(["--to", "brat"] if output.endswith(".zip") else [])]


def fill_runs(folder):
    """Each run stops at the bad third record."""
    (folder / "papers.tsv").write_text("1\tTP53\t\n2\tasthma\t\nno tab\n3\tliver\t\n")
    with chdir(folder), patch("mamba.corpus.output._SECONDS_BETWEEN_SAVES", 0):
        for output in RUNS:
            command = ["tag", "--dictionary", "small.mdx", *run_arguments(output)]
            assert "Stopped after 2 documents" in CliRunner().invoke(main, command).output
    return ["papers.tsv", *(f"{output}.partial" for output in RUNS)]


def fill_state(folder):
    baseline = f"<PubmedArticleSet>{pubmed_article(1, 'Local asthma')}</PubmedArticleSet>"
    (folder / "baseline.xml").write_text(baseline)
    load = ["pubmed", "load", "baseline.xml", "--state-dir", "state"]
    subprocess.run([sys.executable, "-m", "mamba", *load], cwd=folder, check=True)

    with Efetch() as efetch, server_on(folder, {"url": efetch.url}) as server:
        efetch.add(2, "Cached TP53")
        for edit in (
            {"action": "add", "name": "p53", "entity_id": "NCBIGene:7157"},
            {"action": "block", "name": "aspirin"},
        ):
            server.post("/v1/dictionary/edits", json=edit, headers=ADMIN).raise_for_status()
        document = {
            "id": "a",
            "text": TEXT,
            "annotations": [{"start": 0, "end": 4, "type": "GENE"}],
        }
        server.post("/v1/checkpoints?routing_key=kept", json=document).raise_for_status()
        server.post("/GetURI", data={"document": TEXT, "hash": "kept"}).raise_for_status()
        paused = {"documents": [{"text": TEXT}, {"text": "liver"}], "limit": 1}
        for job, state in (({"pmids": [1, 2]}, "done"), (paused, "paused")):
            wait_for_job(server, server.post("/v1/jobs", json=job).headers["Location"], state=state)
        server.stop()
    return ["state"]


if __name__ == "__main__":
    fill = {"state": fill_state, "runs": fill_runs}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as name, tarfile.open(sys.argv[2], "x:xz") as archive:
        # The English words would be nearly all of the archive.
        with patch("mamba.tagger.writer.word_table", lambda: array("I", [0]).tobytes()):
            write_dictionary(Path(name, "small.mdx"))
        for member in ("small.mdx", *fill(Path(name))):
            archive.add(Path(name, member), member)
