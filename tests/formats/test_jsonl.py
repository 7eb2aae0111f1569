import json

import pytest

from mamba.document import Document, serialize, to_dict
from mamba.errors import InputError
from tests.formats.samples import awkward, layered, parse, texts, translated, written


def test_round_trip_with_a_line_for_each_document():
    before = awkward()
    before.metadata["year"] = "2020"
    data = written([before, Document("none", "")], "jsonl")
    assert len(data.decode().splitlines()) == 2
    assert json.loads(data.splitlines()[1])["annotations"] == []
    after, _ = parse(data, "jsonl")
    assert after.text == before.text.replace("\ud800", "\ufffd")
    for field in ("id", "sections", "metadata", "layers"):
        assert getattr(after, field) == getattr(before, field)
    assert parse(data, "jsonl", annotations=False)[0].layers == {}


def test_other_layers_and_texts_are_spelled_out():
    line = json.loads(written([translated()], "jsonl"))
    assert [sentence["text"] for sentence in line["layers"]["sentences"]][1:] == ["Not so."]
    assert line["layers"]["pairs"][0]["features"]["first"] == line["annotations"][0]
    assert line["texts"]["de"]["layers"]["entities"][0]["text"] == "Asthma"


def test_a_serialized_document_is_read_whole():
    assert to_dict(*parse(serialize(translated()), "jsonl")) == to_dict(translated())


def test_a_serialized_document_may_leave_out_its_further_texts():
    stored = {key: value for key, value in to_dict(layered()).items() if key != "texts"}
    assert to_dict(*parse(json.dumps(stored), "jsonl")) == to_dict(layered())


@pytest.mark.parametrize(
    "data",
    [
        '{"ID": 1, "text": "a", "sections": 2}\n\n{"text": "b", "title": "c", "id": null}',
        '[{"id": "1", "text": "a"}, {"title": "c", "abstract": "b"}]',
        '{"documents": [{"id": "1", "text": "a"}, {"id": "2", "text": "c b"}]}',
        '{\n  "id": "1",\n  "text": "a"\n}\n{\n  "text": "c b"\n}\n',
    ],
)
def test_the_usual_shapes_of_json(data):
    assert texts(data, name="a.json") == [("1", "a"), ("2", "c b")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": ', "expected one JSON object on each line"),
        ('"text"', "expected an object"),
        ('{"txt": "a"}', "there is no key title, abstract or text among 'txt'"),
        ('{"text": ["a"]}', "'text' must be a string"),
        ('{"text": "a", "annotations": [{"start": 0}]}', "in 'annotations': .*`end`"),
        ('{"text": "a", "annotations": [{"start": 0, "end": 2}]}', ".*0-2 lie outside"),
    ],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(InputError, match=f"^input, line 2: {message}"):
        parse('{"text": "a"}\n' + line, "jsonl")
