"""The guard as a function of addresses. Nothing here opens a socket."""

import pytest

from mamba.errors import InputError
from mamba.outbound import AddressPolicy, RateLimiter, RefusedError, host_of


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
    255.255.255.255 ::1 :: fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1
    ::ffff:100.64.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:a00:1::""".split(),  # noqa: SIM905
)
def test_an_address_that_is_not_global_is_refused_with_the_remedy(address):
    with pytest.raises(RefusedError, match=r"--allow-host example\.org:80 .* allow_hosts"):
        AddressPolicy().check_address("example.org", 80, address)


def allows(policy, host, port, address, trusted=False):
    try:
        policy.check_host(host, port, trusted=trusted)
        policy.check_address(host, port, address)
    except RefusedError:
        return False
    return True


@pytest.mark.parametrize("address", ["8.8.8.8", "2600::1", "::ffff:8.8.8.8", "64:ff9b::808:808"])
def test_a_global_address_is_allowed(address):
    assert allows(AddressPolicy(), "example.org", 80, address)


@pytest.mark.parametrize(
    ("entry", "host", "port", "address", "expected"),
    [
        ("127.0.0.1", "127.0.0.1", 9000, "127.0.0.1", True),
        ("127.0.0.1", "localhost", 9000, "127.0.0.1", True),
        ("127.0.0.1", "127.0.0.2", 9000, "127.0.0.2", False),
        ("127.0.0.1:9000", "127.0.0.1", 9000, "127.0.0.1", True),
        ("127.0.0.1:9000", "127.0.0.1", 9001, "127.0.0.1", False),
        ("Docs.Lab", "docs.lab.", 80, "10.0.0.1", True),
        ("docs.lab", "other.docs.lab", 80, "10.0.0.1", False),
        ("::1", "0:0::1", 80, "::1", True),
        ("[::1]:81", "::1", 80, "::1", False),
    ],
)
def test_allow_hosts(entry, host, port, address, expected):
    assert allows(AddressPolicy([entry]), host, port, address) is expected


def test_a_public_server_takes_other_hosts_only_from_trusted_callers():
    policy = AddressPolicy(["docs.example.org"], public=True)
    assert allows(policy, "docs.example.org", 443, "8.8.8.8")
    assert not allows(policy, "example.org", 443, "8.8.8.8")
    assert allows(policy, "example.org", 443, "8.8.8.8", trusted=True)
    assert not allows(policy, "example.org", 443, "10.0.0.1", trusted=True)


@pytest.mark.parametrize("entry", ["", "http://example.org", "a:0", "a:70000", "a b", "*"])
def test_a_malformed_entry_is_named(entry):
    with pytest.raises(InputError, match="HOST:PORT"):
        AddressPolicy([entry])


@pytest.mark.parametrize(
    "url", ["", "example.org", "file:///a", "ftp://a/", "http://", "http://a:b", "http://a:0"]
)
def test_only_http_urls_have_a_host(url):
    with pytest.raises(RefusedError):
        host_of(url)


def test_host_of_leaves_secrets_out():
    assert host_of("https://me:password@example.org/a?apikey=1") == "example.org:443"


def test_turns_are_spaced_and_do_not_pile_up():
    now = 0.0
    limiter = RateLimiter(4, lambda: now)
    assert [limiter.take_turn(), limiter.take_turn()] == [0, 0.25]
    now = 100.0
    assert [limiter.take_turn(), limiter.take_turn()] == [0, 0.25]
