import json

import pytest

from mamba.server import Config, HttpError
from mamba.server.trust import Trust
from tests.servers import wait_until

PROXIED = Trust(Config(trusted_proxies=("10.0.0.0/8",)), public=True)


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("::ffff:10.0.0.1", "198.51.100.1:4000", "198.51.100.1"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("10.0.0.1", "203.0.113.9, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "2001:db8:0:1:2:3:4:5", "2001:db8:0:1::/64"),
        ("10.0.0.1", "[2001:db8:0:1::9]:4000", "2001:db8:0:1::/64"),
        ("fe80::1%eth0", "", "fe80::/64"),
    ],
)
def test_client_address(peer, forwarded_for, client):
    assert PROXIED.client_behind(PROXIED.peer(peer), forwarded_for) == client


@pytest.mark.parametrize(
    ("public", "names", "header", "status"),
    [
        (False, (), "LocalHost:8201", None),
        (False, (), "127.0.0.5", None),
        (False, (), "[::1]:8201", None),
        (False, (), "example.org", 403),
        (False, (), "localhost.example.org", 403),
        (False, (), "127.0.0.1.example.org", 403),
        (False, (), "example.org@localhost", 400),
        (False, ("example.org",), "example.org:80", None),
        (True, (), "example.org", None),
        (True, ("Example.org",), "example.org.", None),
        (True, ("example.org",), "example.com", 403),
    ],
)
def test_host_header(public, names, header, status):
    try:
        Trust(Config(host_names=names), public=public).check_host(header)
    except HttpError as error:
        assert error.status == status
    else:
        assert status is None


def test_on_loopback_foreign_hosts_and_forwarded_addresses_are_not_believed(server):
    refused = server.get("/v1/echo", headers={"Host": "example.org"})
    assert refused.status_code == 403
    assert "host_names" in refused.json()["detail"]
    who = server.get("/who/me", headers={"X-Forwarded-For": "192.0.2.1"}).json()
    assert (who["client"], who["public"]) == ("127.0.0.1", False)


def test_behind_a_proxy_limits_see_the_client(start):
    limits = {"client_jobs": 1, "client_connections": 1}
    server = start({"trusted_proxies": ["127.0.0.1"], "limits": limits})
    server.send(b"")
    assert server.get("/who/me", headers={"Host": "example.org"}).json()["public"]
    statuses = [
        server.post("/jobs", headers={"X-Forwarded-For": address}).status_code
        for address in ("2001:db8::1", "2001:db8::2", "2001:db8:1::1")
    ]
    assert statuses == [204, 429, 204]


def test_there_is_no_default_token(server):
    for header in ("Bearer", "Bearer ", "Bearer None"):
        refused = server.get("/who/me?admin", headers={"Authorization": header})
        assert refused.status_code == 403
        assert "admin_token" in refused.json()["detail"]


def test_the_token_travels_only_in_a_header_and_never_reaches_the_log(start):
    server = start({"admin_token": "from-file"}, env={"MAMBA_ADMIN_TOKEN": "s3cret"})

    def ask(header):
        return server.get(
            "/who/job-id?admin=s3cret&token=s3cret", headers={"Authorization": header}
        )

    refused = [ask(header) for header in ("Bearer from-file", "Basic s3cret", "Bearer é", "")]
    assert {response.status_code for response in refused} == {401}
    accepted = ask("bearer s3cret")
    assert accepted.status_code == 200

    request_id = accepted.headers["X-Request-Id"]
    line = wait_until(lambda: [line for line in server.log.splitlines() if request_id in line])[0]
    expected = {"client": "127.0.0.1", "method": "GET", "route": "/who/{name}", "status": 200}
    assert json.loads(line).items() >= expected.items()
    assert "s3cret" not in server.log
    assert "job-id" not in server.log


def test_cors_is_for_configured_origins_under_v1(start, server):
    allowed, other = {"Origin": "https://a.example"}, {"Origin": "https://b.example"}
    name = "Access-Control-Allow-Origin"
    assert name not in server.get("/v1/echo", headers=allowed).headers
    server = start({"cors_origins": ["https://a.example"]})
    for method, path in (("GET", "/v1/echo"), ("OPTIONS", "/v1/echo"), ("GET", "/v1/nowhere")):
        assert server.request(method, path, headers=allowed).headers[name] == "https://a.example"
        assert name not in server.request(method, path, headers=other).headers
    assert name not in server.get("/state", headers=allowed).headers

    browser = {"Sec-Fetch-Site": "cross-site"}
    assert server.post("/v1/echo", headers=allowed | browser).status_code == 200
    assert server.post("/v1/echo", headers=other | browser).status_code == 403
    assert server.post("/legacy", headers=other | browser).status_code == 200
    assert server.post("/v1/echo", headers={"Sec-Fetch-Site": "same-origin"}).status_code == 200


def test_the_state_folder_is_the_owners_alone(start, server, tmp_path):
    (tmp_path / "state").mkdir(mode=0o755)
    assert start().state_dir.stat().st_mode & 0o777 == 0o700
    assert server.state_dir.stat().st_mode & 0o777 == 0o700
