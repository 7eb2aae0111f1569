import gzip
import zlib

import pytest

from mamba.jobs import DocumentSources
from mamba.outbound import AddressPolicy, HttpClient
from mamba.sources import (
    DocumentServer,
    Missing,
    Pmc,
    PubMed,
    Record,
    SourceSettings,
    current_numbers,
)
from mamba.sources.settings import NcbiSettings, Retries
from tests.jobs.mocks import Answer, Mock, pubmed_article

TEXT = " ".join(f"word{number}" for number in range(2000))
TSV = f"1\tT\t{TEXT}\n".encode()
XML = f"<PubmedArticleSet>{pubmed_article(1, 'T', TEXT)}</PubmedArticleSet>".encode()
WITHHELD = b"""<pmc-articleset><article><front><article-meta>
<article-id pub-id-type="pmcid">PMC1</article-id>
<title-group><article-title>TP53</article-title></title-group>
</article-meta></front></article></pmc-articleset>"""
WIRES = {
    "gzip": (gzip.compress, {"Content-Encoding": "gzip"}),
    "members": (
        lambda b: gzip.compress(b[:9]) + gzip.compress(b[9:]),
        {"Content-Encoding": "gzip"},
    ),
    "deflate": (zlib.compress, {"Content-Encoding": "deflate"}),
    "bare": (lambda b: zlib.compress(b, wbits=-15), {"Content-Encoding": "deflate"}),
    "chunked": (lambda b: b"%x\r\n%b\r\n0\r\n\r\n" % (len(b), b), {"Transfer-Encoding": "chunked"}),
    "plain": (bytes, {}),
}


@pytest.fixture
def host():
    with Mock() as host:
        yield host


@pytest.fixture
def sources(host, tmp_path):
    ncbi = NcbiSettings(url=host.url, requests_per_second=1000)
    settings = SourceSettings(ncbi, downloads=Retries(retry_seconds=0.001))
    return DocumentSources(HttpClient(AddressPolicy([host.host])), tmp_path, settings)


@pytest.mark.parametrize("wire", WIRES)
@pytest.mark.parametrize("body", [TSV, XML], ids=["tsv", "ncbi"])
def test_a_cut_reply_is_asked_for_again(host, sources, wire, body):
    encode, headers = WIRES[wire]
    sent = encode(body)
    host.script += [Answer([part], headers=headers) for part in (sent[: len(sent) // 2], sent)]
    [found] = sources.get(DocumentServer(host.url) if body is TSV else PubMed(), ["1"])
    assert (found.text, len(host.calls)) == (f"T {TEXT}", 2)


def test_a_reply_that_never_shows_its_end_is_flagged_and_not_cached(host, sources):
    host.answer = lambda _: Answer([b"1\tT\tA"])
    for calls in (2, 4):
        assert "may be missing" in sources.get(DocumentServer(host.url), ["1"])[0].warning
        assert len(host.calls) == calls


@pytest.mark.parametrize("inner", ["\r", "\n", "\r\n", "\n\n", "\rx\t"])
@pytest.mark.parametrize("end", ["\r", "\n", "\r\n"])
def test_a_line_break_in_an_abstract_is_text(inner, end):
    found = DocumentServer("").parse(f"1\tT\tA{inner}B{end}2\tU\tC{end}".encode(), {"1", "2"})
    assert found == [Record.titled("1", "T", f"A{inner}B"), Record.titled("2", "U", "C")]


def test_text_that_is_not_utf8_fails_its_own_document():
    bad, good = DocumentServer("").parse(b"1\tSj\xf6gren\n2\tSj\xc3\xb6gren\n")
    assert isinstance(bad, Missing) and good.text == "Sjögren"


def test_withheld_text_has_a_warning_also_from_the_cache(host, sources, monkeypatch):
    host.answer = lambda _: Answer(WITHHELD)
    [fresh] = Pmc().parse(WITHHELD)
    assert "full text is missing" in fresh.warning
    as_first_released = Record(fresh.id, fresh.text, fresh.sections, {"pmcid": "PMC1"})
    monkeypatch.setattr(Pmc, "parse", lambda *_: [as_first_released])
    sources.get(Pmc(), ["PMC1"])
    assert (sources.get(Pmc(), ["PMC1"]), len(host.calls)) == ([fresh], 1)


def test_a_damaged_local_copy_is_passed_over(host, sources, tmp_path):
    (tmp_path / "pubmed.sqlite").write_text("garbage " * 999)
    host.answer = lambda _: Answer(XML)
    assert sources.get(PubMed(), ["1"])[0].text == f"T {TEXT}"


def test_the_latest_record_of_a_pmid_counts():
    changes = [("1", 2, 0), ("1", 1, 1), ("2", 1, 2), ("2", 1, None), ("3", 1, 3), ("3", 1, 4)]
    assert current_numbers(changes) == {0, 4}
