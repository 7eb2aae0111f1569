import pytest

from mamba.dictionary.build import merged_records
from mamba.dictionary.records import Name
from mamba.errors import InputError
from mamba.tagger import NameRule
from tests.dictionary.building import Recorder, entities_of, source, texts, write
from tests.shared_data import shared

ONTOLOGY = r"""format-version: 1.2
data-version: releases/2030-01-01
ontology: doid
default-namespace: disease
property_value: http://purl.org/dc/terms/license https://example.org/cc0

[Term]
id: UBERON:1
name: imported organ

[Term]
id: DOID:1
name: joint disease ! a comment

[Term]
id: DOID:2
name: gout {source="somebody"}
synonym: "the \"king's\" disease" EXACT [] {source="x"}
synonym: "podagra" NARROW []
synonym: "arthritis" BROAD [url:http\://example.org]
synonym: "uric trouble" RELATED LAY []
synonym: "Gicht" EXACT GE []
exact_synonym: "gouty arthritis" []
xref: MSH:D006073 "Gout"
xref: KEGG DISEASE:H01532
xref: PMID:1
xref: OMIM:1 {source="MONDO:relatedTo"}
xref: OMIM:2 {source="MONDO:relatedTo", source="MONDO:equivalentTo"}
is_a: DOID:1 ! joint disease

[Term]
id: DOID:3
name: poly\{3-yl} tophus
namespace: sign
relationship: part_of DOID:2

[Term]
id: DOID:4
name: obsolete vapours
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "ontology.txt", ONTOLOGY.replace("\n", "\r\n"))


def test_terms_with_their_exact_synonyms_and_equivalents(path):
    entities = entities_of(path)
    assert [entity.name for entity in entities.values()] == [
        "joint disease",
        "gout",
        "poly{3-yl} tophus",
    ]
    gout = entities["DOID:2"]
    assert gout.type == "DISEASE"
    assert texts(gout) == ["gout", 'the "king\'s" disease', "gouty arthritis"]
    assert gout.xrefs == ["MESH:D006073", "OMIM:2"]


def test_other_scopes_yield_to_exact_names(path):
    gout = entities_of(source(path, scopes=["NARROW", "RELATED"]))["DOID:2"]
    weak = NameRule.FALLBACK
    assert gout.names == [Name("gout"), Name("podagra", weak), Name("uric trouble", weak)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"obsolete": True}, ["DOID:1", "DOID:2", "DOID:3", "DOID:4"]),
        ({"namespaces": ["sign"]}, ["DOID:3"]),
        ({"prefixes": ["UBERON"]}, ["UBERON:1"]),
        ({"roots": ["DOID:1"]}, ["DOID:1", "DOID:2"]),
        ({"roots": ["DOID:2"], "relations": ["is_a", "part_of"]}, ["DOID:2", "DOID:3"]),
        ({"exclude_roots": ["DOID:1"]}, ["DOID:3"]),
    ],
)
def test_choosing_terms(path, options, expected):
    assert list(entities_of(source(path, **options))) == expected


def test_an_unknown_root_is_an_error(path):
    with pytest.raises(InputError, match="has no term DOID:99"):
        entities_of(source(path, roots=["DOID:99"]))


def test_version_and_licence(path):
    with merged_records([path]) as (_, [info]):
        assert (info["version"], info["licence"]) == (
            "releases/2030-01-01",
            "https://example.org/cc0",
        )


def test_an_unknown_ontology_is_a_type_of_its_own_and_faults_have_a_line(tmp_path):
    path = write(tmp_path / "a.obo", "[Term]\nid: Lab:1\nname: pipette\n\n[Term]\nid: Lab:2\n")
    reporter = Recorder()
    assert entities_of(path, reporter=reporter)["Lab:1"].type == "LAB"
    assert reporter.warnings == [f"{path}, line 5: skipped a term that has no name"]


@pytest.mark.parametrize(
    ("name", "options", "count", "identifier", "kind", "synonym"),
    [
        ("doid", {}, 11_501, "DOID:0001816", "DISEASE", "hemangiosarcoma"),
        ("bto", {}, 6_511, "BTO:0000007", "TISSUE_AND_ORGAN", "293 cell"),
        (
            "go",
            {"namespaces": ["cellular_component"]},
            3_199,
            "GO:0005739",
            "SUBCELLULAR_STRUCTURE",
            "mitochondria",
        ),
        ("chebi", {}, 41_099, "CHEBI:15365", "CHEMICAL", "Aspirin"),
    ],
)
def test_real_ontologies(name, options, count, identifier, kind, synonym):
    reporter = Recorder()
    path = shared(f"data/vocab/{name}.obo.xz")
    entities = entities_of(source(path, **options), reporter=reporter)
    assert (len(entities), reporter.warnings) == (count, [])
    assert entities[identifier].type == kind
    assert synonym in texts(entities[identifier])
    assert not any(text.startswith("InChI=") for text in texts(entities[identifier]))
