"""Which hosts and addresses may be contacted. Nothing here touches the network."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from mamba.errors import InputError
from mamba.outbound.errors import RefusedError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = IPv6Network("64:ff9b::/96")
_HOST_AND_PORT = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::([0-9]{1,5}))?")


class AddressPolicy:
    """`allow_hosts` holds `HOST` or `HOST:PORT` entries, which are always allowed.

    Any other host must have a global address and, if `public`, be named by a trusted caller.
    """

    def __init__(self, allow_hosts: Iterable[str] = (), *, public: bool = False) -> None:
        self._allowed = {_parse_entry(entry) for entry in allow_hosts}
        self._public = public

    def check_host(self, host: str, port: int, *, trusted: bool) -> None:
        """Refuse a host that the caller may not name, before it is even looked up."""
        if self._public and not trusted and not self._lists(host, port):
            raise RefusedError(
                f"this server contacts only the hosts that it lists, unless the caller shows a "
                f"token or the BeCalm secret; {_remedy(host, port)}"
            )

    def check_address(self, host: str, port: int, address: str) -> None:
        """Refuse an address that `host` resolved to."""
        if not (self._lists(host, port) or self._lists(address, port) or _is_global(address)):
            raise RefusedError(f"{host} is not a global address; {_remedy(host, port)}")

    def _lists(self, host: str, port: int) -> bool:
        host = _canonical(host)
        return (host, port) in self._allowed or (host, None) in self._allowed


def split_url(url: str) -> tuple[str, int]:
    """The host and port of an http or https URL."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        raise RefusedError("the URL's host or port is malformed") from None
    if parts.scheme not in _DEFAULT_PORTS or not host:
        raise RefusedError("a URL must start with http:// or https:// and name a host")
    if port == 0:
        raise RefusedError("the URL's port is 0")
    return host, port or _DEFAULT_PORTS[parts.scheme]


def host_of(url: str) -> str:
    """`host:port`: as much of a URL as is safe to show."""
    return _join(*split_url(url))


def _join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _remedy(host: str, port: int) -> str:
    return f"to allow it, use --allow-host {_join(host, port)} or the config key allow_hosts"


def _parse_entry(entry: str) -> tuple[str, int | None]:
    try:
        return str(_unwrapped(entry)), None
    except ValueError:
        found = _HOST_AND_PORT.fullmatch(entry)
    if not found or (found[3] and not 0 < int(found[3]) < 65536):
        raise InputError(f"--allow-host and allow_hosts take HOST or HOST:PORT, not {entry!r}")
    return _canonical(found[1] or found[2]), int(found[3]) if found[3] else None


def _canonical(host: str) -> str:
    try:
        return str(_unwrapped(host))
    except ValueError:
        return host.lower().rstrip(".")


def _unwrapped(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_global(text: str) -> bool:
    address = _unwrapped(text)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        # A gateway would pass these on to the IPv4 address inside them.
        inside = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.sixtofour
        address = inside or address
    return address.is_global and not address.is_multicast and not address.is_reserved
