"""Who a request is from, and whether it was meant for this server."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple

from mamba.server.config import Config, host_name
from mamba.server.response import HttpError

_CACHED = 1024
_ORIGIN_OF_URL = re.compile(r"[a-z][a-z0-9+.-]*://([^/?#]*)", re.IGNORECASE)


class Peer(NamedTuple):
    client: str
    is_proxy: bool


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_loopback(host: str) -> bool:
    try:
        return _address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


class Trust:
    def __init__(self, config: Config, *, public: bool) -> None:
        self._proxies = [ip_network(proxy, strict=False) for proxy in config.trusted_proxies]
        self._any_host = public and not config.host_names
        self._host_names = {host_name(name) for name in (*config.host_names, config.host)}
        self._public_names = {host_name(name) for name in config.host_names}
        self._origins = config.cors_origins
        # Parsing an address costs as much as the rest of a request's head.
        self.peer = lru_cache(_CACHED)(self._peer)
        self.check_host = lru_cache(_CACHED)(self._check_host)

    def _peer(self, text: str) -> Peer:
        address = _address(text)
        is_proxy = any(address in network for network in self._proxies)
        if isinstance(address, IPv6Address):
            # One subscriber has a whole /64.
            return Peer(str(IPv6Network((int(address), 64), strict=False)), is_proxy)
        return Peer(str(address), is_proxy)

    def client_behind(self, peer: Peer, forwarded_for: str) -> str:
        """The nearest sender that is no proxy of ours. Anything further left is its own claim."""
        senders = forwarded_for.split(",")
        with suppress(ValueError):
            while peer.is_proxy and senders:
                sender = senders.pop().strip()
                peer = self.peer(host_name(sender) or sender)  # Some proxies add a port.
        return peer.client

    def is_foreign(self, headers: Mapping[str, str]) -> bool:
        """Whether a browser sent these for a page of an origin that the config does not name.

        It sends no `Sec-Fetch-Site` over plain HTTP to another machine, nor `Origin` for an image.
        """
        site = headers.get("sec-fetch-site")
        if site in ("same-origin", "none") or "*" in self._origins:
            return False
        page = _ORIGIN_OF_URL.match(headers.get("origin") or headers.get("referer", ""))
        if page and page[0].lower() in self._origins:
            return False
        if site or not page:
            return bool(site) or "origin" in headers
        # A proxy may drop the port from the Host header, or put its own name there.
        host, name = headers.get("host", "").lower(), host_name(page[1])
        return host not in (page[1].lower(), name) and name not in self._public_names

    def _check_host(self, header: str) -> None:
        """Keeps out a web page whose own name has been pointed at this machine."""
        name = host_name(header)
        if name is None:
            raise HttpError(400, "the Host header is not a host name")
        if not (self._any_host or name in self._host_names or is_loopback(name)):
            raise HttpError(403, f"this server does not answer as {name!r}; add it to host_names")
