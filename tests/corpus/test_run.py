import gzip
import json

import pytest

from tests.jobs.mocks import pubmed_article
from tests.pipeline.samples import pubmed_xml, rows
from tests.shared_data import shared


def test_several_workers_give_what_one_does(tag, corpus):
    assert rows(tag("in", "--threads", 3)) == corpus
    output = tag("in", "--threads", 3, "--to", "pubannotation")
    assert output == tag("in", "--threads", 1, "--to", "pubannotation")
    assert len(json.loads(output)) == len(corpus)


def test_a_reader_that_leaves_ends_the_run_quietly(tag, corpus):
    with tag.start("in", "--to", "jsonl", "--threads", 2) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("threads", [1, 2])
def test_revised_and_deleted_pmids_are_honoured_across_files(tag, tmp_path, threads):
    bulky = pubmed_article(9, "aspirin", "words " * 200_000)  # Enough to start workers for.
    first = [pubmed_article(pmid, "TP53") for pmid in (1, 2, 3, 4)]
    files = {
        "pubmed25n0001.xml": pubmed_xml(*first, pubmed_article(5, "asthma", version=2), bulky),
        "pubmed25n0002.xml": pubmed_xml(
            pubmed_article(1, "BRCA1"), pubmed_article(5, "TP53"), deleted=[2, 3]
        ),
        "pubmed25n0003.xml": pubmed_xml(pubmed_article(3, "asthma")),
        "other.tsv": "2\tcancer\t\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert rows(tag(*reversed(files), "--threads", threads)) == [
        ("2", "cancer"), ("3", "asthma"), ("1", "BRCA1"), ("4", "TP53"), ("5", "asthma"),
        ("9", "aspirin"),
    ]  # fmt: skip


def test_revisions_are_honoured_on_standard_input(tag):
    articles = pubmed_article(1, "TP53"), pubmed_article(2, "TP53"), pubmed_article(1, "asthma")
    xml = pubmed_xml(*articles, deleted=[2]).encode()
    assert rows(tag(stdin=gzip.compress(xml))) == [("1", "asthma")]


def test_real_files_of_every_format(tag):
    result = tag.run(shared("data/formats"), "--to", "jsonl")
    columns, titles, repeats = result.stderr.splitlines()
    assert result.returncode == 0
    assert "'Title'" in columns and "no abstracts" in titles and "repeat the id" in repeats
    documents = [json.loads(line) for line in result.stdout.splitlines()]
    found = [(d["text"], a) for d in documents for a in d["annotations"]]
    assert len(documents) > 100
    assert found
    assert all(text[a["start"] : a["end"]] == a["text"] for text, a in found)


def test_a_documents_warning_is_shown(tag, tmp_path):
    title = "<title-group><article-title>TP53</article-title></title-group>"
    (tmp_path / "withheld.xml").write_text(f"<article><front>{title}</front></article>")
    with tag.start("withheld.xml") as process:
        assert b"withheld: the full text is missing" in process.communicate()[1]
