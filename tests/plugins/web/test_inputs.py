"""Files, PMIDs and long texts, and what the page says when they fail."""

import gzip
import re
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.hostile.samples import pdf_of
from tests.jobs.mocks import Answer, Mock, pubmed_article
from tests.servers import wait_until


def jobs_of(server):
    return server.get("/v1/jobs").json()["jobs"]


def test_dropped_files_are_read_in_their_own_formats(visitor):
    xml = f"<PubmedArticleSet>{pubmed_article(7, '😀 cystic', 'fibrosis, lung')}</PubmedArticleSet>"
    visitor.drop(
        {
            "notes é&.txt": "\ufeff😀 TP53\r\n\r\nasthma".encode(),
            "baseline.xml.gz": gzip.compress(xml.encode()),
            "export.txt": b"8|t|On aspirin\n8|a|In zebrafish\n",
            "page.html": b"<p>ins<b>ulin</b><script>asthma</script>",
        }
    )
    visitor.sees("TP53", "asthma", "lung", "aspirin", "zebrafish", "insulin")
    expect(visitor.page.locator("#reader h3")).to_have_text(
        [
            "notes é& · notes é&.txt",
            "PMID 7 · baseline.xml.gz",
            "PMID 8 · export.txt",
            "page · page.html",
        ]
    )
    expect(visitor.page.locator("#reader .title")).to_have_text(["😀 cystic", "On aspirin"])
    expect(visitor.summary).to_contain_text("in 4 documents from 4 files")


def test_what_cannot_be_read_is_named_and_the_rest_is_shown(visitor):
    files = {
        "paper.pdf": b"%PDF-1.7",
        "latin.txt": "café".encode("latin-1"),
        "empty.txt": b"",
        "huge.txt": b"x" * 2_100_000,
        "rows.jsonl": b'{"id": "1", "text": "lung"}\n{broken\n',
    }
    with visitor.page.expect_file_chooser() as chooser:
        visitor.button("Open a file…").click()
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
    expect(visitor.problems.locator("li")).to_contain_text(
        ["paper.pdf is a PDF", "UTF-8", "empty.txt: It holds no text", "takes 2 MB", "rows.jsonl"]
    )
    visitor.sees("lung")


def test_notes_and_refusals_name_no_option_that_the_page_lacks(visitor):
    visitor.drop(
        {
            "a.csv": b"pmid,abstract,remarks\n1,lung,It was lost in the tumour.\n",
            "b.csv": "id,text\n1,café\n".encode("latin-1"),
            "c.csv": b"key,words\n1,a\n",
            "d.pdf": pdf_of("(No name.) Tj", "(asthma) Tj"),
        }
    )
    visitor.sees("lung", "asthma")
    expect(visitor.page.locator("#notes li")).to_have_text(
        [
            "a.csv: did not read the prose in 'remarks';"
            " rename the one that holds the text to 'text', or choose the columns below",
            "a.csv: read the text from 'abstract', and the id from 'pmid'",
            "b.csv: read the text from 'text', and the id from 'id'",
        ]
    )
    expect(visitor.problems.locator("li")).to_have_text(
        [
            re.compile("b.csv, line 2: .* as UTF-8, or choose its encoding below$"),
            re.compile("c.csv.* to 'text', or choose the columns below$"),
        ]
    )
    visitor.marks.last.click()
    expect(visitor.details).to_contain_text("on page 2")


def test_pmids_are_taken_as_people_write_them(visitor, efetch):
    efetch.add(11, "TP53 <i>here</i>", "😀 asthma")
    efetch.add(12, "lung")
    visitor.fetch("PMID: 11; https://pubmed.ncbi.nlm.nih.gov/12/?from=x, 11 13 14.")
    visitor.sees("TP53", "asthma", "lung")
    expect(visitor.problems).to_contain_text("PMID 13, PMID 14: not ")
    link = visitor.page.get_by_role("link", name="PMID 11")
    expect(link).to_have_attribute("href", "https://pubmed.ncbi.nlm.nih.gov/11/")

    visitor.fetch("""['12', "11"] (PMID 12) pubmed.ncbi.nlm.nih.gov/11/""")
    visitor.sees("lung", "TP53", "asthma")

    visitor.fetch("11 10.1000/182")
    expect(visitor.error).to_contain_text("“10.1000/182” is not a PMID")


@pytest.fixture
def held_back(efetch):
    """Until it is set, NCBI does not answer for the PMIDs that end in 999."""
    release = threading.Event()

    def answer(call):
        if b"999&" in call.body:
            release.wait()
        return efetch.default_answer(call)

    efetch.answer = answer
    yield release
    release.set()
    efetch.answer = efetch.default_answer


def start_two_batches(visitor, efetch, last):
    pmids = range(last - 209, last + 1)
    for pmid in pmids:
        efetch.add(pmid, "TP53")
    visitor.fetch(" ".join(map(str, pmids)))
    expect(visitor.page.locator("#working")).to_contain_text("105 of 210 articles")
    expect(visitor.marks).to_have_count(105)


def test_a_job_shows_progress_and_early_results(visitor, server, efetch, held_back):
    start_two_batches(visitor, efetch, 1999)
    assert visitor.page.locator("#progress").evaluate("bar => bar.position") == 0.5
    held_back.set()
    expect(visitor.summary).to_have_text("210 mentions of 1 entity in 210 documents from PubMed")
    expect(visitor.page.locator("#working")).to_be_hidden()
    wait_until(lambda: not jobs_of(server), "the job to be deleted")


def test_stopping_keeps_the_results_so_far_and_ends_the_job(visitor, server, efetch, held_back):
    start_two_batches(visitor, efetch, 2999)
    visitor.button("Stop").click()
    expect(visitor.summary).to_contain_text("Stopped early. 105 mentions")
    wait_until(lambda: not jobs_of(server), "the job to be deleted")


def test_a_job_that_is_cancelled_elsewhere_says_so(visitor, server, efetch, held_back):
    start_two_batches(visitor, efetch, 3999)
    server.post(f"/v1/jobs/{jobs_of(server)[0]['id']}/cancel")
    expect(visitor.error).to_have_text("The job ended early: the job was cancelled")


def test_a_long_text_is_shown_in_pages(visitor):
    paragraph = f"😀 TP53 {'and so on ' * 100}\n\n"
    visitor.paste(paragraph * 500 + "asthma")
    expect(visitor.summary).to_have_text("501 mentions of 2 entities in your text")
    expect(visitor.page.locator("#pager")).to_contain_text("Page 1 of 2")
    on_first_page = visitor.marks.all_text_contents()
    visitor.names.get_by_text("Asthma").click()
    expect(visitor.page.locator("#pager")).to_contain_text("Page 2 of 2")
    assert on_first_page + visitor.marks.all_text_contents() == ["TP53"] * 500 + ["asthma"]


def test_a_long_text_gets_what_the_api_gives_for_all_of_it(visitor, server):
    text = "In cystic fibrosis (CF). " + f"{'So it goes. ' * 80}CF is cystic\nfibrosis. " * 300
    found = server.post("/v1/annotate", json={"text": text}).json()["annotations"]
    visitor.paste(text)
    expect(visitor.summary).to_have_text("602 mentions of 1 entity in your text")
    rows = visitor.download_rows("Mentions as CSV")
    assert [int(row["start"]) for row in rows] == [each["start"] for each in found]


def test_the_columns_of_a_table_can_be_chosen(visitor):
    page = visitor.page
    visitor.drop({"a.csv": b'key,"Findings, main",Other\nk1,lung,asthma\n'})
    expect(visitor.problems).to_contain_text("choose the columns below")
    visitor.button("Choose columns of a.csv").click()
    expect(page.locator("#column-list .muted")).to_have_text(["k1", "lung", "asthma"])
    visitor.button("Read these columns").click()
    expect(page.locator("#columns-error")).to_contain_text("at least one")
    page.get_by_label("Findings, main", exact=True).check()
    page.select_option("#id-column", "key")
    visitor.button("Read these columns").click()
    visitor.sees("lung")
    expect(page.locator("#notes")).to_contain_text("from 'Findings, main', and the id from 'key'")
    visitor.button("Choose columns of a.csv").click()
    page.get_by_label("Other", exact=True).check()
    visitor.button("Read these columns").click()
    visitor.sees("lung", "asthma")
    expect(page.locator("#reader h3")).to_have_text("k1 · a.csv")


def test_a_files_encoding_and_format_can_be_chosen(visitor):
    page = visitor.page
    visitor.drop({"a.txt": "café lung".encode("cp1252"), "b.txt": b"r1\tTP53\nr2\tasthma\n"})
    page.get_by_label("Encoding of a.txt").select_option("windows-1251")
    expect(page.locator("#reader")).to_contain_text("cafй")
    page.get_by_label("Encoding of a.txt").select_option("windows-1252")
    expect(page.locator("#reader")).to_contain_text("café")
    page.get_by_label("Format of b.txt").select_option("tsv")
    expect(page.locator("#reader h3")).to_have_text(["a · a.txt", "r1 · b.txt", "r2 · b.txt"])
    expect(visitor.problems).to_be_empty()


def test_only_a_number_that_is_a_pmid_is_linked_as_one(visitor):
    visitor.drop(
        {
            "a.csv": b"PMID,DOI,Title\n5,,lung\n,10.1000/a#b,lung\n",
            "b.csv": b"id,title\n12345678,lung\n",
            "c.csv": b"title,year\nlung,2020\n",
        }
    )
    expect(visitor.marks).to_have_count(4)
    assert visitor.page.locator("#reader a").evaluate_all("all => all.map(a => a.href)") == [
        "https://pubmed.ncbi.nlm.nih.gov/5/",
        "https://doi.org/10.1000/a%23b",
    ]


def test_a_refused_host_is_told_without_a_flag(visit, server_with):
    with server_with(allow_hosts=[]) as server:
        visitor = visit(server)
        visitor.fetch("11")
        expect(visitor.page.locator("#tag-view")).to_contain_text("use the config key allow_hosts")
        expect(visitor.page.locator("#tag-view")).not_to_contain_text("--allow-host")


def test_it_works_under_a_proxys_prefix_and_tells_when_the_proxy_fails(visit, server):
    def forward(call):
        media_type = {"Content-Type": call.headers.get("Content-Type")}
        path = call.path.removeprefix("/ner")
        reply = server.request(call.method, path, data=call.body, headers=media_type)
        return Answer(reply.content, headers={"Content-Type": reply.headers["Content-Type"]})

    with Mock(forward) as proxy:
        visitor = visit(SimpleNamespace(url=f"{proxy.url}/ner"))
        visitor.paste("TP53")
        visitor.sees("TP53")
        proxy.answer = lambda _: Answer(b"<h1>Bad Gateway</h1>", status=502)
        visitor.paste("asthma")
        expect(visitor.error).to_have_text("The server, or a proxy before it, answered 502.")
        visitor.sees()


def test_disabled_plugins_and_a_server_that_is_gone_are_told_in_words(visit, server_with):
    with server_with(disabled_plugins=["jobs", "becalm", "jensenlab"]) as server:
        visitor = visit(server, "#bookmarklet")
        expect(visitor.page.locator("#bookmarklet-error")).to_contain_text("“jensenlab”")
        visitor.page.get_by_role("link", name="Find names").click()
        visitor.fetch("11")
        expect(visitor.error).to_contain_text("needs the plugin “jobs”")
    visitor.paste("TP53")
    expect(visitor.error).to_contain_text("The server cannot be reached")
