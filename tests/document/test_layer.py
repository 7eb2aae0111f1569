import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.document import Annotation, AnnotationType, Layer, TypeSystem
from mamba.errors import InputError

TYPES = TypeSystem([AnnotationType("Gene", parent="Entity")])
spans = st.tuples(st.integers(0, 20), st.integers(0, 20)).map(sorted)
annotations = st.lists(
    st.builds(
        lambda span, type_: Annotation(*span, type_),
        spans,
        st.sampled_from(["Annotation", "Entity", "Gene", "Sentence"]),
    ),
    max_size=40,
)


@given(annotations, spans)
def test_each_query_agrees_with_the_plain_loop(items, span):
    start, end = span
    layer = Layer(items, TYPES)
    ordered = sorted(items, key=lambda a: (a.start, a.start - a.end))
    assert list(layer) == ordered
    assert layer.at(start, end) == [a for a in ordered if (a.start, a.end) == (start, end)]
    assert layer.inside(start, end) == [a for a in ordered if start <= a.start and a.end <= end]
    assert layer.covering(start, end) == [a for a in ordered if a.start <= start and end <= a.end]
    assert layer.overlapping(start, end) == [a for a in ordered if a.start < end and a.end > start]
    assert layer.before(start) == [a for a in ordered if a.end <= start]
    assert layer.after(end) == [a for a in ordered if a.start >= end]
    assert layer.of_type("Entity") == [a for a in ordered if a.type in ("Entity", "Gene")]
    assert layer.of_type("Annotation") == ordered


class CountingInt(int):
    comparisons = 0

    def _counted(name):
        def compare(self, other):
            CountingInt.comparisons += 1
            return getattr(int, name)(self, other)

        return compare

    __lt__, __le__, __gt__, __ge__ = map(_counted, ("__lt__", "__le__", "__gt__", "__ge__"))


@pytest.mark.parametrize("query", ["inside", "covering", "overlapping"])
def test_one_long_annotation_does_not_make_a_query_scan_the_layer(query):
    pairs = [(0, 20_000), *((i, i + 2) for i in range(0, 20_000, 2))]
    layer = Layer(Annotation(CountingInt(start), CountingInt(end)) for start, end in pairs)
    getattr(layer, query)(0, 2)
    CountingInt.comparisons = 0
    assert Annotation(15_000, 15_002) in getattr(layer, query)(15_000, 15_002)
    assert 0 < CountingInt.comparisons < 200


def test_an_undeclared_type_is_refused_by_name():
    with pytest.raises(InputError, match="'Gnee' is not declared"):
        Layer([], TYPES).of_type("Gnee")
