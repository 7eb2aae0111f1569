"""What only a browser can show: which script runs, and that the popup works in a frame."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.jobs.mocks import Answer
from tests.plugins.chromium import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def other_site(site, path, markup):
    site.pages[path] = Answer(markup.encode(), headers={"Content-Type": "text/html"})
    return f"http://localhost:{site.server_port}{path}"


def test_the_callers_script_does_not_run_in_a_reply_or_a_stored_page(server, page):
    markup = "<title>quiet</title><script>document.title = 'ran'</script><p>gout</p>"
    for parameters in ({"document": markup, "hash": "script"}, {"hash": "script"}):
        page.goto(f"{server.url}/GetHTML?{urlencode(parameters)}")
        assert (page.title(), page.evaluate("window.origin")) == ("quiet", "null")


def test_a_bookmarklet_on_another_site_tags_twice_and_its_hooks_get_the_name(server, site, page):
    page.goto(other_site(site, "/reading", "<body><p>Crohn's disease</p></body>"))
    bookmarklet = """async (url) => {
        window.showReflectPopup = (key, name) => window.shown = name;
        const body = new URLSearchParams({document: document.body.innerHTML, entity_types: -26});
        const headers = {"X-Requested-With": "XMLHttpRequest"};
        document.body.innerHTML = await (await fetch(url, {method: "POST", body, headers})).text();
    }"""
    for _ in range(2):
        page.evaluate(bookmarklet, f"{server.url}/GetHTML")
    for selector in (".reflect_match", ".reflect_entities", ".reflect_user_settings"):
        assert page.locator(selector).count() == 1
    page.locator(".reflect_match").dispatch_event("click")
    assert page.evaluate("window.shown") == "Crohn's disease"


def test_the_popup_copies_and_saves_in_a_cross_site_frame(server, site, page):
    query = urlencode({"document": "gout <b>😀", "entity_types": -26, "uri": "http://a.org"})
    frame = f'<iframe width="600" height="400" src="{server.url}/ExtractPopup?{query}"></iframe>'
    page.goto(other_site(site, "/framing", f"{frame}<textarea></textarea>"))
    popup = page.frame_locator("iframe")
    expected = "Disease\tGout\tDOID:0000001\tgout\thttp://a.org\tgout <b>😀\n"
    with page.expect_download() as saving:
        popup.locator("#extract_save_to_file").click()
    assert saving.value.suggested_filename == "entities.tsv"
    assert saving.value.path().read_text(encoding="utf-8") == expected
    popup.locator("#extract_copy_to_clipboard").click()
    expect(popup.locator("#extract_copy_to_clipboard")).to_have_text("Copied")
    page.locator("textarea").press("ControlOrMeta+v")
    expect(page.locator("textarea")).to_have_value(expected)
