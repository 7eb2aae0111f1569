import json
import random

import pytest
from click.testing import CliRunner

from mamba.cli import main
from mamba.errors import InputError
from mamba.mentions import Term
from mamba.tagger import IndexTagger, IndexWriter
from tests.tagger.family_tree import write_tree

TEXT = "Aspirin in infarction, asthma and heart disease; TP53."


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return IndexTagger(write_tree(tmp_path_factory.mktemp("tree") / "tree.mdx"))


def ids(entities):
    return [entity.id for entity in entities]


def test_an_entity_is_found_by_id_or_cross_reference(tagger):
    assert tagger.entity("D:mi").name == tagger.entity(" XD:mi ").name == "infarction"
    assert tagger.entity("D:cardio").name == "Cardiovascular"
    assert tagger.entity("D:none") is tagger.entity("") is tagger.entity("\ud800") is None


def test_an_own_id_beats_a_cross_reference(tmp_path):
    with IndexWriter(tmp_path / "x.mdx") as writer:
        writer.add_entity("A:1", "GENE", "borrower", ["A:2"])
        writer.add_entity("A:2", "GENE", "owner")
    assert IndexTagger(tmp_path / "x.mdx").entity("A:2").name == "owner"


def test_relatives_come_nearest_first_and_once(tagger):
    assert ids(tagger.ancestors("XD:mi")) == ["D:heart", "D:vessel", "D:cardio"]
    assert ids(tagger.descendants("D:cardio")) == ["D:heart", "D:vessel", "D:mi"]
    assert tagger.ancestors("D:asthma") == tagger.descendants("D:asthma") == []
    assert (tagger.ortholog("G:mouse").id, tagger.ortholog("G:human")) == ("G:human", None)


def test_a_heading_is_not_found_in_text(tagger):
    assert tagger.tag("Cardiovascular") == []


@pytest.mark.parametrize("seed", range(5))
def test_any_graph_keeps_its_reach_through_cycles_and_absent_nodes(tmp_path, seed):
    dice = random.Random(seed)
    parents = {f"N:{n}": {f"N:{dice.randrange(30)}" for _ in range(n % 3)} for n in range(30)}
    present = set(dice.sample(sorted(parents), 18))
    with IndexWriter(tmp_path / "x.mdx") as writer:
        for id, above in parents.items():
            writer.relations.add_parents(id, above)
            if id in present:
                writer.add_entity(id, "DISEASE", id)
    tagger = IndexTagger(tmp_path / "x.mdx")
    reach = {id: set(above) for id, above in parents.items()}
    for _ in parents:
        reach = {id: above.union(*map(parents.get, above)) for id, above in reach.items()}
    for id in present:
        assert sorted(ids(tagger.ancestors(id))) == sorted(reach[id] & present - {id})
        below = [other for other in present - {id} if id in reach[other]]
        assert sorted(ids(tagger.descendants(id))) == sorted(below)


def test_under_keeps_matches_at_or_below(tagger):
    everything = list(tagger.tag(TEXT))
    assert tagger.tag(TEXT, under=["D:cardio"]) == [everything[1], everything[3]]
    assert tagger.tag(TEXT, under="XD:mi") == [everything[1]]
    [kept, none] = tagger.tag_many([TEXT, "asthma"], under=["C:nsaid", "G:human"], threads=2)
    assert (kept, none) == ([everything[0], everything[4]], [])
    assert [each["ids"] for each in json.loads(kept.to_json())] == [["C:aspirin"], ["G:human"]]


def test_a_term_lies_where_its_id_does(tagger):
    terms = [Term("heart attack", "D:mi", "DISEASE"), "wheeze"]
    found = tagger.tag("A heart attack, and a wheeze.", terms=terms, under="D:cardio")
    assert [match.text for match in found] == ["heart attack"]


def test_an_unknown_id_is_an_error_and_no_empty_answer(tagger):
    for ask in tagger.ancestors, tagger.descendants, lambda id: tagger.tag(TEXT, under=id):
        with pytest.raises(InputError, match="no entity has the id 'cardio'"):
            ask("cardio")


def test_the_command_line(tagger):
    def column(*arguments):
        result = CliRunner().invoke(main, ["dict", *arguments, "-d", str(tagger.index.path)])
        return result.exit_code, [line.split("\t")[1] for line in result.stdout.splitlines()]

    assert column("entity", "XD:mi") == (0, ["D:mi"])
    assert column("ancestors", "D:heart") == (0, ["D:cardio"])
    assert column("descendants", "C:nsaid") == (0, ["C:aspirin", "C:ibuprofen"])
    assert column("ortholog", "G:mouse") == (0, ["G:human"])
    assert column("entity", "D:none") == (1, [])
