import pickle

import pytest

from mamba.document import ENTITIES, Annotation, AnnotationType, Document, Section, entities_of
from mamba.errors import InputError

MATCH = (0, 4, "TP53", "GENE", ("NCBIGene:7157",), "TP53")


@pytest.mark.parametrize(
    ("title", "abstract", "text", "breaks"),
    [("T", "Ab", "T Ab", (2,)), ("T", "", "T", ()), ("", "Ab", " Ab", (1,)), ("", "", "", ())],
)
def test_offsets_count_over_title_space_abstract(title, abstract, text, breaks):
    document = Document.from_sections("1", [("title", title), ("abstract", abstract)])
    assert (document.text, document.breaks) == (text, breaks)
    assert [document.covered(s) for s in document.sections] == [*filter(None, (title, abstract))]


def test_the_text_cannot_be_changed():
    with pytest.raises(AttributeError):
        Document("1", "a").text = "b"


def test_overlapping_sections_are_refused():
    with pytest.raises(InputError, match="section 'b'"):
        Document("1", "abcd", [Section("a", 0, 3), Section("b", 2, 4)])


@pytest.mark.parametrize("span", [(-1, 1), (2, 1), (0, 5), (0.0, 1)])
def test_an_annotation_outside_the_text_is_refused(span):
    with pytest.raises(InputError, match=r"layer 'x'.* not a span"):
        Document("1", "TP53").add_layer("x", [Annotation(*span)])


def test_matches_become_a_layer_and_back_also_through_pickle():
    document = Document("1", "TP53")
    document.add_layer(ENTITIES, entities_of([MATCH]))
    assert document.layers[ENTITIES][0]["class"] == "GENE"
    assert pickle.loads(pickle.dumps(document)).mentions() == [MATCH]


def test_a_declaration_reaches_every_text_and_earlier_layers():
    document = Document("1", "TP53")
    german = document.add_text("de", "TP53-Gen")
    document.add_layer(ENTITIES, entities_of([MATCH]))
    document.declare(AnnotationType("Word"))
    assert len(german.add_layer("words", [Annotation(0, 8, "Word")])) == 1
    assert document.layers[ENTITIES].of_type("Word") == []
    assert "words" not in document.layers
    with pytest.raises(InputError, match="already has a text named 'de'"):
        document.add_text("de", "")


def test_a_copy_takes_layers_of_its_own():
    document = Document("1", "TP53")
    document.copy().add_layer(ENTITIES, entities_of([MATCH]))
    assert document.mentions() == []
