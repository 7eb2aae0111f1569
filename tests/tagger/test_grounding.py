"""`ground`: from untidy names to entities."""

import random
import struct
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mamba import Tagger
from mamba.errors import InputError
from mamba.live.editor import Editor
from mamba.store.edits import Change
from mamba.tagger import DamagedIndexError, IndexTagger, Section
from tests.shared_data import shared
from tests.tagger.building import build
from tools.grounding_accuracy import gold_outcomes, messy_outcomes

NAMES = {
    "CHEMICAL": "metformin; valproic acid; naproxen; calcium; calcium carbonate; vitamin D; "
    "amphetamine; morphine; morphine sulfate; amitriptyline; interleukin; insulin; "
    "2,4-dinitrophenol",
    "GENE": "IL-7; IL-1-7; IL-6; KRAS; TNF-alpha; NF-kappaB; beta-catenin; PDGFRA; Pdgfrb; "
    "p53; Interleukin; interleukin 1 receptor 2; insulin receptor; NA; CAT; protein S",
    "DISEASE": "breast cancer; hepatitis; hepatitis B; type 2 diabetes mellitus; asthma; syndrome; "
    "hypertension; Crohn's disease; renal failure; myocardial infarction; Binder syndrome; "
    "factor VIII deficiency; small cell lung cancer; Arthritis, Rheumatoid; hyperthyroidism",
}  # fmt: skip
TERMS = [(name, name, type) for type, names in NAMES.items() for name in names.split("; ")]


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return build(tmp_path_factory.mktemp("grounding") / "x.mdx", TERMS)


def ids(tagger, name, **options):
    return [candidate.id for candidate in tagger.ground(name, **options)]


@pytest.mark.parametrize(
    ("meant", "names"),
    {
        "metformin": "metfromin; metformn; mettformin; netformin; metphormin; metfrmni; "
        "METFORMIN ; metformin 1 g after meals; metformin ER 500; "
        "metformin 500 mg; Metformin HCl ER 1,000mg tablets; metformin500mg; metfromin 850; "
        "metformin hydrochlorde; oral metformin (generic); Zorbex® (metformin); metformin 5 mg/mL",
        "valproic acid": "acid, valproic; sodium valproate; valproic acdi",
        "naproxen": "naproxen sodium 220 mg p.o. q12h",
        "calcium": "calcium 500 mg tablets",
        "calcium carbonate": "calcium carbonate chewable; carbonate of calcium",
        "morphine sulfate": "morphine sulfate 10 mg",
        "amitriptyline": "amitryptiline",
        "vitamin D": "vit D; vitamn D; vitamin D 2000 IU",
        "KRAS": "<i>KRAS</i>; k-ras; kras gene; human K-Ras",
        "TNF-alpha": "TNFa; tnf-α; alpha TNF; TNF a",
        "p53": "rat p53; p53 protein",
        "NF-kappaB": "NFkB",
        "beta-catenin": "b-catenin; ß-catenin; catenin beta",
        "IL-6": "interleukin 6; interlukin-6; IL_6",
        "breast cancer": "cancer of the breast; brest cancer; breast tumours; cancer, brest; "
        "stage IV breast cancer; breast ca; left breast carcinoma",
        "type 2 diabetes mellitus": "diabetes mellitus, type II; diabetes (type 2); T2DM; "
        "type two diabetes",
        "asthma": "athsma; severe asthma; aspirin-induced asthma; nocturnal asthma; asthma attack",
        "hypertension": "hypertensive; HTN",
        "Crohn's disease": "Crohn disease; chrons disease; Crohn’s",
        "renal failure": "kidney failure; failure of kidney",
        "myocardial infarction": "myocardial infraction; myocardial infarction (MI)",
        "hepatitis B": "hepatitus B; hep B; B hepatitis",
        "factor VIII deficiency": "deficiency of factor 8",
        "Arthritis, Rheumatoid": "rheumatoid arthritis; rhumatoid arthritis",
    }.items(),
)  # fmt: skip
def test_an_untidy_name_gets_its_entity(tagger, meant, names):
    found = {name: ids(tagger, name)[:1] for name in names.split("; ")}
    assert found == {name: [meant] for name in found}


@pytest.mark.parametrize(
    "name",
    [
        *("IL-17", "IL17", "IL-8", "IL 6 7", "interleukin 50", "interleukin 2 receptor 1"),
        *("hepatitis C", "hepatitis (C)", "hepatitus C", "vitamin E", "vitamn", "proteins"),
        *("type 1 diabetes mellitus", "factor VII deficiency", "factorvii deficiency"),
        *("4,2-dinitrophenol", "24-dinitrophenol", "PDGFRC", "pdgfrc"),
        *("hypotension", "hypothyroidism", "hypothyrodism", "non-small cell lung cancer"),
        *("no asthma", "calcium channel", "metformin sulfite", "binder", "flurbic syndrome"),
        *("", "  ", "-", "N/A", "NA", "500 mg", "tablets", "xqzvw", "\ud800", "asthma " * 200),
    ],
    ids=lambda name: ascii(name[:30]),
)
def test_another_subtype_an_opposite_and_nonsense_get_nothing(tagger, name):
    assert tagger.ground(name) == []


def test_more_is_left_out_if_a_disease_is_asked_for(tagger):
    for name in ("asthma clinic", "cold weather asthma"):
        assert tagger.ground(name) == []
        [found] = tagger.ground(name, types=["DISEASE"])
        assert found.id == "asthma"
        assert found.score < 0.6


def test_a_dose_speaks_for_the_drug(tagger):
    assert ids(tagger, "interleukin 5 mg") == ["interleukin", "Interleukin"]
    assert ids(tagger, "interleukin gene") == ["Interleukin", "interleukin"]


def test_the_score_falls_with_each_change(tagger):
    names = ["metformin", "metformin 5 mg", "metformin HCl 5 mg", "metfromin", "metfrmni"]
    scores = [tagger.ground(name)[0].score for name in names]
    assert scores[0] == 1
    assert scores == sorted(set(scores), reverse=True)


def test_a_candidate_has_the_listed_name_that_matched(tmp_path):
    terms = [("acetaminophen", "X:1", "CHEMICAL"), ("Tylenol", "X:1", "CHEMICAL")]
    [found] = build(tmp_path / "x.mdx", terms).ground("Tylenoll")
    assert found._asdict() == {
        "id": "X:1",
        "type": "CHEMICAL",
        "name": "acetaminophen",
        "score": 0.87,
        "matched": "Tylenol",
    }


def test_types_organisms_and_limit(tmp_path):
    terms = [("leptin", "mouse", "GENE"), ("leptin", "human", "GENE"), ("leptin", "drug", "DRUG")]
    terms += [("lectin", "other", "DISEASE")]
    tagger = build(tmp_path / "x.mdx", terms, organisms={"mouse": 10090, "human": 9606})
    assert ids(tagger, "lepttin") == ["human", "drug", "mouse"]
    assert ids(tagger, "lepttin", limit=1) == ["human"]
    assert ids(tagger, "lepttin", types=["drug"]) == ["drug"]
    assert ids(tagger, "lepttin", organisms=["mouse"]) == ["mouse", "drug"]
    assert ids(tagger, "mouse leptin", types="GENE") == ["mouse", "human"]
    assert ids(tagger, "leptin", types=["DISEASE"]) == []  # A listed name is no typo.
    for options in ({"types": ["GENES"]}, {"organisms": ["zorb"]}, {"limit": 0}):
        with pytest.raises(InputError):
            tagger.ground("leptin", **options)


def test_live_edits(tagger):
    def edited(*changes):
        editor = Editor(tagger)
        return editor.apply(editor.checked(changes, []))

    added = edited(Change("add", "zorbitis fever", entity_id="MY:1", type="DISEASE"))
    assert ids(added, "fever, zorbtis") == ["MY:1"]
    assert ids(added, "metfromin") == ["metformin"]
    assert ids(edited(Change("add", "naproxen", entity_id="calcium")), "naproxen")[0] == "calcium"

    linked = edited(Change("link", "naproxen", entity_id="calcium"))
    assert ids(linked, "naproxen") == ids(linked, "Naproxn 5 mg") == ["calcium"]
    for limit in ({"type": "CHEMICAL"}, {"entity_id": "naproxen"}, {"ignore_case": True}, {}):
        blocked = edited(Change("block", "naproxen", **limit))
        assert ids(blocked, "naproxen") == ids(blocked, "naproxn") == []
        assert ids(blocked, "naproxen 5 mg") == []
        assert ids(blocked, "NAPROXEN") == ([] if "ignore_case" in limit else ["naproxen"])
    assert ids(edited(Change("block", "naproxen", type="GENE")), "naproxn") == ["naproxen"]
    assert ids(edited(Change("block", "naproxen", document_id="7")), "naproxen") == ["naproxen"]
    assert ids(edited(Change("block", "metfromin")), "metfromin") == []


def test_an_index_of_the_jensenlab_profile(tmp_path):
    tagger = build(tmp_path / "x.mdx", TERMS, profile="jensenlab")
    assert ids(tagger, "cancer of the brest") == ["breast cancer"]


def test_every_single_typo_is_found_wherever_the_blocks_of_the_key_end(tmp_path):
    chance = random.Random(0)
    names = ["".join(chance.choices("bcdfghjklnpqrtvwz", k=size)) for size in range(7, 27)]
    tagger = build(tmp_path / "x.mdx", [(name, name, "CHEMICAL") for name in names])
    for name in names:
        for at in range(len(name)):
            before, pair, after = name[:at], name[at : at + 2], name[at + 2 :]
            for typed in (pair[1:], "y" + pair, "y" + pair[1:], pair[::-1]):
                assert ids(tagger, before + typed + after) == [name]


WORDS = [word for name, _, _ in TERMS for word in name.split()]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*WORDS, *"(),/+'", " ", "5 mg"]) | st.text(max_size=4), max_size=40)
)
def test_any_text_gets_distinct_listed_entities_best_first(tagger, words):
    found = tagger.ground(" ".join(words))
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert len({each.id for each in found}) == len(found)
    assert all(0.4 <= each.score <= 1 and each.id == each.matched for each in found)


def test_a_record_that_points_outside_the_index_is_reported(tmp_path):
    path = tmp_path / "x.mdx"
    start = build(path, TERMS[:1]).index.extents[Section.RECORDS].offset
    data = bytearray(path.read_bytes())
    struct.pack_into("<H", data, start + 2, 60_000)
    (damaged := tmp_path / "damaged.mdx").write_bytes(data)
    with pytest.raises(DamagedIndexError):
        IndexTagger(damaged).ground("metfromin")


def test_numbers_and_dressed_up_placeholders_get_nothing_from_the_starter():
    tagger = Tagger()
    empty = ["1", "2", "5.1", "1/2", "#N/A", "#NAME?", "<NA>", "[N/A]", "n / a", "N/D", "n.d."]
    assert [name for name in empty if tagger.ground(name)] == []
    for name in ("Na", "[Na]", "Na+", "NO", "factor 8"):
        assert tagger.ground(name), name


def test_the_starter_gets_nine_in_ten_of_each_kind_of_messy_name():
    outcomes = list(messy_outcomes(Tagger()))
    right = Counter(each.group for each in outcomes if each.is_right)
    for kind, count in Counter(each.group for each in outcomes).items():
        assert right[kind] >= count * (1 if kind == "nothing" else 0.9), kind


@pytest.mark.parametrize(
    ("corpus", "type", "least"),
    [("ncbi_disease", "DISEASE", 0.70), ("bc5cdr", "DISEASE", 0.75), ("bc5cdr", "CHEMICAL", 0.87)],
)
def test_the_starter_on_gold_mentions_that_it_has_not_learned(corpus, type, least):
    path = shared(f"data/gold/{corpus}.pubtator.gz")
    outcomes = list(gold_outcomes(Tagger(), path, type, held_out=True))
    assert sum(each.is_right for each in outcomes) >= least * len(outcomes) > 0
