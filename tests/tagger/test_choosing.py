"""The rules that choose a meaning by what surrounds a name."""

from itertools import pairwise

import pytest

from mamba.errors import InputError
from mamba.tagger import IndexTagger, IndexWriter, Meanings
from tests.tagger import building
from tests.tagger.choosing import CASES, build, found


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return build(tmp_path_factory.mktemp("choosing") / "x.mdx")


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_case(tagger, text, expected):
    matches = tagger.tag(text)
    assert found(matches) == expected
    places = list(dict.fromkeys((match.start, match.end) for match in matches))
    assert all(end <= start for (_, end), (start, _) in pairwise(places))


def test_the_title_outweighs_the_rest(tagger):
    title, body = "A study of rats ", "Mice were fed. Then p53 rose."
    assert tagger.tag(title + body, breaks=[len(title)])[-1].ids == ("r:Tp53",)


def test_sections_keep_their_place_when_a_token_is_cut(tagger):
    assert found(tagger.tag("asthma12 breast cancer", breaks=[16])) == "asthma breast"


@pytest.mark.parametrize(
    ("organisms", "expected"),
    [
        ([10090], "m:Trp53 m:Pten"),
        (["Mouse"], "m:Trp53 m:Pten"),
        (["rats"], "r:Tp53"),
        (["NCBITaxon:10090", "9606"], "TP53 PTEN"),
        ("zebrafish", ""),
    ],
)
def test_the_caller_decides_the_organism(tagger, organisms, expected):
    assert found(tagger.tag("Patients lack p53 and MMAC1.", organisms=organisms)) == expected


def test_organisms_hold_without_context(tagger):
    assert found(tagger.tag("p53", context=False)) == "TP53|m:Trp53|r:Tp53"
    assert found(tagger.tag("p53", context=False, organisms=[10116])) == "r:Tp53"


@pytest.mark.parametrize("organism", ["wombat", "", 0, -1, 1 << 40])
def test_an_unknown_organism_is_refused(tagger, organism):
    with pytest.raises(InputError, match="unknown organism"):
        tagger.tag("p53", organisms=[organism])


def test_a_type_that_is_not_asked_for_still_outweighs(tagger):
    assert found(tagger.tag("ALS and insulin", types=["GENE"])) == "INS"


@pytest.mark.parametrize(
    ("name", "first"), [("ALS", "als"), ("p27", "CDKN1B"), ("Pten", "m:Pten"), ("PTEN", "PTEN")]
)
def test_lookup_ranks_as_tagging_does(tagger, name, first):
    assert tagger.lookup(name)[0].id == tagger.tag(name)[0].ids[0] == first


def test_the_users_names_come_first_and_outlast_guesses(tmp_path):
    tagger = build(tmp_path / "x.mdx", own=[("p27", "KRAS"), ("ALS", "KIT"), ("liver", "liver")])
    assert found(tagger.tag("p27, or PSMD9")) == "KRAS PSMD9"
    assert found(tagger.tag("Patients with ALS")).split()[0] == "KIT"
    assert found(tagger.tag("In zebrafish, p27 binds liver X receptor")) == "zebrafish KRAS liver"
    assert tagger.lookup("ALS")[0].id == "KIT"


def test_a_dictionary_without_priors_gets_the_general_rules_and_no_guesses(tmp_path):
    terms = [("liver", "L", "TISSUE_AND_ORGAN"), ("EGFR", "E", "GENE"), ("ab1", "1", "GENE")]
    tagger = building.build(tmp_path / "x.mdx", [*terms, ("ab2", "2", "GENE")], (), (), {"E": 9606})
    assert found(tagger.tag("In zebrafish, liver X receptor, eGFR and V600E")) == "L E"
    assert found(tagger.tag("ab1/2 in li-\nver, at http://x.org/liver")) == "1 2 L"


def test_the_priors_of_a_users_gene_file_bring_no_guesses(tmp_path):
    with IndexWriter(tmp_path / "x.mdx") as writer:
        writer.add_name(writer.add_entity("Z", "GENE", "shha", organism=7955), "shha", prior=12)
    tagger = IndexTagger(tmp_path / "x.mdx")
    assert found(tagger.tag("Patients lack shha and V600E.")) == "Z"
    assert tagger.types == ("GENE",)


def test_a_tally_tells_apart_the_meanings_of_one_text(tagger):
    ids = Meanings(lambda handles: [tagger.read_entity(each).id for each in handles])
    matches = tagger.tag("human p53, mouse p53, human p53", types=["GENE"])
    assert matches.tally(ids) == (["p53", "p53"], [2, 1], [["TP53"], ["m:Trp53"]])
