import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mamba.document import (
    Annotation,
    AnnotationType,
    Document,
    deserialize,
    entity,
    from_dict,
    serialize,
    to_dict,
)
from mamba.errors import InputError

any_text = st.text(st.characters() | st.sampled_from('\0"\\\n\ud83d\ude00😀'), max_size=12)


def sample(text="TP53"):
    document = Document.from_sections(text, [(text, text), ("abstract", "x")], {text: [text, 1]})
    document.declare(AnnotationType("Link", {"to": "Annotation[]", "weight": "float"}))
    found = document.add_layer(f"{text}!", [entity(0, len(text), text, [text], text)])[0]
    link = Annotation(0, 1, "Link", {"to": (found, Annotation(0, 0, "Sentence")), "weight": 0.5})
    document.add_text(text, text + "y").add_layer("links", [link])
    document.add_layer("empty", [])
    return document


@given(any_text)
@example("\ud83d\ude00")
def test_a_document_survives_whole(text):
    before = sample(text)
    after = deserialize(serialize(before))
    for field in ("id", "text", "sections", "metadata", "types", "layers"):
        assert getattr(after, field) == getattr(before, field)
    assert after.texts[text].text == text + "y"
    assert after.texts[text].layers == before.texts[text].layers
    assert after.texts[text].layers["links"][0]["to"][0] is after.layers[f"{text}!"][0]


def test_a_lone_surrogate_leaves_the_json_valid_utf8():
    assert json.loads(serialize(Document("1", "\udc00 \ud800")).decode())["text"] == "\udc00 \ud800"


def test_a_long_circle_of_references_survives():
    document = Document("1", "x" * 3000)
    document.declare(AnnotationType("Token", {"next": "Token"}))
    tokens = [Annotation(i, i + 1, "Token") for i in range(3000)]
    for token, following in zip(tokens, tokens[1:] + tokens[:1], strict=True):
        token.features["next"] = following
    document.add_layer("tokens", tokens)
    after = deserialize(serialize(document)).layers["tokens"]
    assert all(after[i - 1]["next"] is after[i] for i in range(3000))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format version 2; this release reads version 1"),
        ({"text": 5}, r"\$.text"),
        ({"txet": ""}, "txet"),
        ({"layers": {"a": [99]}}, "annotation 99"),
        ({"layers": {"a": [-1]}}, "annotation -1"),
        ({"types": []}, "'Link' is not declared"),
        ({"sections": [["title", 0, 99]]}, "outside the text"),
    ],
)
def test_damaged_data_is_refused_with_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        from_dict(to_dict(sample()) | change)


@pytest.mark.parametrize("data", [b"", b"\xff", b"[]", b"{}", b"[" * 100_000], ids=range(5))
def test_what_is_not_a_document_is_refused(data):
    with pytest.raises(InputError, match="not a serialized document"):
        deserialize(data)


def test_metadata_that_is_not_json_is_refused():
    with pytest.raises(InputError, match="metadata of document '1'"):
        serialize(Document("1", "", metadata={"when": object()}))
