import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.errors import InputError
from mamba.tagger import IndexTagger
from mamba.tagger.terms import MAX_TERMS, Term, TermList, leftmost_longest
from tests.pipeline.samples import small_index
from tests.tagger.building import spans

RULES = ("offsets", "folding", "spacing", "boundaries", "overlap", "ambiguity")
LINES = (Path(__file__).parents[1] / "tagger" / "matching_cases.jsonl").read_text().splitlines()
CASES = [case for case in map(json.loads, LINES) if case["rule"] in RULES]


@pytest.fixture
def tagger(tmp_path):
    return IndexTagger(small_index(tmp_path))


def found(terms, text, **options):
    return [match.text for match in leftmost_longest(TermList(terms).find(text, **options))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["rule"])
def test_the_matching_rules_apply(case):
    terms = TermList(Term(*term) for term in case["terms"])
    assert sorted(spans(leftmost_longest(terms.find(case["text"])))) == sorted(case["expect"])


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("lung cancer", "lung\n\ncancer", []),
        ("T-ALL", "a tall man with T-ALL", ["T-ALL"]),
        ("NOGO", "a no-go area", []),
        ("antithrombin", "anti-thrombin", ["anti-thrombin"]),
        ("TNF alpha", "TNFα", ["TNFα"]),
        ("CD4 5", "CD45", []),
        ("1.5", "was 1. 5 more", []),
        ("WAS", "it was", ["was"]),
        ("p53", "\ud800 p53\0", ["p53"]),
    ],
)
def test_spacing_and_odd_text(term, text, expected):
    assert found([term], text) == expected


def test_no_match_runs_over_a_section_break():
    assert found(["lung cancer", "cancer"], "Lung Cancer is", breaks=[5]) == ["Cancer"]


def test_a_long_text_loses_and_invents_nothing_where_it_is_cut():
    assert found(["big old lung", "un"], "big old lung " * 17_000) == ["big old lung"] * 17_000


def test_one_name_with_two_ids_is_one_match():
    [match] = TermList([Term("Xy1", "A:1", "gene"), Term("xy-1", "A:2", "GENE")]).find("XY1")
    assert match == (0, 3, "XY1", "GENE", ("A:1", "A:2"), "Xy1")


@given(
    st.lists(st.text("abß1-( .α\u0301", min_size=1, max_size=4), max_size=4), st.text(max_size=20)
)
def test_offsets_select_the_text(names, noise):
    names = [f"x{name}" for name in names]
    text = f"{noise} {' , '.join(names)}"
    matches = TermList(names).find(text)
    assert all(text[match.start : match.end] == match.text for match in matches)
    assert {id for match in matches for id in match.ids} == set(names)


def test_terms_compete_with_the_dictionary(tagger):
    terms, text = TermList(["early breast"]), "early breast cancer and TP53"
    assert [m.text for m in terms.tag(tagger, text)] == ["early breast", "cancer", "TP53"]
    assert [m.text for m in terms.tag(tagger, text, overlaps=True)] == [
        "early breast", "breast cancer", "breast", "cancer", "TP53",
    ]  # fmt: skip


def test_types_choose_among_terms_too(tagger):
    terms = TermList(["foo", Term("bar", type="Device"), Term("baz", type="DISEASE")])
    text = "foo, bar, baz, TP53, asthma"
    assert [m.text for m in terms.tag(tagger, text, ["device", "GENE"])] == ["foo", "bar", "TP53"]
    assert [m.text for m in terms.tag(tagger, text, ["DISEASE"])] == ["foo", "baz", "asthma"]
    with pytest.raises(InputError, match="unknown type 'NOPE'"):
        terms.tag(tagger, text, ["NOPE"])


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        (["--"], "no letter or digit"),
        ([""], "no letter or digit"),
        (["a" * 501], "longer than 500"),
        ([f"t{n}" for n in range(MAX_TERMS + 1)], "at most 10,000 terms"),
    ],
)
def test_bad_lists_are_refused(terms, cause):
    with pytest.raises(InputError, match=cause):
        TermList(terms)


def test_terms_that_all_overlap_are_refused_not_endured():
    with pytest.raises(InputError, match="overlap too often"):
        TermList(["a" * n for n in range(1, 400)]).find("a" * 100_000)
