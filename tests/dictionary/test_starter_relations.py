"""The shipped hierarchy, as a pharmacologist would check it."""

from graphlib import TopologicalSorter

import pytest

from mamba.dictionary.names_file import read_names
from mamba.dictionary.records import Heading, NamedEntity, Ortholog, Parents
from mamba.dictionary.relations_file import read_relations
from mamba.folders import starter_names, starter_relations
from tools.starter.relations.graph import reached


@pytest.fixture(scope="module")
def records():
    return list(read_relations(starter_relations()))


@pytest.fixture(scope="module")
def parents(records):
    return dict(record for record in records if isinstance(record, Parents))


@pytest.mark.parametrize(
    ("entity", "ancestor"),
    [
        pytest.param("MESH:D009203", "MESH:D002318", id="infarction, cardiovascular"),
        pytest.param("MESH:D001943", "MESH:D009369", id="breast cancer, neoplasms"),
        pytest.param("OMIM:616247", "MESH:D002318", id="long QT 14, cardiovascular"),
        pytest.param("MESH:D008687", "MESH:D007004", id="metformin, hypoglycemics"),
        pytest.param("MESH:D011433", "MESH:D000319", id="propranolol, beta blockers"),
        pytest.param("MESH:C522181", "MESH:D000925", id="apixaban, anticoagulants"),
        pytest.param("MESH:C582435", "MESH:D000970", id="pembrolizumab, antineoplastics"),
        pytest.param("NCBITaxon:562", "NCBITaxon:2", id="E. coli, bacteria"),
        pytest.param("NCBITaxon:11103", "NCBITaxon:10239", id="retired HCV, viruses"),
        pytest.param("NCBITaxon:9606", "NCBITaxon:40674", id="human, mammals"),
        pytest.param("UBERON:0002421", "UBERON:0000955", id="hippocampus, brain"),
        pytest.param("CL:0000625", "CL:0000084", id="CD8 T cell, T cell"),
        pytest.param("GO:0005743", "GO:0005739", id="inner membrane, mitochondrion"),
        pytest.param("NCBIGene:5594", "FPLX:MAPK", id="MAPK1, MAPK"),
        pytest.param("NCBIGene:11651", "FPLX:AKT", id="mouse Akt1, AKT"),
    ],
)
def test_lies_under(parents, entity, ancestor):
    assert ancestor in reached(entity, parents)


@pytest.mark.parametrize(
    ("entity", "other"),
    [
        pytest.param("MESH:D003924", "MESH:D002318", id="diabetes, cardiovascular"),
        pytest.param("MESH:D001943", "MESH:D010335", id="breast cancer, pathologic processes"),
        pytest.param("MESH:D000077486", "MESH:D000889", id="ticagrelor, antiarrhythmics"),
        pytest.param("MESH:D002710", "MESH:D007004", id="chlorhexidine, hypoglycemics"),
        pytest.param("MESH:D003042", "MESH:D017367", id="cocaine, SSRIs"),
        pytest.param("MESH:D001241", "MESH:D052246", id="aspirin, coxibs"),
        pytest.param("NCBIGene:5594", "MESH:D010455", id="MAPK1, peptides"),
    ],
)
def test_does_not_lie_under(parents, entity, other):
    assert parents[entity]
    assert other not in reached(entity, parents)


def test_orthologs(records):
    pairs = [record for record in records if isinstance(record, Ortholog)]
    humans = dict(pairs)
    assert len(humans) == len(pairs)
    assert humans["NCBIGene:22059"] == humans["NCBIGene:24842"] == "NCBIGene:7157"  # p53
    assert humans.keys().isdisjoint(humans.values())


def test_no_entity_lies_under_itself(parents):
    inner = {parent for above in parents.values() for parent in above}
    sorter = TopologicalSorter({key: parents.get(key, ()) for key in inner})
    assert set(sorter.static_order()) == inner


def test_every_id_is_known_and_no_heading_hides_an_entity(records, parents):
    own, xrefs = set(), set()
    with read_names(starter_names()) as (entries, _):
        for entity in entries:
            if isinstance(entity, NamedEntity):
                own.add(entity.id)
                xrefs.update(entity.xrefs)
    headings = {record.id for record in records if isinstance(record, Heading)}
    used = set(parents).union(*parents.values(), *(r for r in records if isinstance(r, Ortholog)))
    assert not used - own - headings
    assert not headings & (own | xrefs)
