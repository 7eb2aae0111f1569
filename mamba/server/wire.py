"""Responses as bytes."""

import re
from collections.abc import Mapping
from email.utils import formatdate
from functools import lru_cache
from http.client import responses as REASONS
from itertools import starmap
from time import time

from mamba.server.response import Response

CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"
FIRST_BYTE = b"H"
BODILESS_STATUSES = (204, 304)

_NAME = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_VALUE = re.compile(r"[\t\x20-\x7e\x80-\xff]*")
_SET_BY_SERVER = frozenset({"connection", "content-length", "content-type", "transfer-encoding"})


def encode_head(
    response: Response,
    route_headers: Mapping[str, str],
    request_id: str,
    *,
    keep_alive: bool,
    http_1_0: bool = False,
) -> bytes:
    """Raises `ValueError` rather than let a header break out of its line."""
    status, body = response.status, response.body
    headers = (*route_headers.items(), *response.headers.items())
    head = _common_lines(status, response.content_type, headers, int(time()))
    if status not in BODILESS_STATUSES:
        if isinstance(body, bytes):
            head += b"Content-Length: %d\r\n" % len(body)
        elif not http_1_0:
            head += b"Transfer-Encoding: chunked\r\n"
    if not keep_alive:
        head += b"Connection: close\r\n"
    elif http_1_0:
        head += b"Connection: keep-alive\r\n"
    return b"%bX-Request-Id: %b\r\n\r\n" % (head, request_id.encode())


def encode_chunk(piece: bytes) -> bytes:
    """An empty piece gives the chunk that ends a body."""
    return b"%x\r\n%b\r\n" % (len(piece), piece)


@lru_cache(maxsize=64)
def _common_lines(
    status: int, content_type: str, headers: tuple[tuple[str, str], ...], second: int
) -> bytes:
    """What a route's replies of one second share. Of two headers of one name the last counts."""
    if not 200 <= status <= 599:
        raise ValueError(f"{status} is not a final status")
    for name, _ in headers:
        if name.lower() in _SET_BY_SERVER:
            raise ValueError(f"a handler may not put {name} among its headers")
    return (
        f"HTTP/1.1 {status:d} {REASONS.get(status, 'Unknown')}\r\n"
        f"Date: {formatdate(second, usegmt=True)}\r\n"
        f"{'' if status in BODILESS_STATUSES else _line('Content-Type', content_type)}"
        "X-Content-Type-Options: nosniff\r\n"
        f"{''.join(starmap(_line, dict(headers).items()))}"
    ).encode("latin-1")


def _line(name: str, value: str) -> str:
    if not (_NAME.fullmatch(name) and _VALUE.fullmatch(value)):
        raise ValueError(f"the response header {name!r} has a character that HTTP forbids")
    return f"{name}: {value}\r\n"
