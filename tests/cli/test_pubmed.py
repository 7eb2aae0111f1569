import gzip

from click.testing import CliRunner

from mamba.cli import main
from mamba.jobs.sources import fetch_pubmed
from mamba.sources import Missing, SourceSettings
from mamba.sources.settings import NcbiSettings
from tests.jobs.mocks import pubmed_article
from tests.shared_data import shared

OFFLINE = SourceSettings(NcbiSettings(enabled=False, url="http://127.0.0.1/"))
DELETE_2 = '<DeleteCitation><PMID Version="1">2</PMID></DeleteCitation>'


def write(path, *records):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(
        gzip.compress(f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>".encode())
    )
    return path


def pubmed(state, *arguments):
    return CliRunner().invoke(main, ["pubmed", *map(str, arguments), "--state-dir", str(state)])


def texts(state, *pmids):
    found = fetch_pubmed(pmids, state, OFFLINE)
    return [each.reason if isinstance(each, Missing) else each.text for each in found]


def test_revisions_and_deletions_hold_in_whatever_order_the_files_come(tmp_path):
    old = [pubmed_article(pmid, "Old") for pmid in (1, 2, 3)]
    baseline = write(tmp_path / "files" / "pubmed25n0001.xml.gz", *old)
    update = write(tmp_path / "files" / "pubmed25n1300.xml.gz", pubmed_article(1, "New"), DELETE_2)
    assert "1 citations, 1 deletions" in pubmed(tmp_path, "load", update).output
    assert pubmed(tmp_path, "load", baseline.parent).output.splitlines() == [
        f"{baseline}: 3 citations, 0 deletions",
        f"{update}: already loaded",
    ]
    *known, unknown = texts(tmp_path, "1", "2", "3", "4")
    assert known == ["New", "deleted from PubMed", "Old"]
    assert "ncbi.enabled" in unknown
    assert "2 citations, 1 deleted, 2 files" in pubmed(tmp_path, "info").output


def test_the_highest_version_of_a_citation_wins(tmp_path):
    versions = [pubmed_article(1, f"Version {n}", version=n) for n in (2, 1)]
    pubmed(tmp_path, "load", write(tmp_path / "a.xml.gz", *versions))
    assert texts(tmp_path, "1") == ["Version 2"]


def test_a_broken_file_is_named_and_loads_nothing(tmp_path):
    result = pubmed(tmp_path, "load", write(tmp_path / "a.xml.gz", pubmed_article(1, "T"), "<a>"))
    assert result.exit_code == 1
    assert "a.xml.gz" in result.stderr
    assert "0 citations, 0 deleted, 0 files" in pubmed(tmp_path, "info").output


def test_a_real_update_file(tmp_path):
    result = pubmed(tmp_path, "load", shared("data/formats/medline_2016_update.xml.gz"))
    assert ": 51 citations" in result.output
