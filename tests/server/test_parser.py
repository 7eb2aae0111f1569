import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mamba.server import HttpError
from mamba.server.config import Limits
from mamba.server.parser import RequestParser
from tests.server.probing import head

LIMITS = Limits(body_bytes=1000, request_line_bytes=200, header_bytes=2000)
CHUNKED = head("/", "Transfer-Encoding: chunked", method="POST")


def parse(pieces):
    """The complete requests, then the status of the refusal if there is one."""
    parser, found, current = RequestParser(LIMITS), [], None
    try:
        for piece in pieces:
            parser.feed(piece)
            while (current := current or parser.head()) and (body := parser.body()) is not None:
                request, current = current.request, None
                found.append(
                    (request.method, request.path, request.query_string, request.headers, body)
                )
    except HttpError as error:
        found.append(error.status)
    return found


def bytewise(data):
    return [data[i : i + 1] for i in range(len(data))]


def post(*headers):
    return head("/", *headers, method="POST")


FAULTS = {
    "bare LF": (b"GET / HTTP/1.1\nHost: a\n\n", 400),
    "bare CR": (head("/", "A: b\rC: d"), 400),
    "not HTTP": (b"\x16\x03\x01\x02\x00", 400),
    "space before colon": (head("/", "Accept : a"), 400),
    "folded header": (head("/", "A: b", " c"), 400),
    "NUL in a value": (head("/", "A: b\0"), 400),
    "control character in a value": (head("/", "A: b\x01c"), 400),
    "DEL in a value": (head("/", "A: b\x7fc"), 400),
    "control character in a name": (head("/", "A\x0b: b"), 400),
    "signed length": (post("Content-Length: +1"), 400),
    "negative length": (post("Content-Length: -1"), 400),
    "hexadecimal length": (post("Content-Length: 0x1"), 400),
    "length with underscore": (post("Content-Length: 1_0"), 400),
    "empty length": (post("Content-Length:"), 400),
    "list of lengths": (post("Content-Length: 1, 1"), 400),
    "overflowing length": (post("Content-Length: " + "9" * 30), 400),
    "repeated length": (post("Content-Length: 1", "Content-Length: 1"), 400),
    "length and chunked": (post("Content-Length: 1", "Transfer-Encoding: chunked"), 400),
    "chunked and length": (post("Transfer-Encoding: chunked", "Content-Length: 1"), 400),
    "chunked in HTTP/1.0": (b"POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
    "missing Host": (b"GET / HTTP/1.1\r\n\r\n", 400),
    "repeated Host": (head("/", "Host: localhost"), 400),
    "chunk size with 0x": (CHUNKED + b"0x1\r\na\r\n", 400),
    "chunk size with sign": (CHUNKED + b"+1\r\na\r\n", 400),
    "chunk size with bare LF": (CHUNKED + b"1\na\r\n", 400),
    "empty chunk size": (CHUNKED + b"\r\n", 400),
    "chunk without CRLF": (CHUNKED + b"1\r\nabc", 400),
    "endless chunk extension": (CHUNKED + b"1;" + b"a" * 5000, 400),
    "bad trailer": (CHUNKED + b"0\r\nA : b\r\n\r\n", 400),
    "gzip coding": (post("Transfer-Encoding: gzip"), 501),
    "identity coding": (post("Transfer-Encoding: identity"), 501),
    "gzip then chunked": (post("Transfer-Encoding: gzip, chunked"), 501),
    "chunked then gzip": (post("Transfer-Encoding: chunked, gzip"), 501),
    "chunked twice": (post("Transfer-Encoding: chunked, chunked"), 501),
    "chunked in two headers": (post(*["Transfer-Encoding: chunked"] * 2), 501),
    "HTTP/2.0": (b"GET / HTTP/2.0\r\nHost: a\r\n\r\n", 505),
    "long request line": (b"GET /" + b"a" * 300, 414),
    "long header": (head("/", "A: " + "a" * 2000), 431),
    "too many headers": (head("/", *["A: a"] * 250), 431),
    "large chunk": (CHUNKED + b"fffff\r\n", 413),
    "accumulated chunks": (CHUNKED + (b"64\r\n" + b"a" * 100 + b"\r\n") * 11, 413),
    "endless trailers": (CHUNKED + b"0\r\n" + b"A: b\r\n" * 600, 413),
}


@pytest.mark.parametrize(("data", "status"), FAULTS.values(), ids=FAULTS)
def test_refuses(data, status):
    assert parse([data]) == [status]
    assert parse(bytewise(data)) == [status]


VALID = [
    b"\r\n" + head("/a%20b?x=%41#part", "Empty:", "Twice: 1", "twice: 2 "),
    post("Content-Length: 005") + b"\r\n\r\n!",
    CHUNKED + b"2;ext=1\r\nab\r\nA\r\n0\r\n\r\n01234\r\n0\r\nTrailer: t\r\n\r\n",
    post("Connection: Upgrade", "Upgrade: h2c", "Content-Length: 2") + b"h2",
    b"GET http://example.org:1?q HTTP/1.0\r\n\r\n",
]


def test_reads_pipelined_requests_split_at_any_byte():
    data = b"".join(VALID)
    found = parse([data])
    assert [request[1:3] for request in found] == [
        ("/a b", b"x=%41"),
        *[("/", b"")] * 3,
        ("/", b"q"),
    ]
    assert [request[4] for request in found] == [b"", b"\r\n\r\n!", b"ab0\r\n\r\n01234", b"h2", b""]
    assert found[0][3] == {"host": "localhost", "empty": "", "twice": "1, 2"}
    assert found[4][3] == {"host": "example.org:1"}
    assert parse(bytewise(data)) == found
    for cut in range(len(data)):
        assert parse([data[:cut], data[cut:]]) == found


@given(st.lists(st.binary(min_size=1, max_size=40), max_size=10), st.integers(1, 50))
def test_chunks_give_back_the_body(chunks, step):
    data = CHUNKED + b"".join(b"%X\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])
    [request] = parse([data[i : i + step] for i in range(0, len(data), step)])
    assert request[4] == b"".join(chunks)


SPLICES = st.binary(max_size=3) | st.sampled_from([b"\r\n", b"\n", b"\r", b" ", b":", b"0", b"\t"])


@settings(max_examples=500)
@given(
    st.sampled_from(VALID),
    st.lists(st.tuples(st.integers(0, 130), st.integers(0, 4), SPLICES), min_size=1, max_size=3),
)
def test_damaged_requests_are_read_or_refused_the_same_however_they_arrive(data, damage):
    for place, length, splice in damage:
        data = data[:place] + splice + data[place + length :]
    assert parse([data]) == parse(bytewise(data))
