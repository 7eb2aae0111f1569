"""The bookmarklet, on pages of another origin."""

import signal
from contextlib import ExitStack
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.jobs.mocks import Answer, Mock, serve_over_https
from tests.servers import ServerProcess

ARTICLE = """<!DOCTYPE html><meta charset="utf-8"><title>lung</title>
<h1>🧬 TP53 in 𝛼 asthma</h1>
<p id="split">In <i>cystic</i>
      fib<b>rosis</b>, &lt;p53 title="lung"&gt; &amp;aspirin; helps.</p>
<table><tr><td>cystic<td>fibrosis</table>
<p id="last" onclick="this.dataset.clicks = 1"><span>zebrafish</span> make insulin
<p hidden>asthma</p><p style="visibility: hidden">asthma</p>
<details><summary>More</summary>asthma<p>asthma</details><div hidden="until-found">asthma</div>
<input value="asthma"><textarea>asthma</textarea><div contenteditable>my private asthma</div>
"""
TEN_TYPES = (
    "In mice, Ins1 and ERK rose in the liver and in mitochondria. Statins and metformin slowed"
    " melanoma with BRAF V600E, as in HeLa cells."
)
NAMES = ["TP53", "aspirin", "asthma", "cystic fibrosis", "insulin", "insulin", "lung", "p53"]
_HIGHLIGHTED = r"""() => [...CSS.highlights].filter(([name]) => !name.endsWith("chosen"))
  .flatMap(([, ranges]) => [...ranges]).map(span => {
    const range = new Range();
    range.setStart(span.startContainer, span.startOffset);
    range.setEnd(span.endContainer, span.endOffset);
    return range.toString().replace(/\s+/g, " ");
  }).sort()"""


def address_from(page):
    return page.locator("#bookmarklet[href]").get_attribute("href")


@pytest.fixture(scope="module")
def address(context, server):
    with context.new_page() as page:
        page.goto(f"{server.url}/#bookmarklet")
        return address_from(page)


@pytest.fixture
def read(context):
    with ExitStack() as stack:

        def read(markup=ARTICLE, policy=None):
            headers = {"Content-Type": "text/html"}
            headers |= {"Content-Security-Policy": policy} if policy else {}
            site = stack.enter_context(Mock(lambda _: Answer(markup.encode(), headers=headers)))
            page = stack.enter_context(context.new_page())
            page.goto(site.url)
            return page

        yield read


@pytest.fixture(scope="module")
def starter(tmp_path_factory, context):
    """A server with the starter, and its bookmarklet."""
    with ServerProcess(tmp_path_factory.mktemp("starter")) as server, context.new_page() as page:
        page.goto(f"{server.url}/#bookmarklet")
        yield server, address_from(page)


def use(page, address):
    """As the browser opens a bookmark. Returns the panel's message."""
    page.context.new_cdp_session(page).send("Page.navigate", {"url": address})
    return page.locator("mamba-ner-panel [role=status]")


def highlighted(page):
    return page.evaluate(_HIGHLIGHTED)


def test_the_visible_names_are_highlighted_and_nothing_else_is_sent(read, address):
    page = read()
    with page.expect_request("**/GetMentions") as asked:
        expect(use(page, address)).to_have_text("9 mentions on this page")
    assert highlighted(page) == [*NAMES, "zebrafish"]
    assert parse_qs(asked.value.post_data)["document"][0].count("asthma") == 1
    link = page.get_by_role("link", name="MESH:D001241")
    expect(link).to_have_attribute("href", "https://meshb.nlm.nih.gov/record/ui?ui=D001241")

    page.get_by_role("checkbox", name="Disease 2").uncheck()
    assert set(NAMES) - set(highlighted(page)) == {"asthma", "cystic fibrosis"}


def test_the_page_keeps_its_nodes_handlers_and_form_state(read, address):
    page = read()
    page.fill("input", "half typed")
    page.evaluate(
        """window.changes = 0;
        new MutationObserver(() => changes++).observe(
          document.body, {subtree: true, childList: true, characterData: true, attributes: true})"""
    )
    expect(use(page, address)).to_contain_text("9 mentions")
    assert page.evaluate("changes") == 0
    page.click("#last span")
    expect(page.locator("#last")).to_have_attribute("data-clicks", "1")
    expect(page.locator("li[aria-current]")).to_contain_text("zebrafishOrganism")
    expect(page.locator("body input")).to_have_value("half typed")

    page.get_by_role("button", name="Close").click()
    expect(page.locator("mamba-ner-panel")).to_have_count(0)
    assert page.evaluate("CSS.highlights.size + document.adoptedStyleSheets.length") == 0


def test_a_selection_is_tagged_alone_and_replaces_an_earlier_run(read, address):
    page = read()
    expect(use(page, address)).to_contain_text("9 mentions")
    page.evaluate(
        """getSelection().setBaseAndExtent(
          document.querySelector("h1").firstChild, 8, document.querySelector("b").firstChild, 5)"""
    )
    expect(use(page, address)).to_have_text("2 mentions in the selection")
    assert highlighted(page) == ["asthma", "cystic fibrosis"]


def test_it_works_where_only_calls_are_allowed(read, address):
    policy = "default-src 'none'; connect-src *; require-trusted-types-for 'script'"
    page = read("<p>TP53", policy)
    expect(use(page, address)).to_have_text("1 mention on this page")
    expect(page.locator("mamba-ner-panel section")).to_have_css("position", "fixed")


def test_a_policy_that_forbids_calls_is_named_and_the_text_opens_in_the_page(read, address):
    page = read(policy="default-src 'self'")
    expect(use(page, address)).to_contain_text("This site's security policy forbids calls")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open this text in mamba-ner").click()
    with opened.value as own_page:
        expect(own_page.locator("mark").first).to_have_text("TP53")
        expect(own_page.locator("#reader p").first).to_have_text("🧬 TP53 in 𝛼 asthma")


def test_an_empty_page_and_a_paused_or_lost_server_are_told_in_words(read, visit, server_with):
    with server_with() as server:
        address = address_from(visit(server, "#bookmarklet").page)
        patient, impatient = read(), read()
        impatient.clock.install()
        server.signal(signal.SIGSTOP)
        message = use(impatient, address)
        expect(message).to_have_text("Finding names…")
        impatient.clock.run_for(5000)
        expect(message).to_have_text(f"The server at {server.url} is not answering. Still waiting…")
        impatient.clock.run_for(60_000)
        expect(message).to_have_text(f"Not tagged. The server at {server.url} is not answering.")
        message = use(patient, address)
        server.signal(signal.SIGCONT)
        expect(message).to_have_text("9 mentions on this page")
    expect(use(read(), address)).to_contain_text(f"The server at {server.url} cannot be reached")
    expect(use(read("<p>"), address)).to_contain_text("There is no text here")


def test_a_superscript_or_citation_is_no_part_of_the_name_before_it(read, address):
    page = read(
        """<!DOCTYPE html><meta charset="utf-8"><style>.cite { vertical-align: super }</style>
        <p>𝛼 asthma<sup><a href="#1">1</a>,<a href="#2">2</a></sup>, TP53<sup>fl/fl</sup>,
        aspirin<span class="cite">3</span>, lung<a href="#4">4</a> and p<sub>53</sub>"""
    )
    expect(use(page, address)).to_have_text("5 mentions on this page")
    assert highlighted(page) == ["TP53", "aspirin", "asthma", "lung", "p53"]


def test_the_answer_is_that_of_the_page_with_names_and_organisms(read, starter):
    server, address = starter
    found = server.post("/v1/annotate", json={"text": TEN_TYPES}).json()["annotations"]
    page = read(f"<p>{TEN_TYPES}".replace(" ", "\n    "))
    expect(use(page, address)).to_have_text(f"{len(found)} mentions on this page")
    assert highlighted(page) == sorted(each["text"] for each in found)
    expect(page.locator("li .id")).to_have_text([id for each in found for id in each["ids"]])
    expect(page.locator("li", has_text="Ins1").locator("p")).to_have_text(
        ["Ins1 · Mus musculus · NCBIGene:16333"]
    )
    lines = page.locator(".legend .sample").evaluate_all(
        "samples => samples.map(each => each.style.textDecoration)"
    )
    assert len(set(lines)) == 10


def test_a_charge_an_isotope_and_a_subscript_stay_in_their_names(read, starter):
    page = read(
        """<style>.raised { display: inline-block }</style>
        <p>The SOX2<sup>1</sup> gene in breast cancer<sup></sup><a href="#2">2</a> needs
        Ca<sup class="raised">2+</sup> and vitamin B<sub class="raised">6</sub>."""
    )
    expect(use(page, starter[1])).to_have_text("4 mentions on this page")
    assert highlighted(page) == ["Ca2+", "SOX2", "breast cancer", "vitamin B6"]
    expect(page.get_by_role("link", name="NCBIGene:6657")).to_be_visible()


def test_words_that_are_seen_apart_are_read_apart(read, address):
    page = read(
        """<style>b { display: inline-block } i { margin-right: 1em } u::after { content: "," }
        </style><p><b>aspirin</b><b>asthma</b>lung<p><i>TP53</i>zebrafish<p><u>p53</u><u>insulin</u>
        <p><b>cystic</b> <b>fibrosis</b><p>lung<img width=9>asthma<p><b>labname</b><b>2</b>"""
    )
    expect(use(page, address)).to_have_text("11 mentions on this page")
    assert highlighted(page) == sorted([*NAMES, "asthma", "lung", "zebrafish"])


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ('<p>Menu<iframe src="{}">asthma</iframe><iframe width=1 height=1></iframe>', "No names"),
        ('<frameset><frame src="{}"></frameset>', "There is no text here"),
    ],
)
def test_it_says_that_frames_are_not_read(read, address, markup, message):
    article = read().url
    page = read(markup.format(article))
    expect(use(page, address)).to_contain_text(message)
    expect(page.get_by_text("Frames are not read, and this page has 1.")).to_be_visible()
    expect(page.get_by_role("link", name="Open it")).to_have_attribute("href", article)


def test_an_https_page_is_tagged(context, address, tmp_path):
    answer = Answer(ARTICLE.encode(), headers={"Content-Type": "text/html"})
    with Mock(lambda _: answer) as site, context.new_page() as page:
        serve_over_https(site, tmp_path)
        session = context.new_cdp_session(page)
        session.send("Security.setIgnoreCertificateErrors", {"ignore": True})
        page.goto(f"https://{site.host}")
        expect(use(page, address)).to_have_text("9 mentions on this page")


def test_text_of_the_page_and_of_the_dictionary_stays_text(read, address):
    page = read("<p>&lt;script&gt; zorbax &lt;!-- &amp;lt; lung &lt;pre&gt;asthma")
    expect(use(page, address)).to_have_text("3 mentions on this page")
    assert highlighted(page) == ["asthma", "lung", "zorbax"]
    row = page.locator("li", has_text="zorbax")
    expect(row.locator("p")).to_have_text("<img src=x onerror=alert(1)> · javascript:alert(1)")
    expect(row.locator("img, a")).to_have_count(0)


def test_the_address_fits_a_bookmark_of_firefox(address):
    assert len(address) <= 65_536
