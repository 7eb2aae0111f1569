"""Responses as bytes."""

import re
from collections.abc import Mapping
from email.utils import formatdate
from functools import lru_cache
from http.client import responses as REASONS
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
    head = _opening(response.status, response.content_type, int(time()))
    if response.status not in BODILESS_STATUSES:
        if isinstance(response.body, bytes):
            head += f"Content-Length: {len(response.body)}\r\n"
        elif not http_1_0:
            head += "Transfer-Encoding: chunked\r\n"
    if not keep_alive:
        head += "Connection: close\r\n"
    elif http_1_0:
        head += "Connection: keep-alive\r\n"
    for name, value in {**route_headers, **response.headers}.items():
        if name.lower() in _SET_BY_SERVER:
            raise ValueError(f"a handler may not put {name} among its headers")
        head += _line(name, value)
    return f"{head}X-Request-Id: {request_id}\r\n\r\n".encode("latin-1")


def encode_chunk(piece: bytes) -> bytes:
    """An empty piece gives the chunk that ends a body."""
    return b"%x\r\n%b\r\n" % (len(piece), piece)


@lru_cache(maxsize=64)
def _opening(status: int, content_type: str, second: int) -> str:
    if not 200 <= status <= 599:
        raise ValueError(f"{status} is not a final status")
    return (
        f"HTTP/1.1 {status:d} {REASONS.get(status, 'Unknown')}\r\n"
        f"Date: {formatdate(second, usegmt=True)}\r\n"
        f"{'' if status in BODILESS_STATUSES else _line('Content-Type', content_type)}"
        "X-Content-Type-Options: nosniff\r\n"
    )


@lru_cache(maxsize=256)
def _line(name: str, value: str) -> str:
    if not (_NAME.fullmatch(name) and _VALUE.fullmatch(value)):
        raise ValueError(f"the response header {name!r} has a character that HTTP forbids")
    return f"{name}: {value}\r\n"
