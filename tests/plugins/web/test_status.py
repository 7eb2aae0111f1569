"""The status view."""

import re
import signal

from playwright.sync_api import expect


def test_it_plots_the_load_and_lists_the_sources(visit, server):
    page = visit(server, "#status").page
    expect(page.locator("figure h2")).to_have_text(["Queue depth", "Throughput", "Latency"])
    expect(page.locator(".keys").first).to_contain_text(re.compile(r"parse \d+download \d+"))
    # Loading the page was traffic, so the newest point lies above the floor at 100.
    # A stall of the machine would break the lines, and the last two are the newest.
    throughput = page.locator("figure").nth(1).locator(".plot polyline").nth(-2)
    expect(throughput).to_have_attribute("points", re.compile(r"\d 120,\d\d?(\.\d+)?$"))
    expect(page.locator("#sources td")).to_have_text(["Test <b>names</b>", "7", "CC0"])
    expect(page.locator("#dictionary-summary")).to_contain_text("for 71 entities")


def test_a_public_server_asks_for_the_token_and_a_lost_one_is_reported(visit, server_with):
    with server_with(trusted_proxies=["127.0.0.1"]) as server:
        visitor = visit(server, "#status")
        error, charts = (visitor.page.locator(id) for id in ("#status-error", "#charts"))
        expect(error).to_contain_text("Sign in to see it")
        expect(charts).to_be_hidden()
        visitor.sign_in()
        expect(charts).to_be_visible()
        expect(error).to_be_empty()
    expect(error).to_contain_text("cannot be reached")
    expect(charts).to_be_hidden()


def test_refusals_are_plotted_apart_and_a_paused_server_shows_no_figures(visit, server_with):
    with server_with(limits={"client_disk": 1000}) as server:
        rows = b"1\tTP53 in asthma\n" * 20_000
        for _ in range(3):
            assert server.post("/v1/documents?from=tsv", data=rows).status_code == 429
        page = visit(server, "#status").page
        expect(page.locator("#figures")).to_contain_text("Requests refused3")
        expect(page.locator(".plot svg").nth(1)).to_have_accessible_name(re.compile("refused 0.3"))

        server.signal(signal.SIGSTOP)
        expect(page.locator("#status-error")).to_contain_text("The server is not answering")
        expect(page.locator("#load")).to_be_hidden()
        server.signal(signal.SIGCONT)
        expect(page.locator("#status-error")).to_be_empty()
        # No line crosses the pause: the two series start anew after it.
        expect(page.locator(".plot").nth(1).locator("polyline").nth(3)).to_be_attached()
