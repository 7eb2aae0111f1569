"""Priors through a build, and whose names come first beside the starter."""

import pytest

from mamba.dictionary import priors
from mamba.dictionary.names_file import write_names
from mamba.dictionary.records import Name, NamedEntity
from mamba.tagger import NameRule
from tests.dictionary.building import built, source, write

GENE_INFO = """\
#tax_id\tGeneID\tSymbol\tSynonyms\tdescription
7227\t1\tnot\tsog\tnon-stop
7227\t2\tCat\t-\tcatalase
"""
OWN, FALLBACK = NameRule.OWN, NameRule.FALLBACK


@pytest.fixture(autouse=True)
def small_starter(tmp_path, monkeypatch):
    path = tmp_path / "starter.xz"
    cold = NamedEntity("MESH:D1", "DISEASE", "Common Cold", [Name("chill", prior=14)])
    write_names(path, [cold], [{"name": "MeSH", "package": "some 1.0"}])
    monkeypatch.setattr("mamba.dictionary.readers.starter.starter_names", lambda: path)
    monkeypatch.setattr("mamba.dictionary.readers.starter.read_relations", lambda path: ())


@pytest.fixture
def mine(tmp_path):
    return write(tmp_path / "mine.csv", "name,id,type\nchill,MY:1,DISEASE\n")


def meanings(tagger):
    index = tagger.index
    return {(text, index.entity(at).id): (rules, prior) for at, text, rules, prior in index.names()}


def test_no_respelling_reaches_a_plain_names_prior():
    assert priors.respelling_prior(0) == 0
    respelled = [priors.respelling_prior(prior) for prior in range(1, 16)]
    assert respelled == sorted(respelled)
    assert set(respelled) == set(priors.FALLBACK)


def test_a_users_names_are_marked_beside_the_starter(tmp_path, mine):
    assert meanings(built(tmp_path, "starter", mine)) == {
        ("chill", "MESH:D1"): (NameRule.NONE, 14),
        ("chills", "MESH:D1"): (FALLBACK, 4),
        ("chill", "MY:1"): (OWN, 0),
        ("chills", "MY:1"): (OWN | FALLBACK, 0),
    }


def test_either_side_may_be_compiled_already(tmp_path, mine):
    expected = meanings(built(tmp_path, "starter", mine))["chill", "MY:1"]
    built(tmp_path, "starter", name="starter.mdx")
    built(tmp_path, mine, name="mine.mdx")
    for sources in ((tmp_path / "starter.mdx", mine), ("starter", tmp_path / "mine.mdx")):
        found = meanings(built(tmp_path, *sources))
        assert (found["chill", "MY:1"], found["chill", "MESH:D1"]) == (expected, (0, 14))


def test_a_users_word_for_the_starters_entity_is_the_users(tmp_path):
    table = write(tmp_path / "t.csv", "name,id,type\nchill,MESH:D1,DISEASE\n")
    assert meanings(built(tmp_path, "starter", table))["chill", "MESH:D1"][0] == OWN


def test_nothing_is_marked_without_the_starter_or_as_a_fallback(tmp_path, mine):
    assert meanings(built(tmp_path, mine))["chill", "MY:1"] == (NameRule.NONE, 0)
    weak = built(tmp_path, "starter", source(mine, fallback=True))
    assert meanings(weak)["chill", "MY:1"] == (FALLBACK, 0)


def test_an_added_organisms_genes_compete_like_the_starters(tmp_path):
    found = meanings(built(tmp_path, "starter", write(tmp_path / "fly.gene_info", GENE_INFO)))
    assert found["not", "NCBIGene:1"] == (NameRule.EXACT_CASE | NameRule.DEFINED_ONLY, 12)
    assert found["sog", "NCBIGene:1"] == (FALLBACK, 1)
    assert found["catalase", "NCBIGene:2"] == (NameRule.NONE, 12)
