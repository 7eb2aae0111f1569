import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba.errors import InputError, LimitError
from mamba.live.editor import Editor
from mamba.mentions import Entity, TagOptions, Term
from mamba.store.edits import Change
from mamba.tagger import IndexTagger, Matches, Meanings, terms
from mamba.tagger.terms import MAX_TERMS, empty_index
from tests.accounts import counting
from tests.pipeline.samples import small_index
from tests.tagger.building import build, spans
from tests.tagger.test_rules import CASES

RULES = ("offsets", "folding", "spacing", "boundaries", "overlap", "ambiguity")


@pytest.fixture
def tagger(tmp_path):
    return IndexTagger(small_index(tmp_path))


def find(terms, text, **options):
    return IndexTagger(empty_index()).tag(text, terms=terms, **options)


def found(terms, text, **options):
    return [match.text for match in find(terms, text, **options)]


@pytest.mark.parametrize("way", ["compiled", "edits", "terms"])
@pytest.mark.parametrize("case", [c for c in CASES if c["rule"] in RULES], ids=lambda c: c["rule"])
def test_the_matching_rules_hold_however_names_are_given(tmp_path, case, way):
    if way == "compiled":
        matches = build(tmp_path / "x.mdx", case["terms"]).tag(case["text"])
    elif way == "edits":
        editor = Editor(IndexTagger(empty_index()))
        changes = [Change("add", name, entity_id=id, type=type) for name, id, type in case["terms"]]
        matches = editor.apply(editor.checked(changes, [])).tag(case["text"])
    else:
        matches = find([Term(*term) for term in case["terms"]], case["text"])
    assert sorted(spans(matches)) == sorted(case["expect"])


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
        ("C", "vitamin C", ["C"]),
    ],
)
def test_spacing_and_odd_text(term, text, expected):
    assert found([term], text) == expected


def test_no_match_runs_over_a_section_break():
    assert found(["lung cancer", "cancer"], "Lung Cancer is", breaks=[5]) == ["Cancer"]


def test_a_long_text_loses_and_invents_nothing_where_it_is_cut():
    assert found(["big old lung", "un"], "big old lung " * 17_000) == ["big old lung"] * 17_000


def test_one_name_with_two_ids_is_one_match():
    [match] = find([Term("Xy1", "A:1", "gene"), Term("xy-1", "A:2", "GENE")], "XY1")
    assert match[:6] == (0, 3, "XY1", "GENE", ("A:1", "A:2"), "Xy1")


@given(
    st.lists(st.text("abß1-( .α\u0301", min_size=1, max_size=4), max_size=4), st.text(max_size=20)
)
def test_offsets_select_the_text(names, noise):
    names = [f"x{name}" + ")" * name.count("(") for name in names]
    text = f"{noise} {' , '.join(names)}"
    matches = find(names, text, overlaps=True)
    assert all(text[match.start : match.end] == match.text for match in matches)
    assert {id for match in matches for id in match.ids} == set(names)


def test_terms_compete_with_the_dictionary(tagger):
    terms, text = ["early breast"], "early breast cancer and TP53"
    assert [m.text for m in tagger.tag(text, terms=terms)] == ["early breast", "cancer", "TP53"]
    assert [m.text for m in tagger.tag(text, terms=terms, overlaps=True)] == [
        "early breast", "breast cancer", "breast", "cancer", "TP53",
    ]  # fmt: skip


def test_types_choose_among_terms_too(tagger):
    terms = ["foo", Term("bar", type="Device"), Term("baz", type="DISEASE")]
    tag = partial(tagger.tag, "foo, bar, baz, TP53, asthma", terms=terms)
    assert [m.text for m in tag(["device", "GENE"])] == ["foo", "bar", "TP53"]
    assert [m.text for m in tag(["DISEASE"])] == ["foo", "baz", "asthma"]
    with pytest.raises(InputError, match="unknown type 'NOPE'"):
        tag(["NOPE"])


@pytest.mark.parametrize("profile", ["mamba", "jensenlab"])
def test_terms_come_before_the_dictionary_and_its_edits_in_real_matches(tmp_path, profile):
    editor = Editor(build(tmp_path / "x.mdx", [("TP53", "X:1", "GENE")], profile=profile))
    tagger = editor.apply(editor.checked([Change("add", "TP53", entity_id="X:2", type="GENE")], []))
    own = [Term("tp53", "MY:1", "probe"), Term("TP-53", "X:2", "gene")]
    matches = tagger.tag("a TP53", terms=own)
    assert isinstance(matches, Matches)
    assert [m[3:6] for m in matches] == [
        ("PROBE", ("MY:1",), "tp53"), ("GENE", ("X:2", "X:1"), "TP-53"),
    ]  # fmt: skip
    assert matches.entities(0) == (Entity("MY:1", "PROBE", "tp53"),)
    assert matches.spans(Meanings(len)) == [(2, 6, 3)]
    assert [each["ids"] for each in json.loads(matches.to_json())] == [["MY:1"], ["X:2", "X:1"]]


def test_the_same_list_is_prepared_once(tagger, monkeypatch):
    made, make = [], terms.TermTable
    monkeypatch.setattr(terms, "TermTable", lambda *given: made.append(1) or make(*given))
    for name in ("foo", "foo", "bar"):
        assert [match.text for match in tagger.tag("foo bar", terms=[name])] == [name]
    assert len(made) == 2


def test_the_longest_list_finds_each_of_its_terms():
    names = [f"term{number}x" * 5 for number in range(MAX_TERMS)]
    assert found(names, ", ".join(names)) == names


def test_long_ids_are_not_repeated_in_memory(tagger):
    own = tuple(Term("foo", f"{n}".ljust(500, "i"), f"{n}".ljust(500, "T")) for n in range(20))
    with counting() as account:
        assert len(tagger.search(TagOptions(terms=own)).tag("foo " * 14_000)) == 280_000
    assert 5_000_000 < account.peak < 40_000_000


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        (["--"], "no letter or digit"),
        ([""], "no letter or digit"),
        (["a\ud800"], "half a surrogate"),
        (["a" * 501], "longer than 500"),
        ([f"t{n}" for n in range(MAX_TERMS + 1)], "at most 10,000 terms"),
    ],
)
def test_bad_lists_are_refused(terms, cause):
    with pytest.raises(InputError, match=cause):
        find(terms, "")


def test_terms_that_all_overlap_are_refused_not_endured():
    with pytest.raises(LimitError, match="overlap too often"):
        find(["a" * n for n in range(1, 400)], "a" * 100_000)
