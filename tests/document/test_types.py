import pytest

from mamba.document import Annotation, AnnotationType, TypeSystem, entity
from mamba.errors import InputError

PAIR = AnnotationType("Pair", {"first": "Entity", "score": "float", "n": "int", "tags": "str[]"})


def test_declarations_merge_in_any_order_and_inherit():
    types = TypeSystem(
        [
            AnnotationType("Human", {"hgnc": "str"}, parent="Gene"),
            AnnotationType("Gene", {"taxon": "int"}, parent="Entity"),
        ]
    ).merge([AnnotationType("Gene", {"taxon": "int", "locus": "str"}, parent="Entity")])
    features = ["class", "ids", "name", "taxon", "locus", "hgnc", "score"]
    assert list(types.features("Human")) == features
    assert types.is_a("Human", "Entity")
    assert not types.is_a("Entity", "Human")


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ([PAIR, AnnotationType("Pair", {"score": "int"})], "Pair.score .* both float and int"),
        ([PAIR, AnnotationType("Pair", parent="Entity")], "Pair is given two parents"),
        ([AnnotationType("Gene", {"ids": "str"}, "Entity")], "Gene.ids"),
        ([AnnotationType("Gene", parent="Entiti")], "undeclared parent 'Entiti'"),
        ([AnnotationType("A", parent="B"), AnnotationType("B", parent="A")], "from itself"),
        ([AnnotationType("A", {"x": "string"})], "A.x has the unknown kind 'string'"),
        ([AnnotationType("a b")], "'a b' cannot be"),
        ([AnnotationType("A", {"x<": "str"})], "'x<' cannot be"),
    ],
)
def test_a_bad_declaration_is_refused_by_name(declarations, message):
    with pytest.raises(InputError, match=message):
        TypeSystem(declarations)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ({"scor": 1.0}, "Pair has no feature 'scor'"),
        ({"score": "high"}, "Pair.score takes float, not 'high'"),
        ({"score": float("nan")}, "Pair.score takes float, not nan"),
        ({"n": True}, "Pair.n takes int, not True"),
        ({"tags": "abc"}, "Pair.tags takes str"),
        ({"tags": ["a", 1]}, "Pair.tags takes str"),
        ({"first": Annotation(0, 1, "Sentence")}, "Pair.first takes Entity, not Sentence"),
    ],
)
def test_a_wrong_feature_is_refused_by_name(features, message):
    types = TypeSystem([PAIR])
    types.check(Annotation(0, 1, "Pair", {"first": entity(0, 1, "GENE"), "score": 1, "tags": []}))
    with pytest.raises(InputError, match=message):
        types.check(Annotation(0, 1, "Pair", features))
