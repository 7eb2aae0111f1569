from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.jobs.mocks import Answer, Mock
from tests.plugins.jensenlab.service.sample import ABC1, ADMIN, GOUT, TOKEN, rows
from tests.servers import ServerProcess, wait_until


def served(site, path, body, content_type="text/html"):
    site.pages[path] = Answer(body, headers={"Content-Type": content_type})
    return site.url + path


def test_a_uri_is_fetched_and_may_lack_its_scheme(server, site):
    served(site, "/page", b"<head><title>ABC1</title></head><body>gout</body>")
    assert rows(server, url=f"{site.host}/page") == GOUT
    page = server.get("/GetHTML", params={"uri": f"{site.url}/page"}).text
    assert page.startswith(f'<head><base href="{site.url}/" /><title>')


def test_a_doi_is_resolved_through_its_redirect(server, site):
    article = served(site, "/article", b"gout")
    site.pages["/doi/10.1/a%23b"] = Answer(status=302, headers={"Location": article})
    assert rows(server, doi="doi:10.1/a#b") == GOUT


@pytest.mark.parametrize(
    ("head", "content_type"),
    [(b"", "text/plain; charset=latin-1"), (b'<meta charset="windows-1252">', "text/html")],
)
def test_a_page_is_read_in_its_own_charset(server, site, head, content_type):
    uri = served(site, "/latin", head + b"M\xe9ni\xe8re disease", content_type)
    assert rows(server, uri=uri) == "Ménière disease\t-26\tMESH:D008549"


def test_fetched_plain_text_is_no_markup(server, site):
    uri = served(site, "/plain", b"<gout>", "text/plain")
    page = server.get("/GetHTML", params={"uri": uri, "entity_types": "-26"}).text
    assert page.startswith("&lt;<span")


def test_extract_shows_the_text_of_a_fetched_page(server, site):
    uri = served(site, "/extracted", b"<style>p {}</style><p>Some <b>bold</b> words</p>")
    assert "<p>Some bold words<div" in server.get("/Extract", params={"uri": uri}).text


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (Answer(status=410), 410),
        (Answer(status=204), 502),
        (Answer(b"%PDF", headers={"Content-Type": "application/pdf"}), 415),
        (Answer(b"a", headers={"Content-Type": "text/html; charset=punycode"}), 415),
        (Answer(b"x" * 100_001), 502),
    ],
)
def test_a_failed_fetch(server, site, answer, status):
    site.pages["/failing"] = answer
    assert server.get("/GetEntities", params={"uri": f"{site.url}/failing"}).status_code == status


def test_a_uri_is_never_given_to_a_shell(server, site, tmp_path):
    uri = f"{site.url}/a';touch {tmp_path}/run;'$(touch {tmp_path}/run).pdf"
    assert server.get("/GetEntities", params={"uri": uri}).status_code == 404
    assert not list(tmp_path.iterdir())


def test_a_private_address_is_refused_also_after_a_redirect(server, site):
    with Mock() as private:
        site.pages["/detour"] = Answer(status=302, headers={"Location": private.url})
        for uri in (private.url, f"{site.url}/detour"):
            reply = server.get("/GetEntities", params={"uri": uri}, headers=ADMIN)
            assert reply.status_code == 400
            assert f"--allow-host {private.host}" in reply.text
        assert not private.calls


def test_a_public_server_wants_the_token_for_unlisted_hosts_and_for_figures(tmp_path, index):
    config = {"trusted_proxies": ["127.0.0.1"], "admin_token": TOKEN}
    with Mock() as unlisted, ServerProcess(tmp_path, config, dictionary=index) as public:
        path = f"/GetEntities?uri={unlisted.url}"
        assert "only the hosts that it lists" in public.get(path).text
        assert "not a global address" in public.get(path, headers=ADMIN).text
        assert not unlisted.calls
        status = public.get("/GetStatus")
        assert (status.status_code, "Threads" in status.text) == (200, False)
        assert "Threads" in public.get("/GetStatus", headers=ADMIN).text


def test_fetches_overlap_and_delay_no_other_request(server, site):
    uri, before = served(site, "/slow", b"gout"), len(site.calls)
    site.gate.clear()
    with ThreadPoolExecutor(6) as pool:
        try:
            replies = [pool.submit(rows, server, uri=uri) for _ in range(6)]
            wait_until(lambda: len(site.calls) == before + 6, "all fetches to be under way")
            assert rows(server, "ABC1") == ABC1
            assert "<td>download</td><td>0</td><td>6</td>" in server.get("/GetStatus").text
        finally:
            site.gate.set()
        assert [reply.result() for reply in replies] == [GOUT] * 6


def test_a_pmid_comes_from_pubmed_after_a_retry_and_then_from_the_cache(server, efetch):
    efetch.add(101, "ABC1 <i>", "In gout.")
    efetch.script.append(Answer(status=503))
    assert rows(server, pmid="101") == f"{ABC1}\n{GOUT}"
    page = server.get("/GetHTML?pmid=101&entity_types=-1").text
    assert page.startswith("ABC1 &lt;i&gt; In gout.<div")
    assert [form["id"] for form in efetch.forms].count("101") == 2


def test_no_match_runs_from_a_title_into_the_abstract(server, efetch):
    efetch.add(102, "On Crohn's", "disease and gout")
    assert rows(server, pmid="102") == GOUT


def test_an_unknown_pmid_is_told_from_a_failing_source(server, efetch):
    assert server.get("/GetEntities?pmid=103").status_code == 404
    efetch.script.extend([Answer(status=503)] * 2)
    assert server.get("/GetEntities?pmid=104").status_code == 502


def test_a_client_over_its_limit_gets_429_and_its_monitor_still_200(tmp_path, index):
    with Mock() as slow, ThreadPoolExecutor(1) as pool:
        config = {"allow_hosts": [slow.host], "limits": {"client_requests": 1}}
        with ServerProcess(tmp_path, config, dictionary=index) as busy:
            slow.gate.clear()
            waiting = pool.submit(busy.get, f"/GetEntities?uri={slow.url}")
            wait_until(lambda: slow.calls, "the fetch to be under way")
            refused = busy.get("/GetEntities?document=gout")
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
            assert refused.headers["Access-Control-Allow-Origin"] == "*"
            assert busy.get("/GetStatus").status_code == 200
            slow.gate.set()
            assert waiting.result().status_code == 200
