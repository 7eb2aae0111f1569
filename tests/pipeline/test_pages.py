"""The code in the docs, run as it stands, with the starter dictionary."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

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


def test_the_page_on_the_command_line(tmp_path):
    [first] = outputs(save_files("command-line.md", tmp_path), tmp_path)
    assert "NCBIGene:7157" in first
    assert "MESH:D001249" in (tmp_path / "names.csv").read_text()


def test_from_a_pubmed_export_to_a_table_and_a_plot(tmp_path):
    pytest.importorskip("pandas")
    pytest.importorskip("matplotlib")
    titles = (
        "Warfarin in patients with atrial fibrillation.",
        "Stroke in patients treated with warfarin.",
        "Amlodipine in the treatment of hypertension.",
        "Salbutamol in the treatment of asthma.",
    )
    records = (f"PMID- {n}\nOWN - NLM\nTI  - {title}\n\n" for n, title in enumerate(titles, 1))
    (tmp_path / "pubmed.txt").write_text("".join(records))
    found, table, under, frame = outputs(save_files("associations.md", tmp_path), tmp_path)
    assert "MESH:D002318" in found
    rows = [line.lower().split()[1:3] for line in table.splitlines()[1:]]
    assert rows == [["warfarin", "2"], ["amlodipine", "1"]]
    assert (tmp_path / "drugs.png").read_bytes().startswith(b"\x89PNG")
    assert under == "['stroke']\n"
    assert "2020    TP53  NCBIGene:7157" in frame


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
    assert any('"sentence":"Aspirin in asthma"' in reply for reply in replies)
    assert '"obj":"NCBIGene:7157"' in denotations
    assert spacy.startswith("TP53 GENE NCBIGene:7157 TP53")
