import bz2
import gzip
import lzma
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from mamba.cli import main

REQUIRED = ["--entities=entities.tsv", "--names=names.tsv", "--types=types.tsv"]


def lines(*texts):
    return "".join(f"PMID:{n}|DOI:10.1/x\ta\tj\t2000\t{text}\n" for n, text in enumerate(texts, 1))


def run(documents, /, *flags, **files):
    for name, content in files.items():
        Path(f"{name}.tsv").write_text(content)
        flags += (f"--{name.replace('_', '-')}={name}.tsv",)
    arguments = ["tagcorpus", *REQUIRED, *flags]
    return CliRunner().invoke(main, arguments, input=documents, catch_exceptions=False)


def rows(text):
    return [line.split("\t") for line in text.splitlines()]


def found(*texts, flags=(), **files):
    result = run(lines(*texts), *flags, **files)
    assert result.exit_code == 0, result.stderr
    return [f"{row[0]} {row[5]} {row[7]}" for row in rows(result.stdout)]


def pairs(*texts, flags=(), **files):
    found(*texts, flags=["--out-pairs=pairs.tsv", *flags], **files)
    return {(int(i), int(j)): rest for i, j, *rest in rows(Path("pairs.tsv").read_text())}


def test_offsets_are_bytes_from_the_fifth_column():
    result = run(lines("α gout\t\tNo. 😀 x. Lung cancer"), "--out-segments=segments.tsv")
    assert result.stdout == "1\t1\t1\t3\t6\tgout\t-26\t3\n1\t3\t2\t21\t31\tLung cancer\t-26\t4\n"
    assert Path("segments.tsv").read_text() == "1\t1\t1\t0\t7\n1\t3\t1\t9\t20\n1\t3\t2\t21\t32\n"


def test_sentences():
    parts = ["1. See e.g. Li et al. 2001, i.e. This.", 'Is it "so?"', "2 did (a. b).", "End"]
    text = "  ".join(parts)
    run(lines(text), "--out-segments=segments.tsv")
    assert [text[int(r[3]) : int(r[4])] for r in rows(Path("segments.tsv").read_text())] == parts


def test_no_match_crosses_a_sentence_or_a_paragraph():
    names = "4\tlung cancer\n3\tsubsp. Major\n"
    assert found("lung\tcancer subsp. Major", "subsp. major", names=names) == ["2 subsp. major 3"]


def test_a_name_may_have_fifteen_tokens():
    names = f"3\t{'xy ' * 15}\n4\t{'yz ' * 16}\n"
    assert found("xy " * 15 + "yz " * 16, names=names) == [f"1 {'xy ' * 14}xy 3"]


def test_bytes_that_are_not_utf8_count_as_they_stand():
    assert rows(run(b"PMID:1\t\t\t\tcaf\xe9 \xce\xb1 gout\r\n").stdout)[0][3:6] == [
        "8",
        "11",
        "gout",
    ]


def test_skipped_lines_are_counted():
    result = run(lines("gout") * 3 + "\nid\t\t\t\tgout\nPMID:2\tgout\n")
    assert len(rows(result.stdout)) == 1
    assert "skipped 2 lines with a key seen before" in result.stderr
    assert "skipped 1 line without a key" in result.stderr
    assert "skipped 1 line without a fifth" in result.stderr


def test_files_may_be_compressed():
    Path("documents.tsv.gz").write_bytes(gzip.compress(lines("gout").encode()))
    run("", "--documents=documents.tsv.gz", "--out-matches=matches.tsv")
    assert rows(Path("matches.tsv").read_text())[0][5] == "gout"


@pytest.mark.parametrize(("suffix", "codec"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_outputs_are_compressed_as_their_names_ask(suffix, codec):
    tables = ("matches", "segments", "pairs")
    for ending in ("", suffix):
        run(lines("aspirin in gout"), *(f"--out-{table}={table}{ending}" for table in tables))
    for table in tables:
        unpacked = codec.decompress(Path(table + suffix).read_bytes())
        assert unpacked == Path(table).read_bytes() != b""


def test_the_file_on_standard_input_is_not_overwritten():
    documents = Path("documents.tsv")
    documents.write_text(lines("gout"))
    command = [sys.executable, "-m", "mamba", "tagcorpus", *REQUIRED, f"--out-matches={documents}"]
    with documents.open() as stream:
        result = subprocess.run(command, stdin=stream, capture_output=True, text=True)
    assert "documents.tsv is both an output and standard input" in result.stderr
    assert documents.read_text() == lines("gout")


def test_stop_lists():
    lists = {"stopwords": "gout\tt\n", "local_stopwords": "gout\t2\tf\nGout\t2\tyes\n"}
    assert found("gout Gout", "gout Gout", **lists) == ["1 Gout 3", "2 gout 3"]


def test_autodetect_and_tokenize_characters():
    assert found("mouse ABC1") == ["1 ABC1 1"]
    assert found("mouse ABC1", "ABC1", flags=["--autodetect"]) == [
        "1 ABC1 1",
        "1 ABC1 2",
        "2 ABC1 1",
    ]
    assert found("pseudogouty", flags=["--tokenize-characters"]) == ["1 gout 3"]


def test_narrowing():
    assert found("podagra, gout") == ["1 podagra 3", "1 gout 3"]
    assert found("podagra, ASA") == ["1 podagra 3", "1 podagra 4", "1 ASA 4"]


def test_groups_are_reported_and_settle_ambiguity():
    shared, apart = "3\t8\n4\t8\n", "3\t8\n"
    assert found("gout", groups=shared) == ["1 gout 3", "1 gout 8"]
    assert found("podagra", groups=shared) == ["1 podagra 3", "1 podagra 4", "1 podagra 8"]
    assert found("podagra", groups=apart) == []
    assert found("ASA", "ASA disease", groups=apart) == ["2 ASA 4", "2 disease 8"]


def test_pair_scores():
    scores = pairs("aspirin for gout", "aspirin helps. Gout\tlung cancer", "gout, lung cancer")
    assert {pair: row[2:] for pair, row in scores.items()} == {
        (3, 4): ["4.200000"] * 4,
        (3, 5): ["7.200000", "6.200000", "7.200000", "6.200000"],
        (4, 5): ["7.200000", "1.000000", "7.200000", "1.000000"],
    }
    assert scores[3, 5][:2] == [f"{6.2**0.6:f}", "1.000000"]


def test_weights_and_type_pairs():
    flags = ["--document-weight=0", "--paragraph-weight=3", "--sentence-weight=1"]
    flags += ["--normalization-factor=0"]
    scores = pairs("ABC1 aspirin gout\tlung cancer", flags=flags, type_pairs="-1\t-26\n")
    assert scores == {(3, 5): ["1.000000"] * 2 + ["4.000000"] * 4}


def test_the_entities_of_one_match_are_no_pair():
    assert pairs("podagra") == {}
    assert list(pairs("podagra, podagra")) == [(3, 4)]


def test_threads_change_nothing():
    texts = [f"gout {'x' * (n % 7)} aspirin" for n in range(1500)]
    assert found(*texts, flags=["--threads=3"]) == found(*texts, flags=["--threads=1"])


def test_the_dictionary_is_compiled_once_and_again_when_it_changes(folder):
    assert "compiling" in run(lines("gout")).stderr
    assert run(lines("gout")).stderr == ""
    assert found("gout flu", names="3\tflu\n") == ["1 flu 3"]
    assert len(list(folder.glob("cache/*.mdx"))) == 1


@pytest.mark.parametrize(
    ("flags", "files", "cause"),
    [
        (["--names=absent.tsv"], {}, "absent.tsv"),
        (["--out-matches=names.tsv"], {}, "--out-matches and --names are the same file"),
        (["--out-pairs=no/pairs.tsv"], {}, "no/pairs.tsv: No such file"),
        (["--sentence-weight=nan"], {}, "not a finite number"),
        (["--threads=0"], {}, "--threads"),
        ([], {"types": "-1\nDISEASE\n"}, "types.tsv, line 2: expected a numeric type"),
        ([], {"types": "9606 -26\n"}, "types.tsv, line 1: expected a numeric type"),
        ([], {"types": "\n"}, "lists no type"),
        ([], {"type_pairs": ""}, "lists no pair"),
        ([], {"type_pairs": "-1,-26\n"}, "line 1: expected two numeric types"),
        ([], {"documents": "PMID:1,,,,gout\n"}, "holds no document"),
    ],
)
def test_bad_input_is_named(flags, files, cause):
    result = run(lines("gout"), *flags, **files)
    assert result.exit_code != 0
    assert cause in result.stderr.splitlines()[-1]


def test_a_dictionary_file_may_be_a_pipe(folder):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=["gout\tt\n"], daemon=True).start()
    assert found("gout and aspirin", flags=["--stopwords=pipe"]) == ["1 aspirin 5"]
    assert not list(folder.glob("cache/*.mdx"))


def test_the_null_device_is_an_empty_list():
    assert found("gout", flags=[f"--stopwords={os.devnull}"]) == ["1 gout 3"]


def test_a_row_that_is_not_utf8_is_reported_and_the_rest_is_used():
    Path("names.tsv").write_bytes(b"3\tcaf\xe9\n3\tgout\n")
    result = run(lines("gout"))
    assert "names.tsv, line 1: skipped a row with bytes that are not UTF-8" in result.stderr
    assert "\tgout\t" in result.stdout


def test_the_old_index_stays_if_compiling_fails(folder):
    run(lines("gout"))
    compiled = list(folder.glob("cache/*.mdx"))
    Path("names.tsv").write_bytes("3\tgout\n".encode("utf-16"))
    assert "names.tsv, line 1: this is not UTF-8" in run(lines("gout")).stderr
    assert list(folder.glob("cache/*.mdx")) == compiled != []


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_carriage_return_inside_a_text_does_not_end_it(ending):
    result = run(lines("Ratio\r1:2 in gout", "aspirin").replace("\n", ending).encode())
    assert result.stdout == "1\t1\t1\t13\t16\tgout\t-26\t3\n2\t1\t1\t0\t6\taspirin\t-1\t5\n"
    assert "skipped" not in result.stderr
