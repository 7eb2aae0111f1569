"""A page of another origin may have its own text tagged, and no more."""

import pytest

from tests.hostile.serving import server_in
from tests.jobs.mocks import Mock

FRIEND = "https://friend.example"
FOREIGN = [
    {"Origin": "https://evil.example", "Sec-Fetch-Site": "cross-site"},
    {"Origin": "http://evil.example"},  # Plain HTTP to another machine.
    {"Origin": "null"},  # A sandboxed frame.
    {"Sec-Fetch-Site": "same-site"},  # An image on another port.
    {"Referer": "http://evil.example/page"},  # An image, over plain HTTP.
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origins")
    with server_in(folder, cors_origins=[FRIEND], allow_hosts=["127.0.0.1"]) as server:
        yield server


@pytest.fixture
def internal():
    with Mock() as mock:
        yield mock


@pytest.mark.parametrize("headers", FOREIGN)
def test_its_own_text_is_tagged(server, internal, headers):
    form = {"document": "TP53", "uri": internal.url}
    actions = ("GetEntities", "GetHTML", "OpenAnnotation", "Extract", "ExtractPopup", "GetMentions")
    for action in actions:
        reply = server.post(f"/{action}", data=form, headers=headers)
        assert "7157" in reply.text
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
    assert not internal.calls


@pytest.mark.parametrize("headers", FOREIGN)
def test_nothing_is_fetched_stored_or_shown_for_it(server, internal, headers):
    assert server.get("/GetHTML?document=TP53+is+mine&hash=mine").ok
    for path in (
        f"/GetHTML?uri={internal.url}",
        f"/OpenAnnotation?url={internal.url}",
        "/GetHTML?document=theirs&hash=mine",
        "/GetURI?document=theirs",
        "/GetHTML?hash=mine",
        "/GetEntities?hash=mine",
        "/GetUserSettings",
    ):
        reply = server.get(path, headers=headers)
        assert (reply.status_code, "cors_origins" in reply.text) == (403, True), path
    job = {"server": {"url": internal.url, "ids": [1]}}
    assert server.post("/v1/jobs", json=job, headers=headers).status_code == 403
    assert not internal.calls
    assert "is mine" in server.get("/GetHTML?hash=mine").text


def test_no_pubmed_record_is_fetched_for_it(tmp_path, internal):
    ncbi = {"jobs": {"ncbi": {"url": internal.url}}, "jensenlab": {"doi_url": internal.url}}
    with server_in(tmp_path, plugins=ncbi, allow_hosts=["127.0.0.1"]) as server:
        for path in (
            "/Extract?pmid=1",
            "/GetHTML?doi=1",
            "/v1/pubannotation?sourcedb=PubMed&sourceid=1",
        ):
            assert server.get(path, headers=FOREIGN[0]).status_code == 403
    assert not internal.calls


def test_a_link_to_a_stored_page_opens(server):
    assert server.get("/GetHTML?document=TP53&hash=shared").ok
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert "TP53" in server.get("/GetHTML?hash=shared", headers=link).text


def test_its_own_pages_and_those_in_the_config_may_do_more(server):
    for headers in (
        {"Origin": FRIEND, "Sec-Fetch-Site": "cross-site"},
        {"Referer": f"{FRIEND}/page", "Sec-Fetch-Site": "cross-site"},
        {"Origin": server.url},
        {"Origin": "null", "Sec-Fetch-Site": "same-origin"},
    ):
        assert server.post("/GetURI", data={"document": "TP53"}, headers=headers).ok
