"""The plugin's routes, without a browser."""

from tests.plugins.web.visitor import ADMIN
from tests.servers import wait_until


def test_the_page_may_load_and_call_only_its_own_server(server):
    reply = server.get("/")
    assert reply.headers["Content-Type"] == "text/html; charset=utf-8"
    policy = dict(
        rule.split(" ", 1) for rule in reply.headers["Content-Security-Policy"].split("; ")
    )
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}


def test_a_file_that_the_browser_has_is_not_sent_again(server):
    path = "/_web/scripts/app.js"
    etag = server.get(path).headers["ETag"]
    assert server.get(path, headers={"If-None-Match": etag}).status_code == 304
    assert server.get("/", headers={"If-None-Match": etag}).status_code == 200


def test_only_the_pages_own_files_are_served(server):
    for path in ("/_web/scripts/none.js", "/_web/%2e%2e/history.py", "/_web/scripts/%00"):
        assert server.get(path).status_code == 404


def test_the_load_is_sampled_while_nobody_looks(server):
    def samples():
        found = server.get("/_web/status").json()["samples"]
        return found[-1]["requests_per_second"] and len(found) > 1 and found

    first, *_, last = wait_until(samples)
    assert first["uptime_seconds"] < last["uptime_seconds"]
    assert last["waiting"].keys() == {"parse", "download", "tag", "deliver"}


def test_a_public_server_shows_its_load_only_for_the_token(server_with):
    with server_with(trusted_proxies=["127.0.0.1"]) as server:
        assert server.get("/").status_code == 200
        assert server.get("/_web/status").status_code == 401
        assert server.get("/_web/status", headers=ADMIN).json()["now"]["answered"] >= 2


def test_disabled_it_leaves_the_front_page_to_a_deployments_own_files(server_with, tmp_path):
    (tmp_path / "index.html").write_text("Our own page")
    own_files = {"jensenlab": {"www_dir": tmp_path}}
    with server_with(disabled_plugins=["web"], plugins=own_files) as server:
        assert server.get("/").text == "Our own page"
        assert server.get("/_web/status").status_code == 404
