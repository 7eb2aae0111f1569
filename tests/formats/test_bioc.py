import json

import bioc
import pytest
from bioc import biocjson, biocxml

from mamba.document import Document, OffsetUnit, Section
from mamba.errors import InputError
from mamba.formats import json_stream, read
from tests.formats.samples import MENTIONS, awkward, layered, parse, sections, written
from tests.shared_data import shared

both = pytest.mark.parametrize("format", ["bioc-xml", "bioc-json"])


def theirs(data, format):
    return (biocxml if format == "bioc-xml" else biocjson).loads(data.decode())


@both
def test_the_bioc_library_reads_and_validates_it(format):
    collection = theirs(written([awkward(), Document("empty", "")], format), format)
    bioc.validate(collection)
    document, _ = collection.documents
    assert [passage.infons["type"] for passage in document.passages] == ["title", "abstract"]
    found = [a for passage in document.passages for a in passage.annotations]
    assert [a.text for a in found] == MENTIONS
    assert [a.total_span.offset for a in found] == [m[0] for m in awkward().mentions()]
    assert found[0].infons == {
        "type": "GENE",
        "identifier": "NCBIGene:7157|NCBIGene:22059",
        "name": "TP53",
    }


@both
@pytest.mark.parametrize("unit", [OffsetUnit.CODE_POINTS, OffsetUnit.UTF8])
def test_round_trip(format, unit):
    data = written([awkward()], format, bioc_offsets=unit)
    [after] = parse(data, bioc_offsets=unit)
    assert (after.sections, after.mentions()) == (awkward().sections, awkward().mentions())


@both
def test_byte_offsets_are_written_on_request_and_never_misread(format):
    data = written([layered()], format, bioc_offsets=OffsetUnit.UTF8)
    gene = theirs(data, format).documents[0].passages[0].annotations[0]
    assert (gene.total_span.offset, gene.total_span.length) == (5, 4)
    with pytest.raises(InputError, match=r"not 'TP53'.*bytes or code points"):
        parse(data)


@both
def test_other_layers_are_annotations_and_relations(format):
    data = written([layered()], format)
    [document] = theirs(data, format).documents
    text_of = {a.id: a.text for a in document.passages[0].annotations}
    assert [
        (r.infons["type"], [(node.role, text_of[node.refid]) for node in r.nodes])
        for r in document.relations
    ] == [
        ("Pair", [("first", "TP53"), ("second", "asthma")]),
        ("Cue", [("source", "Not"), ("about", "asthma")]),
    ]
    assert "Not so." in text_of.values()
    assert parse(data)[0].mentions() == layered().mentions()


@both
def test_text_outside_every_section_is_kept(format):
    document = Document("1", "before TITLE\nafter ", [Section("title", 7, 12)])
    assert parse(written([document], format))[0].text == document.text


@pytest.mark.parametrize(("offset", "text"), [(5, "Ab   Cd"), (0, "Ab Cd"), (10**12, "Ab Cd")])
def test_annotations_follow_a_passage_wherever_its_offset_puts_it(offset, text):
    annotation = {"text": "d", "locations": [{"offset": offset + 1, "length": 1}]}
    sentence = {"offset": offset, "text": "Cd", "annotations": [annotation]}
    passages = [{"offset": 0, "text": "Ab"}, {"offset": offset, "sentences": [sentence]}]
    [document] = parse(json.dumps([{"documents": [{"id": 1, "passages": passages}]}]))
    assert document.text == text
    assert sections(document) == [("text", "Ab"), ("text", "Cd")]
    assert document.mentions()[0][2] == "d"


def test_json_cut_at_any_character_reads_the_same(monkeypatch):
    data = written([awkward(), layered()], "bioc-json").replace(b'"date":""', b'"n":-1.5e10')
    expected = [(d.text, d.mentions()) for d in parse(data)]
    for size in range(1, 50):
        monkeypatch.setattr(json_stream, "_CHUNK", size)
        assert [(d.text, d.mentions()) for d in parse(data)] == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('{"documents": [\n{"passages": []},\n{"passages": [}]}', "line 3: broken JSON"),
        ('{"documents": [\n{"passages": []}', "line 2: broken JSON: expected ']', found the end"),
        ('[\n\n{"id": "1"}]', "line 3: this is not a BioC document.*passages"),
        pytest.param("[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_bad_json_names_the_line(data, message):
    with pytest.raises(InputError, match=message):
        parse(data, "bioc-json")


def test_real_files_agree_with_the_other_readers():
    path = shared("data/formats/bioc_pmc_fulltext.xml")
    [ours] = read(path)
    passages = biocxml.loads(path.read_text()).documents[0].passages
    expected = [(p.offset, p.text) for p in passages if p.text]
    assert [(s.start, ours.covered(s)) for s in ours.sections] == expected
    [as_json] = read(shared("data/formats/bioc_pubtator3.json"))
    [as_text] = read(shared("data/formats/pubtator3.pubtator"))
    assert as_json.text == as_text.text
    assert [m[:5] for m in as_json.mentions()] == [m[:5] for m in as_text.mentions()]
