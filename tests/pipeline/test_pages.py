"""The code in the docs, run as it stands, with the starter dictionary."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.jobs.mocks import pubmed_article
from tests.pipeline.samples import pubmed_xml
from tests.servers import ServerProcess
from tests.shared_data import REPOSITORY

BLOCK = re.compile(r"(?:Save this as `(\S+)`[^\n]*\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def save_files(page, folder):
    """Return the page's other blocks, each as (language, code)."""
    blocks = BLOCK.findall((REPOSITORY / "docs" / page).read_text())
    for name, _, code in blocks:
        if name:
            (folder / name).write_text(code)
    return [(language, code) for name, language, code in blocks if not name]


def outputs(blocks, folder, server=None):
    programs = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return [
        subprocess.check_output(
            [
                *programs[language],
                code.replace("http://127.0.0.1:8201", server.url if server else ""),
            ],
            cwd=folder,
            env={**os.environ, "PATH": path, "no_proxy": "127.0.0.1"},
            text=True,
        )
        for language, code in blocks
        if language in programs
    ]


def test_from_pubmed_files_to_the_genes_of_a_disease(tmp_path):
    pytest.importorskip("pyarrow")
    baseline = pubmed_xml(
        pubmed_article(1, "IL13 in asthma", "IL13 and TP53 were measured."),
        pubmed_article(2, "Asthma", "IL-13 rose."),
        pubmed_article(3, "TP53 in breast cancer"),
        pubmed_article(4, "BRCA1 in asthma"),
    )
    (tmp_path / "pubmed").mkdir()
    for number, xml in enumerate([baseline, pubmed_xml(deleted=[4])], 1):
        path = tmp_path / "pubmed" / f"pubmed25n000{number}.xml.gz"
        path.write_bytes(gzip.compress(xml.encode()))
    first, _, genes = outputs(save_files("command-line.md", tmp_path), tmp_path)
    assert "NCBIGene:7157" in first
    assert genes.splitlines() == ["2 IL13 NCBIGene:3596", "1 TP53 NCBIGene:7157"]


def test_the_pages_on_pipelines_and_other_tools(tmp_path):
    pytest.importorskip("spacy")
    blocks = save_files("pipelines.md", tmp_path) + save_files("integrations.md", tmp_path)
    arguments = "--config", tmp_path / "server.yaml"
    with ServerProcess(tmp_path / "server", arguments=arguments) as server:
        pairs, doses, library, served, denotations, spacy = outputs(blocks, tmp_path, server)
        replies = outputs(save_files("http-api.md", tmp_path), tmp_path, server)
    assert pairs.count('"type":"Pair"') == 2
    assert '"amount":75.0' in doses
    assert library.startswith("IL13 ('MESH:D001249',)")
    assert '"Pair"' in served
    assert any("1\t8\t14\tasthma\tDISEASE\tMESH:D001249" in reply for reply in replies)
    assert '"obj":"NCBIGene:7157"' in denotations
    assert spacy.startswith("TP53 GENE NCBIGene:7157 TP53")
