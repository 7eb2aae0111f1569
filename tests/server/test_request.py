from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.errors import InputError
from mamba.server import Request


def request(body=b"", content_type="", query=b""):
    made = Request("POST", "/", query, {"content-type": content_type})
    made.body = body
    return made


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("é".encode(), "text/plain"),
        ("é".encode("utf-8-sig"), "text/plain; charset=utf8"),
        (b"\xe9", 'Text/Plain; Charset="ISO-8859-1"'),
    ],
)
def test_text_follows_the_charset(body, content_type):
    assert request(body, content_type).text() == "é"


@pytest.mark.parametrize(
    ("body", "text"),
    [(b'\xef\xbb\xbf["a"]', "a"), (rb'["\ud83d!"]', "\ufffd!"), (rb'["\ud83d\ude00"]', "😀")],
)
def test_json_as_clients_write_it(body, text):
    assert request(body).json(list[str]) == [text]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'["a",\n oops]', "line 2"),
        (b'["\xff"]', "UTF-8"),
        (b"[1]", r"Expected `str`, got `int` - at `\$\[0\]`"),
    ],
)
def test_bad_json_names_the_cause(body, cause):
    with pytest.raises(InputError, match=cause):
        request(body).json(list[str])


def test_deep_json_is_refused():
    with pytest.raises(InputError, match="nested"):
        request(b"[" * 200_000).json(object)


@pytest.mark.parametrize("charset", ["klingon", "hex", "unicode_escape", "punycode", "idna"])
def test_only_charsets_of_text_are_taken(charset):
    with pytest.raises(InputError, match="charset"):
        request(b"abc", f"text/plain; charset={charset}").text()


def test_query_must_be_utf8():
    assert request(query=b"a=1&a=%C3%A9+b&c").query == {"a": "é b", "c": ""}
    with pytest.raises(InputError, match="UTF-8"):
        _ = request(query=b"a=%E9").query


@given(st.binary(), st.text(st.characters(min_codepoint=32, max_codepoint=255)))
def test_any_bytes_give_encodable_text_or_an_input_error(data, parameter):
    made = request(data, f"text/plain; charset{parameter}", data)
    with suppress(InputError):
        assert made.text().encode().decode() == made.text()
    with suppress(InputError):
        assert isinstance(made.json(dict), dict)
    with suppress(InputError):
        assert made.query.keys() == made.query_lists.keys()
