import re

import pytest

from mamba.jobs.sources import DocumentSources, fetch_pubmed
from mamba.outbound import AddressPolicy, HttpClient
from mamba.sources import Missing, Pmc, PubMed, SourceSettings
from mamba.sources.settings import NcbiSettings, Retries
from tests.jobs.mocks import Answer, Efetch
from tests.shared_data import shared


@pytest.fixture
def efetch():
    with Efetch() as efetch:
        efetch.add(1, "One", "First.")
        yield efetch


def settings_for(efetch, **ncbi):
    ncbi = {"api_key": "hush", "email": "", "requests_per_second": 1000, **ncbi}
    return SourceSettings(NcbiSettings(url=efetch.url, **ncbi), downloads=Retries(2, 0.001))


def sources_for(efetch, folder, **ncbi):
    client = HttpClient(AddressPolicy([efetch.host]))
    return DocumentSources(client, folder, settings_for(efetch, **ncbi))


def test_ids_keep_the_callers_spelling_and_only_real_ones_are_sent(efetch, tmp_path):
    sources = sources_for(efetch, tmp_path, email="me@example.org")
    found = sources.get(PubMed(), ["PMID: 01", "2", "1&db=pmc"])
    assert (found[0].id, found[0].text) == ("PMID: 01", "One First.")
    assert found[1:] == [
        Missing("2", f"not found on {efetch.host}"),
        Missing("1&db=pmc", "not a valid id for its source"),
    ]
    [form] = efetch.forms
    sender = {"tool": "mamba-ner", "email": "me@example.org", "api_key": "hush"}
    assert form == {"db": "pubmed", "id": "1,2", "retmode": "xml", **sender}


@pytest.mark.parametrize(
    "answer",
    [
        Answer(b'{"error": "API key invalid", "api-key": "hush"}'),
        Answer(b'{"error": "API rate limit exceeded", "api-key": "hush"}', 429),
        Answer(b"<eFetchResult><ERROR>Bad key hush</ERROR></eFetchResult>", 400),
        Answer(b"<PubmedArticleSet><ERROR>Backend failed</ERROR></PubmedArticleSet>"),
        Answer(b"<!DOCTYPE html><html><body>Temporarily unavailable</body></html>"),
        Answer(b"<PubmedArticleSet><PubmedArticle>"),
        Answer(b""),
    ],
)
def test_an_error_is_retried_and_is_never_an_empty_result(efetch, tmp_path, answer):
    sources = sources_for(efetch, tmp_path)
    efetch.script += [answer] * 3
    [failed] = sources.get(PubMed(), ["1"])
    assert re.search("sent an error|HTTP status", failed.reason)
    assert "hush" not in failed.reason
    assert sources.get(PubMed(), ["1"])[0].text == "One First."


def test_pubmed_and_pmc_share_one_rate_limit_and_wait_outside_the_step(efetch, tmp_path):
    sources = sources_for(efetch, tmp_path, requests_per_second=0.001)
    assert sources.start(PubMed(), ["1"]).step() is None
    assert sources.start(Pmc(), ["1"]).step() > 900
    assert sources.start(PubMed(), ["1"]).step() is None, "the cache needs no turn"
    assert len(efetch.calls) == 1


@pytest.mark.parametrize("sample", ["2024", "structured", "inline_mathml"])
def test_real_pubmed_replies(efetch, tmp_path, sample):
    body = shared(f"data/formats/pubmed_efetch_{sample}.xml").read_bytes()
    pmids = re.findall(r"<MedlineCitation[^>]*>\s*<PMID[^>]*>(\d+)", body.decode())
    efetch.script.append(Answer(body))
    found = list(fetch_pubmed(pmids, tmp_path, settings_for(efetch)))
    assert [document.id for document in found] == pmids != []
    assert all(document.sections[0].name == "title" for document in found)


def test_a_real_pmc_article_with_or_without_its_prefix(efetch, tmp_path):
    text = shared("data/formats/pmc_jats.nxml").read_text()
    efetch.pmc["3460867"] = text[text.index("<article ") :]
    first, second = sources_for(efetch, tmp_path).get(Pmc(), ["PMC3460867", "3460867"])
    assert (first.id, second.id, first.text) == ("PMC3460867", "3460867", second.text)
    assert {"title", "abstract", "body"} <= {section.name for section in first.sections}
    assert efetch.forms[0]["id"] == "3460867"
