"""PubMed files that are long enough to be cut into runs."""

import gzip
import json

import pytest

from mamba.corpus.inputs import File
from mamba.corpus.pubmed import survey
from mamba.errors import InputError
from mamba.formats import ReadOptions
from tests.jobs.mocks import pubmed_article
from tests.pipeline.samples import pubmed_xml, rows

AUTHORS = f"<AuthorList>{'<Author><LastName>Asthma</LastName></Author>' * 200}</AuthorList>"


def article(pmid, name="TP53"):
    text = pubmed_article(pmid, name, "é words " * 300)
    return (
        text.replace("</Article>", f"<Journal><Title>Gut</Title></Journal>{AUTHORS}</Article>")
        + "\n"
    )


def test_any_number_of_cores_and_the_plain_reader_give_one_output(tag, tmp_path):
    xml = pubmed_xml(*map(article, range(1, 601)), article(7, "BRCA1"), deleted=[599])
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(xml.encode(), 1))
    latin = f'<?xml version="1.0" encoding="ISO-8859-1"?>{xml}'
    (tmp_path / "b.xml").write_text(latin, "latin-1")
    output = tag("a.xml.gz", "--threads", 3, "--to", "jsonl")
    assert output == tag("a.xml.gz", "--threads", 1, "--to", "jsonl")
    assert output == tag("b.xml", "--threads", 1, "--to", "jsonl")
    ids = [int(json.loads(line)["id"]) for line in output.splitlines()]
    assert ids == [*range(1, 7), *range(8, 599), 600, 7]


def test_many_files_are_read_by_the_workers(tag, tmp_path):
    (tmp_path / "in").mkdir()
    for file in range(16):
        xml = pubmed_xml(*map(article, range(10 * file + 1, 10 * file + 12)), deleted=[10 * file])
        (tmp_path / "in" / f"pubmed25n{file:04}.xml").write_text(xml)
    kept = [pmid for pmid in range(1, 162) if pmid % 10 or pmid == 160]
    assert rows(tag("in", "--threads", 2)) == [(str(pmid), "TP53") for pmid in kept]


def test_a_fault_among_the_authors_is_reported_with_its_line(tag, tmp_path):
    articles = [*map(article, range(1, 401)), article(1, "BRCA1")]
    articles[349] = articles[349].replace("Asthma", "A & B", 1)
    (tmp_path / "a.xml").write_text(pubmed_xml(*articles))
    assert "a.xml, line 350: broken XML" in tag.refusal("a.xml", "-o", "out.tsv")
    # What lies after the fault is not read, and so revises nothing.
    result = tag.run("a.xml", "--on-error", "skip")
    assert rows(result.stdout.decode()) == [(str(pmid), "TP53") for pmid in range(1, 350)]


@pytest.mark.parametrize("start", [0, 1, 250, 400])
def test_a_file_can_be_resumed_at_any_record(tmp_path, start):
    path = tmp_path / "a.xml"
    path.write_text(pubmed_xml(*map(article, range(1, 401))))
    _, cut = survey(File(path, "a.xml", "pubmed-xml", ReadOptions(), path.stat().st_size, None))
    found = [(number, record.id) for number, record, _ in cut.records(start)]
    assert found == [(number, str(number + 1)) for number in range(start, 400)]

    path.write_text(pubmed_xml(*map(article, range(1, 402))))
    with pytest.raises(InputError, match=r"a\.xml has changed"):
        list(cut.records())
