"""One entity is one entity, however many sources list it."""

from itertools import count

import pytest

from mamba.dictionary.records import Name
from tests.dictionary.building import (
    built,
    entities_of,
    found,
    jensenlab_folder,
    source,
    texts,
    write,
)
from tests.shared_data import shared


@pytest.fixture
def table(tmp_path):
    numbers = count()

    def make(*rows):
        text = "name,id,type,xrefs,taxon\n" + "\n".join(rows)
        return write(tmp_path / f"{next(numbers)}.csv", text)

    return make


def test_the_same_id_gathers_its_names(table):
    [gout] = entities_of(table("gout,M:1,X"), table("podagra,M:1,X", "gout,M:1,X")).values()
    assert (gout.name, texts(gout)) == ("gout", ["gout", "podagra"])


def test_an_xref_merges_under_the_earlier_sources_id(table):
    one, other = table("podagra,D:1,X,M:1|U:7"), table("gout,M:1,X")
    [gout] = entities_of(one, other).values()
    assert (gout.id, gout.name, gout.xrefs) == ("D:1", "podagra", ["M:1", "U:7"])
    [gout] = entities_of(other, one).values()
    assert (gout.id, gout.name, gout.xrefs) == ("M:1", "gout", ["D:1", "U:7"])


def test_a_recipe_prefers_a_prefix_along_a_chain(table, tmp_path):
    table("a,A:1,X,B:1"), table("b,B:1,X"), table("c,C:1,X,B:1")
    recipe = write(tmp_path / "r.yaml", "sources: [0.csv, 1.csv, 2.csv]\nprefer: [Z, c, B]")
    [entity] = entities_of(recipe).values()
    assert (entity.id, texts(entity), entity.xrefs) == ("C:1", ["c", "a", "b"], ["A:1", "B:1"])


def test_of_several_claimants_only_the_namesake_merges(table):
    narrow = table("lung cancer,D:1,X,M:1", "lung sarcoma,D:2,X,M:1")
    entities = entities_of(table("Lung Neoplasms,M:1,X", "Lung Cancer,M:1,X"), narrow)
    assert {key: entity.xrefs for key, entity in entities.items()} == {
        "D:2": ["M:1"],
        "M:1": ["D:1"],
    }


@pytest.mark.parametrize(
    "tables",
    [
        [["a,D:1,X,M:1", "b,D:2,X,M:1"], ["c,M:1,X"]],
        [["a,D:1,X,M:1", "b,O:2,X,M:1"], ["c,M:1,X"]],
        [["a,D:1,GENE,,9606"], ["a,M:1,GENE,,10090"]],
        [["a,D:1,X,M:1|M:2"], ["b,M:1,X", "c,M:2,X"]],
        [["a,D:1,X,U:1"], ["b,M:1,X,U:1"]],
        [["a,D:1,X,M:1"], ["a,M:1,Y"]],
        [["a,D:1,X,M:1", "a,M:1,X"], ["z,Z:1,X"]],
        [["a,D:1,X,D:2"], ["a,D:2,X"]],
        [["a,D:1,GENE,M:1,9606"], ["a,M:1,GENE,,10090"]],
    ],
    ids=[
        "rivals",
        "rivals of two prefixes",
        "orthologs",
        "two targets",
        "shared xref",
        "types",
        "one source",
        "one prefix",
        "organisms",
    ],
)
def test_distinct_entities_stay_apart(table, tables):
    assert len(entities_of(*(table(*rows) for rows in tables))) == sum(map(len, tables))


def test_a_chain_never_joins_two_ids_of_one_vocabulary(table):
    entities = entities_of(
        table("a,M:1,X", "b,M:2,X"), table("c,D:1,X,M:1|O:1"), table("d,O:1,X,M:2")
    )
    assert list(entities) == ["M:1", "M:2"]


def test_a_shared_xref_merges_namesakes(table):
    assert list(entities_of(table("gout,D:1,X,U:1"), table("Gout,M:1,X,U:1"))) == ["D:1"]


def test_genes_with_one_symbol_in_one_organism_merge(table):
    entities = entities_of(table("TP53,N:1,GENE,,9606"), table("TP53,S:1,GENE,,9606"))
    assert {key: entity.xrefs for key, entity in entities.items()} == {"N:1": ["S:1"]}


def test_a_source_that_only_extends(table):
    extra = source(table("podagra,D:1,X,M:1", "flu,D:2,X"), extend_only=True, fallback=True)
    [gout] = entities_of(table("gout,M:1,X"), extra).values()
    assert texts(gout) == ["gout", "podagra"]


def test_the_least_restricted_account_of_a_name_wins(table):
    weak = source(table("gout,M:1,X"), fallback=True)
    assert entities_of(weak, table("gout,M:1,X"))["M:1"].names == [Name("gout")]


def test_medic_and_the_disease_ontology():
    entities = entities_of(
        shared("data/vocab/CTD_diseases.tsv.xz"), shared("data/vocab/doid.obo.xz")
    )
    assert "DOID:2841" in entities["MESH:D001249"].xrefs and "DOID:2841" not in entities
    # MEDIC also points at this from a rare subtype, under an OMIM id.
    assert "DOID:1612" in entities["MESH:D001943"].xrefs
    assert "breast cancer" in texts(entities["MESH:D001943"])
    assert "breast cancer" not in texts(entities["OMIM:600048"])
    assert entities["DOID:9415"].name == "allergic asthma"


@pytest.mark.parametrize("compiled", [{0}, {1}, {0, 1}])
@pytest.mark.parametrize("row", ["podagra,M:1,X", "podagra,D:1,X", "podagra,O:1,X,M:1"])
def test_an_index_merges_like_its_sources(table, tmp_path, row, compiled):
    sources = [table("gout,M:1,X,D:1"), table(row, "flu,M:2,X")]
    for place in compiled:
        sources[place] = built(tmp_path, sources[place], name=f"{place}.mdx").index.path
    tagger = built(tmp_path, *sources)
    [gout] = tagger.lookup("gout")
    assert tagger.lookup("podagra") == [gout]
    assert sorted([gout.id, *gout.xrefs]) == sorted({"M:1", "D:1", row.split(",")[1]})
    assert tagger.index.info["entities"] == 2


def test_two_jensenlab_dictionaries_share_an_entity_of_one_organism(tmp_path):
    one = jensenlab_folder(tmp_path / "a", entities="1\t9606\tP\n", names="1\tABC1\n")
    other = jensenlab_folder(
        tmp_path / "b", entities="1\t10090\tP\n2\t9606\tP\n", names="1\tXYZ1\n2\tABC1\n"
    )
    tagger = built(tmp_path, one, other)
    assert found(tagger, "ABC1") == [("ABC1", "P")]
    assert [entity.organism for entity in tagger.lookup("XYZ1")] == [10090]
