import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from mamba.cli import main
from mamba.tagger import IndexTagger
from tests.dictionary.building import found, jensenlab_folder, write

TERMS = "name,id,type,xrefs\nasthma,D:1,DISEASE,M:1\nTP53,G:1,GENE\np53,G:1,GENE\n"


def run(line, *arguments):
    return CliRunner().invoke(main, ["dict", *line.split(), *arguments], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "terms.csv", TERMS)
    return tmp_path


@pytest.fixture
def index(folder):
    assert run("build terms.csv -o my.mdx").exit_code == 0
    return folder / "my.mdx"


def test_build_sums_up_and_leaves_only_the_index(folder):
    result = run("build terms.csv -o my.mdx")
    assert result.stdout.startswith("my.mdx: 2 entities") and result.stderr == ""
    assert sorted(path.name for path in folder.iterdir()) == ["my.mdx", "terms.csv"]


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "mamba", "dict", "build", "terms.csv", "-o", "my.mdx"]
    environment = {**os.environ, "TERM": "xterm"}
    with (
        subprocess.Popen(command, stderr=theirs, env=environment),
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # How Linux ends a terminal's output.
            while chunk := screen.read(4096):
                shown += chunk
    assert b"Reading terms.csv" in shown


def test_a_bad_row_warns_and_stops_a_strict_build(folder, index):
    write(folder / "bad.csv", TERMS + "[/bold],,GENE\n")
    result = run("build bad.csv -o other.mdx")
    assert result.exit_code == 0
    assert result.stderr == "Warning: bad.csv, line 5: skipped a row: it has no id\n"
    before = index.read_bytes()
    assert run("build bad.csv -o my.mdx --strict").exit_code == 1
    assert index.read_bytes() == before
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build missing.csv -o x.mdx", "missing.csv: No such file"),
        ("build terms.csv -o no/x.mdx", "the folder no does not exist"),
        ("build terms.csv -o .", "is a folder"),
        ("build terms.csv -o terms.csv", "exists and is no index"),
        ("build . -o x.mdx", "holds neither"),
        ("build terms.csv -o x.mdx --format rtf", "unknown format 'rtf'"),
        ("build terms.csv -o x.mdx --types ORGANISM", "no usable name"),
        ("build terms.csv", "--output"),
        ("info terms.csv", "terms.csv"),
        ("info a.mdx --dictionary b.mdx", "give one index"),
        ("lookup missing.mdx asthma", "missing.mdx"),
        ("verify missing.mdx", "missing.mdx"),
    ],
)
def test_a_fault_gets_one_line(folder, line, cause):
    result = run(line)
    errors = [text for text in result.stderr.splitlines() if not text.startswith("Warning")]
    assert result.exit_code != 0 and len(errors) == 1 and cause in errors[0]
    assert [path.name for path in folder.iterdir()] == ["terms.csv"]
    assert (folder / "terms.csv").read_text() == TERMS


def test_info(index):
    assert "terms.csv" in run("info my.mdx").stdout
    details = json.loads(run("info --dictionary my.mdx --json").stdout)
    assert (details["entities"], details["sources"][0]["format"]) == (2, "table")


@pytest.mark.parametrize("line", ["my.mdx Asthma", "Asthma my.mdx", "Asthma --dictionary my.mdx"])
def test_lookup_takes_the_index_in_any_place(index, line):
    assert run(f"lookup {line}").stdout == "Asthma\tD:1\tDISEASE\tasthma\t\tM:1\n"


def test_lookup_as_json_and_of_an_unknown_name(index):
    result = run("lookup my.mdx --json p53 nothing")
    known, unknown = json.loads(result.stdout)
    assert (known["entities"][0]["name"], unknown["entities"]) == ("TP53", [])
    assert result.exit_code == 1 and "'nothing'" in result.stderr


def test_verify(index):
    assert run("verify my.mdx").stdout == "my.mdx: OK\n"
    index.write_bytes(index.read_bytes().replace(b"asthma", b"asthmb"))
    result = run("verify my.mdx --json")
    assert result.exit_code == 1 and json.loads(result.stdout)["ok"] is False
    assert run("build my.mdx -o new.mdx").exit_code == 1


def test_an_index_recompiles_from_itself(folder):
    jensenlab_folder(
        folder / "j",
        entities="5\t-26\tD:5\n6\t-26\tD:6\n",
        names="5\tgout\n5\tpodagra\n6\ttumor\n",
        groups="5\t6\n",
        global_="podagra\tt\n",
        local="gout\t12\tt\n",
    )
    assert run("build j terms.csv -o old.mdx --profile jensenlab").exit_code == 0
    assert run("build old.mdx -o new.mdx").exit_code == 0
    assert (folder / "new.mdx").read_bytes() == (folder / "old.mdx").read_bytes()


def test_an_index_gains_a_table_in_place(folder, index):
    write(folder / "more.csv", "name,id,type\nwheezing disease,D:1,DISEASE\n")
    assert run("build my.mdx more.csv -o my.mdx").exit_code == 0
    tagger = IndexTagger(index)
    assert found(tagger, "wheezing diseases, p53") == [("wheezing diseases", "D:1"), ("p53", "G:1")]
    assert [source["name"] for source in tagger.index.info["sources"]] == ["terms.csv", "more.csv"]


def test_the_starter_is_the_default():
    assert "NCBIGene:7157" in run("lookup TP53").stdout


def test_a_table_adds_to_the_starter(folder):
    write(folder / "mine.csv", "name,id,type\npower plant,GO:0005739,subcellular structure\n")
    assert run("build starter mine.csv -o my.mdx --types subcellular_structure").exit_code == 0
    [entity] = IndexTagger(folder / "my.mdx").lookup("power plant")
    assert (entity.id, entity.name) == ("GO:0005739", "mitochondrion")
