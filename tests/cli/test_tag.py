import csv
import gzip
import json
import os
import pty
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.hostile.samples import pdf_of, sample, zipped
from tests.jobs.mocks import Efetch
from tests.pipeline.samples import TagCommand, rows, small_index


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return small_index(tmp_path_factory.mktemp("index"))


@pytest.fixture
def tag(tmp_path, index):
    return TagCommand(tmp_path, index)


def on_terminal(tag, *arguments, text, env=None):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": "", **(env or {})}
    process = tag.start(*arguments, stdout=theirs, stderr=subprocess.STDOUT, env=env)
    os.close(theirs)
    process.stdin.write(text.encode())
    process.stdin.close()
    shown = b""
    with suppress(OSError):  # Linux's way to say that the other end has closed.
        while data := os.read(ours, 4096):
            shown += data
    os.close(ours)
    process.wait()
    return shown.decode().replace("\r\n", "\n")


def test_standard_input_gives_tsv(tag):
    assert tag(stdin="TP53 in asthma") == (
        "document\tstart\tend\ttext\ttype\tids\tname\n"
        "stdin\t0\t4\tTP53\tGENE\tG:1\tTP53\n"
        "stdin\t8\t14\tasthma\tDISEASE\tD:1\tasthma\n"
    )


def test_json_lines_keep_empty_documents_and_repeated_ids(tag):
    output = tag("--from", "tsv", "--to", "jsonl", stdin="1\tThe breast\tcancer\n1\tNothing\t\n")
    first, second = map(json.loads, output.splitlines())
    assert [(a["start"], a["text"]) for a in first["annotations"]] == [
        (4, "breast"),
        (11, "cancer"),
    ]
    assert (second["id"], second["annotations"]) == ("1", [])


def test_switches(tag):
    text = "Tumor necrosis factor (TNF) and TNF in breast cancer"
    assert [text for _, text in rows(tag("--types", "gene", stdin=text))][1:] == ["TNF", "TNF"]
    found = rows(tag("--overlaps", "--no-abbreviations", "--no-context", stdin=text))
    assert [text for _, text in found][1:] == ["breast cancer", "breast", "cancer"]


def test_a_terminal_gets_colours_and_none_of_the_texts_controls(tag):
    shown = on_terminal(tag, text="\x1b]0;x\x07 TP53\r\x9b\u202e")
    assert "\\x1b]0;x\\x07 \x1b[1;34mTP53\x1b[0m\\r\\x9b\\u202e\n" in shown
    assert "GENE  G:1  TP53" in shown


def test_a_terminal_without_colour_gets_brackets(tag):
    shown = on_terminal(tag, "--overlaps", text="in breast cancer", env={"NO_COLOR": "1"})
    assert shown.splitlines()[:3] == [
        "stdin",
        "in [breast cancer]",
        "  breast cancer  DISEASE  D:2  breast cancer",
    ]


def test_typed_text_ends_at_the_first_end_of_file(tag):
    ours, theirs = pty.openpty()
    os.write(ours, b"TP53\n\x04")
    output, errors = tag.start(stdin=theirs).communicate()
    os.close(ours)
    os.close(theirs)
    assert rows(output.decode()) == [("stdin", "TP53")]
    assert b"Ctrl-D" in errors


def test_a_folder_is_read_in_order_without_the_runs_own_output(tag, tmp_path):
    for name, text in {"b/1.txt": "asthma", "a/1.txt": "TP53", ".hidden.txt": "TP53"}.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    (tmp_path / "in" / "c.tsv.gz").write_bytes(gzip.compress(b"7\tBRCA1\t\n"))
    (tmp_path / "in" / "figure.png").write_bytes(b"\x89PNG")
    (tmp_path / "in" / "a" / "loop").symlink_to(tmp_path / "in")
    (tmp_path / "in" / "out.tsv").write_text(tag(stdin="TP53 in an earlier run"))
    (tmp_path / "in" / "other.csv").write_text(tag("--to", "csv", stdin="TP53"))
    (tmp_path / "in" / "other.jsonl.partial").mkdir()
    (tmp_path / "in" / "other.jsonl.partial" / "journal.json").write_text("{}")

    result = tag.run("in", "-o", "in/out.tsv")
    assert "passed over 1 file of no known kind, such as figure.png" in result.stderr
    assert "other.csv: passed over, as it holds the names" in result.stderr
    assert "Found 3 names in 3 documents" in result.stderr
    expected = [("a/1", "TP53"), ("b/1", "asthma"), ("7", "BRCA1")]
    assert rows((tmp_path / "in" / "out.tsv").read_text()) == expected


def test_an_input_is_never_replaced_however_it_is_reached(tag, tmp_path):
    (tmp_path / "in").mkdir()
    source = tmp_path / "in" / "a.jsonl"
    source.write_text('{"id": "1", "text": "TP53"}\n')
    assert "both an input and the output" in tag.refusal("in", "-o", "in/a.jsonl")
    assert "both an input and the output" in tag.refusal("in", "--to", "brat", "-o", "in")
    with source.open("rb") as redirected:
        assert b"the same file" in tag.start("-o", source, stdin=redirected).communicate()[1]
    with source.open("ab") as redirected:
        assert b"both an input" in tag.start(source, stdout=redirected).communicate()[1]
    assert source.read_text() == '{"id": "1", "text": "TP53"}\n'


def test_output_into_the_input_folder_can_be_repeated_or_redirected(tag, tmp_path):
    (tmp_path / "a.txt").write_text("TP53")
    out = tmp_path / "z.jsonl"
    with out.open("wb") as redirected:
        assert tag.start(".", "--to", "jsonl", stdout=redirected).communicate()[1] == b""
    first = out.read_text()
    tag(".", "-o", out)
    assert (json.loads(first)["id"], out.read_text()) == ("a", first)


def test_files_of_one_name_get_their_folders_into_their_ids(tag, tmp_path):
    for name in ("a/1.txt", "b/1.txt", "b/2.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("TP53")
    assert [id_ for id_, _ in rows(tag("a/1.txt", "b"))] == ["a/1", "b/1", "2"]


def test_a_broken_link_in_a_folder_is_reported(tag, tmp_path):
    (tmp_path / "a.txt").symlink_to("absent")
    assert "a.txt: No such file" in tag.refusal(".")


def test_a_table_that_is_read_as_text_gets_a_note(tag, tmp_path):
    (tmp_path / "excel.txt").write_text("1\tTP53\tx\n2\tasthma\ty\n")
    (tmp_path / "prose.txt").write_text("TP53, a gene\nin asthma\n")
    result = tag.run("excel.txt", "prose.txt")
    [note] = result.stderr.splitlines()
    assert note.startswith("excel.txt: read as one text") and note.endswith("use --from tsv")


def test_notes_name_the_commands_own_options_and_warnings_outlast_quiet(tag):
    table = "pmid,title,remarks\n1,TP53,It was lost in the tumour.\n1,asthma,\n"
    said, *warnings = tag.run(stdin=table).stderr.splitlines()
    assert said == "stdin: read the text from 'title', and the id from 'pmid'"
    assert tag.run("-q", stdin=table).stderr.splitlines() == warnings
    assert "the prose in 'remarks'" in warnings[0] and warnings[0].endswith("with --text-columns")
    assert "no abstracts" in warnings[1] and "repeats the id" in warnings[2]


def test_an_encoding_can_be_named(tag, tmp_path):
    (tmp_path / "a.csv").write_bytes("id,text\n1,Sjögren’s TP53\n".encode("cp1252"))
    refusal = tag.run("-q", "a.csv").stderr
    assert "a.csv, line 2" in refusal and "with --encoding" in refusal
    assert rows(tag("a.csv", "--encoding", "windows-1252")) == [("1", "TP53")]


def test_documents_of_several_files_stay_apart(tag, tmp_path):
    names = ["a.csv", "b.csv", "x/b.csv", "a.txt", "a.html", "c.zip"]
    (tmp_path / "x").mkdir()
    for name in names:
        (tmp_path / name).write_text("text\nTP53\n")
    (tmp_path / "c.zip").write_bytes(zipped({"a.txt": "TP53"}))
    ids = ["a:1", "b.csv:1", "x/b.csv:1", "a.txt", "a.html", "c/a"]
    assert [id_ for id_, _ in rows(tag(*names))] == ids


def test_a_folder_of_pdfs_gives_pages_and_passes_over_what_holds_no_text(tag, tmp_path):
    (folder := tmp_path / "in" / "PMC1").mkdir(parents=True)
    (folder / "x.nxml").write_bytes(sample("jats", "BRCA1"))
    (folder / "main.pdf").write_bytes(sample("pdf", "BRCA1"))
    (tmp_path / "in" / "a.pdf").write_bytes(pdf_of("(TP53) Tj", "(asthma) Tj"))
    (tmp_path / "in" / "scan.pdf").write_bytes(pdf_of(""))
    for _ in range(2):  # The second run knows the first one's output.
        result = tag.run("in", "-o", "in/out.csv")
        found = csv.DictReader((tmp_path / "in" / "out.csv").read_text().splitlines())
        assert [(row["document"], row["text"], row["page"]) for row in found] == [
            ("x", "BRCA1", ""),
            ("a", "TP53", "1"),
            ("a", "asthma", "2"),
        ]
        assert result.returncode == 0
        assert "scan.pdf is a PDF with no text" in result.stderr and "main.pdf" in result.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named(tag):
    assert "cannot write /dev/full: No space left" in tag.refusal("-o", "/dev/full", stdin="TP53")


def test_the_outputs_extension_chooses_format_and_compression(tag, tmp_path):
    tag("-o", "out.json.gz", stdin="1\tTP53\t\n2\tasthma\t\n")
    collection = json.loads(gzip.decompress((tmp_path / "out.json.gz").read_bytes()))
    assert [document["id"] for document in collection["documents"]] == ["1", "2"]
    tag("--to", "brat", "-o", "brat", stdin="TP53")
    assert (tmp_path / "brat" / "stdin.ann").read_text().startswith("T1\tGENE 0 4\tTP53")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["brat", "out.json.gz"]


def test_a_device_is_written_to_and_not_replaced(tag, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    tag("-o", "pipe", stdin="TP53")
    assert rows(os.read(reader, 4096).decode()) == [("stdin", "TP53")]
    os.close(reader)


def test_columns_can_be_named(tag):
    table = "Key,Notes,Title\nk1,asthma,TP53\n"
    output = tag("--from", "csv", "--id-column", "key", "--text-columns", "notes", stdin=table)
    assert rows(output) == [("k1", "asthma")]


def test_a_bad_record_stops_the_run_or_is_skipped(tag, tmp_path):
    (tmp_path / "in.tsv").write_bytes(b"1\tTP53\t\n2\t\xff\t\n3\tasthma\t\n")
    assert "in.tsv, line 2: this is not UTF-8" in tag.refusal("in.tsv", "-o", "out.tsv")
    assert [path.name for path in tmp_path.iterdir()] == ["in.tsv"]

    stopped = tag.run("in.tsv", "--to", "bioc-xml")
    assert b"<id>1</id>" in stopped.stdout
    assert b"</collection>" not in stopped.stdout

    (tmp_path / "broken.xml").write_text("<PubmedArticleSet><PubmedArticle>")
    skipping = tag.run("broken.xml", "in.tsv", "--on-error", "skip")
    assert skipping.returncode == 0
    assert rows(skipping.stdout.decode()) == [("1", "TP53"), ("3", "asthma")]
    assert skipping.stderr.count("Skipped: ") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.txt"], "absent.txt: No such file"),
        (["--types", "GENES"], "unknown type 'GENES'"),
        (["--dictionary", "in.txt"], "in.txt"),
        (["in.txt", "-o", "in.txt"], "both an input and the output"),
        (["in.txt", "-o", "absent/out.tsv"], "no such folder"),
        (["in.txt", "-o", "empty"], "is a folder"),
        (["in.txt", "-o", "out.xlsx"], "name one with --to"),
        (["in.txt", "-o", "/"], "is a folder"),
        (["in.txt", "-o", "out.parquet.gz"], "take .gz off the name"),
        (["in.txt", "--scheduler", "wrong://127.0.0.1:1"], "unknown address scheme"),
        (["--pmids", "in.txt", "-o", "in.txt"], "both an input and the output"),
        (["empty"], "holds no file to read"),
        (["--pmids", "in.txt"], "in.txt, line 1: 'TP53' is not a PMID"),
        (["--pmids", ""], "lists no PMID"),
        (["--pipeline", "in.txt", "--overlaps"], "go in its step `entities`"),
    ],
)
def test_bad_input_gets_one_line(tag, tmp_path, arguments, cause):
    (tmp_path / "in.txt").write_text("TP53")
    (tmp_path / "empty").mkdir()
    assert cause in tag.refusal(*arguments)


def test_pmids_from_the_command_and_from_a_file(tag, tmp_path):
    (tmp_path / "ids.csv").write_bytes(b'\xef\xbb\xbfPMID\r\n"404"\r\nPMID: 11\r\n')
    with Efetch() as ncbi:
        ncbi.add(11, "TP53", "in asthma")
        ncbi.add(12, "BRCA1")
        arguments = "--pmids", "12", "--pmids", "ids.csv", "--on-error", "skip"
        result = tag.run(*arguments, env={"MAMBA_EFETCH_URL": ncbi.url})
    assert rows(result.stdout.decode()) == [("12", "BRCA1"), ("11", "TP53"), ("11", "asthma")]
    assert "Skipped: PMID 404: not found" in result.stderr


def test_a_pipeline_uses_the_files_own_entities_and_prints_timings(tag, tmp_path):
    (tmp_path / "p.yaml").write_text("given: [entities]\nsteps: [sentences, pairs]")
    gold = "1|t|Foo binds bar\n1|a|\n1\t0\t3\tFoo\tGene\tX:1\n1\t10\t13\tbar\tGene\tX:2\n"
    result = tag.run("--pipeline", "p.yaml", "--timings", stdin=gold)
    [pair] = json.loads(result.stdout)["layers"]["pairs"]
    assert pair["features"]["second"]["ids"] == ["X:2"]
    steps = [line.split()[:2] for line in result.stderr.splitlines()[1:]]
    assert steps == [["sentences", "1"], ["pairs", "1"], ["(writing)", "1"]]


def test_checkpoints_are_deleted_only_once_their_output_is_there(tag, tmp_path):
    (tmp_path / "a.yaml").write_text("steps: [entities, write_checkpoints: {routing_key: k}]")
    (tmp_path / "b.yaml").write_text(
        "steps: [read_checkpoints: {routing_key: k}, 'tests.pipeline.steps:Fragile']"
    )
    tag("--pipeline", "a.yaml", stdin="1\tTP53\t\n2\tpoison\t\n3\tasthma\t\n")
    assert "document '2' failed" in tag.refusal("--pipeline", "b.yaml", "-o", "out.tsv")
    tag("--pipeline", "b.yaml", "-o", "out.tsv", "--on-error", "skip")
    assert rows((tmp_path / "out.tsv").read_text()) == [("1", "TP53"), ("3", "asthma")]
    again = tag.run("--pipeline", "b.yaml", "--on-error", "skip")
    assert (again.stdout, again.stderr.count("document '2' failed")) == (b"", 1)
