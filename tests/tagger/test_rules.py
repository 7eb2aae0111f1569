"""The matching rules, case by case."""

import json
from pathlib import Path

import pytest

from mamba.errors import InputError
from mamba.tagger import NameRule
from tests.tagger.building import build, spans

CASES = [
    case
    for line in Path(__file__).with_name("matching_cases.jsonl").read_text().splitlines()
    if (case := json.loads(line))["rule"] != "variants"  # The dictionary's builder adds those.
]


@pytest.fixture
def tagger_of(tmp_path):
    """A term is a name, or (name, id, type[, rules])."""

    def tagger_of(*terms, **lists):
        rows = [(term, f"X:{term}", "GENE") if isinstance(term, str) else term for term in terms]
        return build(tmp_path / "x.mdx", rows, **lists)

    return tagger_of


def texts(matches):
    return [match.text for match in matches]


def ids(matches):
    return [(match.text, *match.ids) for match in matches]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['rule']}: {case['text']!a}")
def test_case(tagger_of, case):
    assert spans(tagger_of(*case["terms"]).tag(case["text"])) == case["expect"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("IL6", "IL-6"),
        ("IL6", "il 6"),
        ("NFkB", "NF-kB"),
        ("NF-kappaB", "NF κB"),
        ("TNFalpha", "TNF alpha"),
        ("TNF-α", "TNFalpha"),
        ("APOA", "Apo A"),
        ("NCAM", "N-CAM"),
        ("NFKB", "NF kB"),
        ("Antithrombin", "anti-thrombin"),
        ("gall bladder", "gallbladder"),
        ("E. coli", "E.coli"),
        ("E.coli", "E. coli"),
        ("AT1", "AT 1"),
        ("CO2", "CO₂"),
        ("Ca2+", "Ca²⁺"),
        ("TP53", "ＴＰ５３"),
        ("insulin", "in\u00adsu\u200blin"),
        ("cafe", "cafe\u0301"),
        ("5'-nucleotidase", "5′ nucleotidase"),
        ("breast cancer", "breast\r\ncancer"),
        ("инсулин", "ИНСУЛИН"),
        ("50-78-2", "50-78-2"),
        (" ".join(["long"] * 700), "-".join(["long"] * 700)),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_spellings_of_one_name(tagger_of, name, text):
    assert texts(tagger_of(name).tag(f"with {text}; and")) == [text]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("actin", "they act in concert"),
        ("atrophy", "won a trophy"),
        ("NOGO", "a no-go trial"),
        ("T-ALL", "tall men"),
        ("DNAin", "DNA IN CELLS"),
        ("protein S", "two proteins"),
        ("AT1", "At 1 hour, and at 1 day"),
        ("AND-1", "at 0 and 1 hours"),
        ("CD45", "CD4-5"),
        ("CD4-5", "CD45"),
        ("Kv1.3", "by Kv1. 3 cells"),
        ("breast cancer", "breast\n \ncancer, breast, cancer, breast\u2029cancer"),
        ("p53", "p53я 肝p53 p53٣"),
        ("12", "12"),
        ("1.5", "1.5"),
        ("1,000", "1,000"),
        ("T", "T cells"),
        ("α", "α and alpha"),
        ("alpha", "α"),
        ("poly(A", "poly(A)"),
        ("mM", "5 mm, 5 MM"),
        ("mul", "5 µl"),
        ("Mn", "a force of 5 mN"),
        ("PN", "5 pN"),
    ],
)
def test_what_is_not_the_name(tagger_of, name, text):
    assert tagger_of(name).tag(text) == []


def test_an_ion_that_folds_to_a_unit_is_found_in_its_own_case(tagger_of):
    assert texts(tagger_of("Cl-").tag("Cl⁻ in 5 cl, 5 CL")) == ["Cl"]


def test_no_match_runs_over_a_section_break(tagger_of):
    tagger = tagger_of("lung cancer", "lung", "cancer")
    assert texts(tagger.tag("The lung cancer", breaks=[9])) == ["lung", "cancer"]
    assert texts(tagger.tag("lungcancer", breaks=[0, 4, 4, 10])) == ["lung", "cancer"]


def test_only_the_types_asked_for_compete(tagger_of):
    tagger = tagger_of(("tumor", "X:1", "DISEASE"), "tumor necrosis factor", "necrosis factor")
    text = "tumor necrosis factor"
    assert texts(tagger.tag(text, types=["disease"])) == ["tumor"]
    assert texts(tagger.tag(text, overlaps=True)) == [text, "tumor", "necrosis factor"]
    assert tagger.tag(text, types=[]) == []


def test_lists_compare_the_exact_text_and_beat_the_built_in_rules(tagger_of):
    tagger = tagger_of("WAS", "K", "big cat", "cat", block=["big cat", "CAT"], allow=["Was", "K"])
    assert texts(tagger.tag("big cat, Big cat, CAT, was, Was, K, k")) == [
        "cat",
        "Big cat",
        "Was",
        "K",
    ]


def test_a_documents_list_beats_the_general_one(tagger_of):
    documents = [("p53", str(number)) for number in range(0, 600, 2)]
    tagger = tagger_of("p53", "SDS", block=[*documents, "SDS"], allow=[("SDS", "7")])
    assert texts(tagger.tag("p53 SDS", document_id="7")) == ["p53", "SDS"]
    assert texts(tagger.tag("p53 SDS")) == ["p53"]
    assert [n for n in range(600) if tagger.tag("p53", document_id=str(n))] == [*range(1, 600, 2)]


def test_exact_case_holds_for_one_entity_and_leaves_spacing_free(tagger_of):
    tagger = tagger_of(("Cad-1", "X:1", "GENE", NameRule.EXACT_CASE), ("cad1", "X:2", "DISEASE"))
    assert ids(tagger.tag("Cad1 CAD-1", context=False)) == [
        ("Cad1", "X:1"),
        ("Cad1", "X:2"),
        ("CAD-1", "X:2"),
    ]


def test_a_fallback_yields_unless_context_picks_it(tagger_of):
    tagger = tagger_of("ABC1", ("ABCA1", "X:2", "GENE"), ("ABC1", "X:2", "GENE", NameRule.FALLBACK))
    assert ids(tagger.tag("ABC1")) == [("ABC1", "X:ABC1")]
    assert ids(tagger.tag("ABC1 or ABCA1")) == [("ABC1", "X:2"), ("ABCA1", "X:2")]


def test_a_name_with_more_entities_than_one_entry_holds(tagger_of):
    terms = [("orphan", f"X:{n}", "GENE") for n in range(66_000)]
    tagger = tagger_of(*terms, *[("Orphan", id, type) for _, id, type in terms[::2]])
    assert tagger.tag("orphan")[0].ids == tuple(f"X:{n}" for n in range(66_000))
    assert tagger.index.info["names"] == 99_000
    for text in ("orphan " * 100, "orphan (OP)" + " OP" * 100):
        with pytest.raises(InputError, match="millions of candidate entities"):
            tagger.tag(text)


class TestAbbreviations:
    FIBROSIS = ("cystic fibrosis", "X:1", "DISEASE")

    @pytest.mark.parametrize(
        ("text", "expected"),
        [
            ("CF first. In cystic fibrosis (CF; n = 9), cf. Cf, CFs", ["CF", "CF", "CFs"]),
            ("cystic fibrosis(CF, 1989) and CF", ["CF", "CF"]),
            ("cystic fibrosis (C.F.) or C.F. now", ["C.F.", "C.F."]),
            ("cystic fibrosis (i), cystic fibrosis (Fig. 1), cystic fibrosis (cis=1)", []),
            ("cystic fibrosis (cis 2004), cystic fibrosis (cries)", []),
            ("cystic fibrosis\n\n(CF) CF", []),
            ("cystic fibrosis (Cis, 2004a; Wu, 2005), cystic fibrosis (c.f.)", []),
            ('cystic fibrosis ("CF"), cystic fibrosis (“CyF”)', ["CF", "CyF"]),
        ],
    )
    def test_definitions(self, tagger_of, text, expected):
        found = texts(tagger_of(self.FIBROSIS).tag(text))
        assert [each for each in found if each != "cystic fibrosis"] == expected

    def test_a_long_form_of_a_type_not_asked_for_still_takes_the_short_form(self, tagger_of):
        tagger = tagger_of(self.FIBROSIS, "CF")
        assert tagger.tag("cystic fibrosis (CF)", types=["GENE"]) == []
        assert texts(tagger.tag("cystic fibrosis (CF)", ["GENE"], abbreviations=False)) == ["CF"]

    def test_a_title_defines_for_the_abstract(self, tagger_of):
        matches = tagger_of(self.FIBROSIS).tag("cystic fibrosis (CF) CF varies", breaks=[21])
        assert texts(matches) == ["cystic fibrosis", "CF", "CF"]

    def test_a_short_form_is_spaced_like_any_name(self, tagger_of):
        matches = tagger_of("interleukin 6").tag("interleukin-6 (IL-6): IL6, IL 6, I L6, Il6")
        assert texts(matches) == ["interleukin-6", "IL-6", "IL6", "IL 6"]

    def test_a_proteins_name_keeps_the_gene_symbol(self, tagger_of):
        tagger = tagger_of(("GR", "X:1", "GENE", NameRule.DEFINED_ONLY))
        assert texts(tagger.tag("glucocorticoid receptor (GR). GR binds.")) == ["GR", "GR"]
        assert tagger.tag("growth rate (GR). GR fell.") == []
        assert tagger.tag("GR fell.") == []

    def test_the_word_after_the_bracket_may_say_what_it_is(self, tagger_of):
        tagger = tagger_of(("VHL", "X:1", "GENE"), ("VHL", "X:2", "DISEASE"))
        assert ids(tagger.tag("von Hippel-Lindau (VHL) disease")) == [("VHL", "X:2")]
        assert ids(tagger.tag("von Hippel-Lindau (VHL) gene")) == [("VHL", "X:1")]
        assert tagger.tag("von Hippel-Lindau (VHL) alliance") == []

    def test_a_listed_short_form_need_not_align_with_its_own_entitys_name(self, tagger_of):
        short = ("GSH", "X:1", "CHEMICAL", NameRule.DEFINED_ONLY)
        tagger = tagger_of(("glutathione", "X:1", "CHEMICAL"), short, "glycine")
        assert texts(tagger.tag("glutathione (GSH). GSH fell.")) == ["glutathione", "GSH", "GSH"]
        assert texts(tagger.tag("glycine (GSH). GSH fell.")) == ["glycine"]

    def test_a_names_initials_may_come_in_another_order(self, tagger_of):
        tagger = tagger_of("myotonic dystrophy")
        assert texts(tagger.tag("myotonic dystrophy (DM)")) == ["myotonic dystrophy", "DM"]
        for other in ("DD", "DX", "dm"):
            assert texts(tagger.tag(f"myotonic dystrophy ({other})")) == ["myotonic dystrophy"]

    def test_lists_beat_definitions(self, tagger_of):
        tagger = tagger_of(self.FIBROSIS, "SDS", block=["CF"], allow=["SDS"])
        text = "cystic fibrosis (CF), Self-rating Depression Scale (SDS)"
        assert texts(tagger.tag(text)) == ["cystic fibrosis", "SDS"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("p53", {}, ("human",)),
        ("p53 in mice", {}, ("mouse",)),
        ("p53 in mice", {"types": ["GENE"]}, ("mouse",)),
        ("p53 in mice and rats", {}, ("mouse", "rat")),
        ("p53 in yeast", {}, ("human",)),
        ("p53 and mice virus", {}, ("human",)),
        ("p53 in mice", {"context": False}, ("human", "mouse", "rat")),
    ],
)
def test_genes_of_the_organisms_named_are_preferred(tagger_of, text, options, expected):
    taxa = {"human": 9606, "mouse": 10090, "rat": 10116}
    others = {"mice": 10090, "rats": 10116, "yeast": 4932, "mice virus": 11}
    tagger = tagger_of(
        *[("p53", id, "GENE") for id in taxa],
        *[(name, name, "ORGANISM") for name in others],
        organisms=taxa | others,
    )
    assert tagger.tag(text, **options)[0].ids == expected
