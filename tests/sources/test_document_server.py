import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.jobs.sources import DocumentSources
from mamba.outbound import AddressPolicy, HttpClient
from mamba.sources import DocumentServer, Missing, Record, SourceSettings
from mamba.sources.settings import Retries
from mamba.sources.source import BadReplyError
from mamba.store.cache import CacheLimits
from tests.jobs.mocks import Answer, Documents
from tests.jobs.setups import ids, numbered

parse = DocumentServer("http://127.0.0.1/").parse


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("1\tT\tA\n2\tT only\r\nno tab\n\n", [("1", "T", "A"), ("2", "T only\r\nno tab", "")]),
        ("\ufeff1\t T\u2028 \tA\\n\tmore \x0b", [("1", " T\u2028 ", "A\\n\tmore \x0b")]),
        ("[1]\tT\tA", [("[1]", "T", "A")]),
        ('[{"externalId": 1, "title": "T", "text": "A"}, 7, {}]', [("1", "T", "A")]),
        ('[{"externalId": "1", "title": null, "abstractText": "A"}]', [("1", "", "A")]),
        ('{"externalId": "1", "title": "\\ud800", "text": null}', [("1", "\ufffd", "")]),
        ("", []),
        ("{}", []),
    ],
)
def test_replies(body, expected):
    assert parse(body.encode()) == [Record.titled(*fields) for fields in expected]


@pytest.mark.parametrize(
    "body",
    [b'{"error": "busy"}', b"<html>\tSorry</html>", b'[{"externalId', b'[\n\t{\n\t\t"externalId'],
)
def test_an_error_page_is_no_empty_result(body):
    with pytest.raises(BadReplyError):
        parse(body)


@given(
    st.lists(st.sampled_from([b"\t", b"\n", b"\xff", b"[", b"]", b"{", b"}", b'"', b"a", b"\0"]))
)
def test_any_reply_gives_records_or_a_clear_error(pieces):
    try:
        records = parse(b"".join(pieces))
    except BadReplyError:
        return
    assert all(
        record.to_document().text == record.text for record in records if isinstance(record, Record)
    )


@pytest.fixture
def documents():
    with Documents(numbered) as documents:
        yield documents


def getter(documents, folder, max_bytes=10**6, **settings):
    client = HttpClient(AddressPolicy([documents.host]), max_bytes=max_bytes)
    settings = SourceSettings(downloads=Retries(retry_seconds=0.001), **settings)
    sources = DocumentSources(client, folder, settings)
    return lambda wanted, path="": sources.get(DocumentServer(documents.url + path), wanted)


def test_each_id_gets_its_document_or_a_reason_in_order(documents, tmp_path):
    found = getter(documents, tmp_path)(["b", "unknown", "a", "b"])
    assert [document.id for document in found] == ["b", "unknown", "a", "b"]
    assert found[1] == Missing("unknown", f"not found on {documents.host}")
    assert found[2].text == "TP53 study a It concerns asthma."


def test_the_cache_outlives_us_and_keeps_servers_apart(documents, tmp_path):
    first = getter(documents, tmp_path)(["a", "b\0'"])
    assert getter(documents, tmp_path)(["a", "b\0'", "c"])[:2] == first
    getter(documents, tmp_path)(["a"], "/json")
    assert documents.asked == ["a", "b\0'", "c", "a"]


def test_the_cache_can_be_off(documents, tmp_path):
    get = getter(documents, tmp_path, cache=CacheLimits(enabled=False))
    assert get(["a"]) == get(["a"])
    assert documents.asked == ["a", "a"]
    assert not list(tmp_path.iterdir())


def test_a_passing_failure_is_retried(documents, tmp_path):
    documents.script += [Answer(status=503), Answer(b"<html>"), Answer(status=429)]
    assert isinstance(getter(documents, tmp_path)(["a"])[0], Record)


def test_a_document_that_breaks_the_server_is_singled_out(documents, tmp_path):
    documents.answer = lambda call: (
        Answer(status=500) if "d37" in documents.ids_of(call) else documents.default_answer(call)
    )
    missing = [d for d in getter(documents, tmp_path)(ids(100)) if isinstance(d, Missing)]
    assert missing == [Missing("d37", f"{documents.host} answered with HTTP status 500")]


def test_a_server_that_always_fails_is_not_asked_for_each_document(documents, tmp_path):
    documents.answer = lambda call: Answer(status=500)
    assert all(isinstance(d, Missing) for d in getter(documents, tmp_path)(ids(100)))
    assert len(documents.calls) < 40


def test_a_batch_over_the_size_limit_is_halved(documents, tmp_path):
    assert all(isinstance(d, Record) for d in getter(documents, tmp_path, max_bytes=200)(ids(16)))


def test_a_reply_that_breaks_our_parser_loses_only_its_document(documents, tmp_path, monkeypatch):
    def fragile(self, body, asked):
        assert b"d3" not in body
        return parse(body)

    monkeypatch.setattr(DocumentServer, "parse", fragile)
    assert [d.id for d in getter(documents, tmp_path)(ids(8)) if isinstance(d, Missing)] == ["d3"]
