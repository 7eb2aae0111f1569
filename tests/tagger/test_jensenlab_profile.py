"""The matching rules of an index whose profile is `jensenlab`."""

from array import array

import pytest

from mamba.dictionary.live import Change, LiveDictionary
from mamba.mentions import TagOptions
from mamba.tagger.jensenlab import JensenLabOptions, is_stop_text
from mamba.tagger.results import Meanings
from tests.tagger.building import build


@pytest.fixture
def tagger_of(tmp_path):
    def tagger_of(*names, **lists):
        terms = [(name, name, "DISEASE") for name in names]
        return build(tmp_path / "x.mdx", terms, profile="jensenlab", **lists)

    return tagger_of


def texts(tagger, text, **options):
    return [match.text for match in tagger.tag(text, **options)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("gout", "GOUT, (gout) and Gout's", ["GOUT", "gout", "Gout"]),
        ("gout", "gouty pseudogout gout1 gout% goutα “gout”", []),
        ("gout", "non-gout/gout+gout_", ["gout"] * 3),
        ("IL-6", "IL6, il 6 and I-L-6", ["IL6", "il 6", "I-L-6"]),
        ("NOGO", "no-go", ["no-go"]),
        ("lung cancer", "lung\ncancer", ["lung\ncancer"]),
        ("lung cancer", "lung, cancer; lung\n\ncancer; lung\u00a0cancer", []),
        ("H1 receptor", "H(1) receptor", []),
        ("GABA(A) receptor", "GABA(A) receptor", ["GABA(A) receptor"]),
        ("[fes]", "[fes] fes", ["fes", "fes"]),
        ("prostaglandin E(2)", "prostaglandin E(2).", ["prostaglandin E(2"]),
        ("TNF-α", "tnf-α TNF-alpha TNF-Α", ["tnf-α"]),
        ("Sjögren", "sjögren Sjogren", ["sjögren"]),
        ("-OOH", "OOH and Cum-OOH", ["-OOH"]),
        ("Cys-", "Cys and Cys-113", ["Cys-"]),
        ("-O-", "C-O-O-O-C", ["-O-", "-O-"]),
        ("Ca2+", "Ca2+ ions", []),
        ("one two-three four", "one two-three four", ["one two-three four"]),
        ("one two three four", "one-two-three four", []),
        ("AT1", "at 1 hour AT1", ["AT1"]),
    ],
)
def test_spellings(tagger_of, name, text, expected):
    assert texts(tagger_of(name), text) == expected


@pytest.mark.parametrize(
    "text", ["", "AR", "α", "50-78-2", "2.5 mg", "12-h", "A123", "L-5", "g L", "At 1", "cancer of"]
)
def test_stopped_texts(text):
    assert is_stop_text(text)


@pytest.mark.parametrize(
    "text", ["p53", "B12", "15.5k", "5-FU", "arylsulfatase A", "cancer of skin", "of-", "癌"]
)
def test_texts_that_pass(text):
    assert not is_stop_text(text)


def test_leftmost_longest_or_all(tagger_of):
    tagger = tagger_of("lung", "lung cancer", "cancer cell")
    assert texts(tagger, "lung cancer cell") == ["lung cancer"]
    assert texts(tagger, "lung cancer cell", overlaps=True) == [
        "lung cancer",
        "lung",
        "cancer cell",
    ]
    assert texts(tagger, "lung cancer cell", breaks=[5]) == ["lung", "cancer cell"]


def test_a_section_starts_a_word(tagger_of):
    assert texts(tagger_of("gout"), "goutgout", breaks=[4]) == ["gout", "gout"]


def test_lists_compare_the_exact_text_and_a_documents_own_wins(tagger_of):
    tagger = tagger_of("gout", "AR", block=["gout", ("AR", "7")], allow=["AR", ("gout", "7")])
    assert texts(tagger, "gout Gout AR Ar") == ["Gout", "AR"]
    assert texts(tagger, "gout Gout AR Ar", document_id="7") == ["gout", "Gout"]


def test_a_blocked_name_lets_shorter_ones_match(tagger_of):
    tagger = tagger_of("lung", "lung cancer", block=["lung cancer"])
    assert texts(tagger, "lung cancer") == ["lung"]


@pytest.mark.parametrize("kind", ["block", "allow"])
def test_a_listed_text_that_is_no_name_hides_those_at_its_start(tagger_of, kind):
    tagger = tagger_of("lung", "cancer", **{kind: ["LUNG-CANCER", "CANCER-"]})
    assert texts(tagger, "lung cancer, lung, cancer-free") == ["cancer", "lung"]


def test_options_of_the_original(tagger_of):
    tagger = tagger_of("lung cancer", "AR", "gout", "痛风", "Ca2+", block=["gout"])

    def found(text, **options):
        search = tagger.search(TagOptions(), JensenLabOptions(**options))
        return [match.text for match in search.tag(text)]

    assert found("lung cancer", max_tokens=1) == []
    assert found("AR gout", without_lists=True) == ["gout"]
    assert found("AR gout", without_stop_pattern=True) == ["AR"]
    assert found("有痛风的 pseudoGouty Ca2+", by_character=True) == ["痛风", "Gout", "Ca2+"]


def test_an_acronym_means_what_its_words_do(tagger_of):
    tagger = tagger_of("maple syrup urine disease", "COT", "BRE", "benign rolandic epilepsy")
    text = "MSUD: maple syrup urine disease (MSUD), msud, cost of transport (COT), COT, cot"
    assert texts(tagger, text) == ["MSUD", "maple syrup urine disease", "MSUD", "cot"]
    assert texts(tagger, text, abbreviations=False)[1:] == ["COT", "COT", "cot"]
    matches = tagger.tag("benign rolandic epilepsy (BRE)")
    assert [match.ids for match in matches] == [("benign rolandic epilepsy",)] * 2


def test_lists_have_a_say_in_acronyms(tagger_of):
    tagger = tagger_of("COT", "lung cell tumour", block=["LCT"], allow=["COT"])
    text = "cost of transport (COT), lung cell tumour (LCT)"
    assert texts(tagger, text) == ["COT", "lung cell tumour"]


def test_lookup_follows_the_key_and_ignores_lists(tagger_of):
    tagger = tagger_of("Cl-", "Cl", "[fes]", "TNF-α", block=["Cl"])
    found = {
        name: [entity.id for entity in tagger.lookup(name)]
        for name in ("cl", "cl-", ' "FES". ', "tnf α", "TNF-alpha", "fes cl", "()")
    }
    assert list(found.values()) == [["Cl"], ["Cl-"], ["[fes]"], ["TNF-α"], [], [], []]


def test_live_edits(tagger_of, tmp_path):
    tagger_of("gout", "lung", block=["lung cancer"])
    live = LiveDictionary(tmp_path / "x.mdx", tmp_path / "state")
    try:
        assert texts(live.tagger, "gout podagra lung cancer") == ["gout"]
        live.edit(
            Change("add", "(podagra)", "gout"),
            Change("add", "Lung-cancer", "D:2", "DISEASE"),
            Change("allow", "lung cancer"),
            Change("block", "gout"),
        )
        matches = live.tagger.tag("gout podagra lung cancer")
        assert [(match.text, *match.ids) for match in matches] == [
            ("podagra", "gout"),
            ("lung cancer", "D:2"),
        ]
    finally:
        live.close()


@pytest.mark.parametrize("profile", ["mamba", "jensenlab"])
def test_genes_of_other_taxa_give_way_to_shorter_names(tmp_path, profile):
    terms = [("ABC1 kinase", "mouse", "GENE"), ("ABC1", "human", "GENE"), ("ABC1", "c", "CHEMICAL")]
    taxa = {"mouse": 10090, "human": 9606}
    tagger = build(tmp_path / "x.mdx", terms, organisms=taxa, profile=profile)
    options = JensenLabOptions(array("I", [9606]).tobytes())
    meanings = Meanings(lambda handles: [tagger.read_entity(handle).id for handle in handles])
    assert tagger.search(TagOptions(), options).tag("ABC1 kinase").spans(meanings) == [
        (0, 4, ["human", "c"])
    ]


def test_the_entities_of_several_spellings_are_merged(tmp_path):
    spellings = ["rpoB", "RPOB", "Rpo-B"]
    terms = [(spellings[n % 3], f"P{n:04}", "GENE") for n in range(3000)]
    terms += [("rpob", "C1", "CHEMICAL"), ("rpob", "P0001", "GENE")]
    genes, chemicals = build(tmp_path / "x.mdx", terms, profile="jensenlab").tag("rpoB")
    assert sorted(genes.ids) == [f"P{n:04}" for n in range(3000)]
    assert chemicals.ids == ("C1",)
