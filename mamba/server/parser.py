"""Bytes in, requests out, with no I/O. Every fault is an `HttpError` with the status to send.

httptools reads the head. The body is framed here: httptools drops the body of a request that
offers an `Upgrade`, and would read on into the next request before this one is answered.
"""

import re
from urllib.parse import quote_from_bytes, unquote_to_bytes

import httptools
import msgspec

from mamba.server.config import KIB, MIB, Limits
from mamba.server.request import Request
from mamba.server.response import HttpError

_BLANK_LINES = re.compile(rb"[\r\n]*")
_ABSOLUTE_TARGET = re.compile(rb"https?://([^/?#]*)(.*)", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"([0-9A-Fa-f]{1,16})(?:[ \t]*;[\t\x20-\x7e\x80-\xff]*)?\r\n")
_TRAILER = re.compile(rb"[-!#$%&'*+.^_`|~0-9A-Za-z]+:[\t\x20-\x7e\x80-\xff]*\r\n")
_PERCENT = ord("%")  # Looking for bytes in bytes first fails to read them as a number.
_ASCII = bytes(range(128))
_MAX_CHUNK_LINE = 4 * KIB
_MAX_HEADERS = 200
_MAX_SKIPPED = MIB


class Head(msgspec.Struct):
    request: Request
    size: int
    #: Of the body; `None` if it is chunked.
    length: int | None
    keep_alive: bool
    http_1_0: bool
    expects_continue: bool
    #: The key in `limits` that bounds the body. The route may choose another.
    body_limit: str = "body_bytes"

    def check_body_size(self, size: int, limits: Limits) -> None:
        if size > (most := getattr(limits, self.body_limit)):
            raise HttpError(413, f"the body is over {most} bytes (limits.{self.body_limit})")


class _HeadFields:
    """The callbacks of httptools."""

    # It looks each one up, and a missing attribute costs it an exception.
    on_message_begin = on_status = on_headers_complete = on_body = on_message_complete = None
    on_chunk_header = on_chunk_complete = None

    def __init__(self) -> None:
        self.target = b""
        self.headers: dict[str, str] = {}
        self._count = 0

    def on_url(self, piece: bytes) -> None:
        self.target += piece

    def on_header(self, name: bytes, value: bytes) -> None:
        key, text = name.decode("latin-1").lower(), value.rstrip(b" \t").decode("latin-1")
        self._count += 1
        if self._count > _MAX_HEADERS:
            raise HttpError(431, f"the request has over {_MAX_HEADERS} headers")
        if key in self.headers:
            if key == "host":
                raise HttpError(400, "the Host header is repeated")
            text = f"{self.headers[key]}, {text}"
        self.headers[key] = text


class RequestParser:
    """`feed` it, then call `head` and `body` in turn; each gives `None` until it is complete."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self.buffer = bytearray()
        self._reading: tuple[httptools.HttpRequestParser, _HeadFields] | None = None
        self._parsed = 0
        self._length = 0
        self._chunks: _ChunkedBody | None = None
        self._skipping = 0

    def feed(self, data: bytes) -> None:
        self.buffer += data

    @property
    def held(self) -> int:
        """The bytes in memory."""
        return len(self.buffer) + (len(self._chunks.content) if self._chunks else 0)

    def head(self) -> Head | None:
        buffer = self.buffer
        if self._reading is None:
            if self._skipping:
                skipped = min(self._skipping, len(buffer))
                self._skipping -= skipped
                del buffer[:skipped]
            if buffer.startswith((b"\r", b"\n")) and (blank := _BLANK_LINES.match(buffer)):
                del buffer[: blank.end()]
            if not buffer:
                return None
            fields = _HeadFields()
            self._reading = httptools.HttpRequestParser(fields), fields
        parser, fields = self._reading
        # Each byte is searched and parsed once, however slowly the head arrives.
        blank_line = buffer.find(b"\r\n\r\n", max(0, self._parsed - 3))
        end = len(buffer) if blank_line < 0 else blank_line + 4
        self._check_size(end)
        try:
            parser.feed_data(self._unparsed(end))
        except httptools.HttpParserUpgrade:
            pass  # The offer is ignored, and the request served as it is.
        except httptools.HttpParserError as error:
            raise _explain(error) from None
        if blank_line < 0:
            self._parsed = end
            return None
        del buffer[:end]
        self._reading, self._parsed = None, 0
        head = _make_head(parser, fields, end)
        self._length = head.length or 0
        self._chunks = _ChunkedBody(head, self._limits) if head.length is None else None
        return head

    def body(self) -> bytes | None:
        if self._chunks:
            if not self._chunks.read(self.buffer):
                return None
            content, self._chunks = self._chunks.content, None
            return bytes(content)
        if len(self.buffer) < self._length:
            return None
        body = bytes(memoryview(self.buffer)[: self._length])
        del self.buffer[: self._length]
        self._length = 0
        return body

    def skip_body(self) -> bool:
        """Drop a refused request's body as it comes, unless closing is cheaper."""
        if self._chunks or self._length > _MAX_SKIPPED:
            return False
        self._skipping, self._length = self._length, 0
        return True

    def _unparsed(self, end: int) -> bytes | bytearray:
        piece = self.buffer[self._parsed : end]
        if piece.isascii() or self.buffer.find(b"\n", 0, self._parsed) >= 0:
            return piece
        # curl sends `?text=TNF-α` as it was typed, which httptools would refuse.
        line, newline, rest = piece.partition(b"\n")
        return quote_from_bytes(line, safe=_ASCII).encode() + newline + rest

    def _check_size(self, size: int) -> None:
        line_limit, header_limit = self._limits.request_line_bytes, self._limits.header_bytes
        if size <= line_limit and size <= header_limit:
            return
        line = self.buffer.find(b"\n", 0, size) + 1 or size
        if line > line_limit + len(b"\r\n"):
            limit = f"{line_limit} bytes (limits.request_line_bytes)"
            raise HttpError(414, f"the request line is over {limit}; send the text by POST")
        if size - line > header_limit:
            raise HttpError(431, f"the headers are over {header_limit} bytes (limits.header_bytes)")


def _unknown_coding() -> HttpError:
    return HttpError(501, "the only Transfer-Encoding understood is one 'chunked'")


def _explain(error: httptools.HttpParserError) -> HttpError:
    if isinstance(error.__context__, HttpError):
        return error.__context__
    if "invalid `transfer-encoding`" in str(error).lower():
        return _unknown_coding()
    return HttpError(400, f"the request is not valid HTTP: {error}")


def _make_head(parser: httptools.HttpRequestParser, fields: _HeadFields, size: int) -> Head:
    headers, target, version = fields.headers, fields.target, parser.get_http_version()
    http_1_0 = version == "1.0"
    if not http_1_0:
        if version != "1.1":
            raise HttpError(505, "only HTTP/1.0 and HTTP/1.1 are spoken here")
        if "host" not in headers:
            raise HttpError(400, "the Host header is missing")

    length: int | None = int(headers.get("content-length", "").lstrip("0") or 0)
    if "transfer-encoding" in headers:
        if http_1_0 or "content-length" in headers:
            raise HttpError(400, "Transfer-Encoding goes with neither HTTP/1.0 nor Content-Length")
        if headers["transfer-encoding"].lower() != "chunked":
            raise _unknown_coding()
        length = None

    if not target.startswith(b"/") and (absolute := _ABSOLUTE_TARGET.fullmatch(target)):
        headers["host"], target = absolute[1].decode("latin-1"), absolute[2]
    path, _, query = target.partition(b"#")[0].partition(b"?")
    if _PERCENT in path:
        path = unquote_to_bytes(path)
    method = parser.get_method().decode()
    request = Request(method, path.decode(errors="replace") or "/", query, headers)

    keep_alive = not http_1_0
    if "connection" in headers:
        options = headers["connection"].lower()
        keep_alive = "close" not in options and (keep_alive or "keep-alive" in options)
    expects_continue = not http_1_0 and headers.get("expect", "").lower() == "100-continue"
    return Head(request, size, length, keep_alive, http_1_0, expects_continue)


class _ChunkedBody:
    def __init__(self, head: Head, limits: Limits) -> None:
        self._head = head
        self._limits = limits
        self.content = bytearray()
        self._chunk_size = 0
        self._in_trailers = False
        # Sizes, extensions and trailers are dropped, but may not go on for ever either.
        self._framing = 0

    def read(self, buffer: bytearray) -> bool:
        """Move what can be decoded out of `buffer`, and say whether the body has ended."""
        while True:
            if size := self._chunk_size:
                if len(buffer) < size + 2:
                    return False
                if not buffer.startswith(b"\r\n", size):
                    raise HttpError(400, "a chunk is not ended by CRLF")
                self.content += buffer[:size]
                del buffer[: size + 2]
                self._chunk_size = 0
            line = self._take_line(buffer)
            if line is None:
                return False
            if not self._in_trailers:
                self._begin_chunk(line)
            elif line == b"\r\n":
                return True
            elif not _TRAILER.fullmatch(line):
                raise HttpError(400, "a trailer is not a valid header")

    def _take_line(self, buffer: bytearray) -> bytes | None:
        end = buffer.find(b"\n", 0, _MAX_CHUNK_LINE) + 1
        if not end:
            if len(buffer) >= _MAX_CHUNK_LINE:
                raise HttpError(400, f"a chunk size or trailer is over {_MAX_CHUNK_LINE} bytes")
            return None
        self._framing += end
        self._head.check_body_size(self._framing - self._limits.header_bytes, self._limits)
        line = bytes(buffer[:end])
        del buffer[:end]
        return line

    def _begin_chunk(self, line: bytes) -> None:
        size = _CHUNK_SIZE.fullmatch(line)
        if not size:
            raise HttpError(400, "a chunk size is not plain hexadecimal followed by CRLF")
        self._chunk_size = int(size[1], 16)
        self._in_trailers = not self._chunk_size
        self._head.check_body_size(len(self.content) + self._chunk_size, self._limits)
