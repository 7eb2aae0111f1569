"""Servers that misbehave. A real one is in tests/plugins/api/test_pipelines.py."""

import pytest

from mamba.document import Document, serialize
from mamba.pipeline import DocumentError, Pipeline, Remote
from tests.jobs.mocks import Answer, Mock


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(b'{"detail": "no such pipeline"}', 404), "answered 404: 'no such pipeline'"),
        (Answer(b"<html>", 500), "answered 500"),
        (Answer(b"<html>"), "not a serialized document"),
        (Answer(serialize(Document("", "other"))), "another text"),
        (Answer(serialize(Document("", "TP53"))), "did not write the layer 'entities'"),
    ],
)
def test_a_bad_answer_fails_the_document(answer, cause):
    with Mock(lambda call: answer) as mock, pytest.raises(DocumentError, match=cause):
        Pipeline([Remote(mock.url)]).process("TP53")


def test_a_busy_server_is_asked_again_with_the_token(monkeypatch):
    monkeypatch.setenv("OTHER_TOKEN", "secret")
    with Mock(lambda call: Answer(call.body)) as mock:
        mock.script.append(Answer(status=503))
        Pipeline([Remote(mock.url, writes=[], token_variable="OTHER_TOKEN")]).process("TP53")
    assert [call.headers["Authorization"] for call in mock.calls] == ["Bearer secret"] * 2
