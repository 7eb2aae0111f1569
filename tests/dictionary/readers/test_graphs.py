"""One ontology as OBO, OBO-graph JSON and OWL; SKOS; and what is refused by name."""

import gzip
import json
import sys

import pytest

from mamba.errors import InputError
from tests.dictionary.building import built, entities_of, source, texts, write

OBO = "http://purl.obolibrary.org/obo/"
AS_OBO = """ontology: xo
[Term]
id: XO:1
name: wobble fever
synonym: "shaky fever" EXACT []
synonym: "fever" BROAD []
synonym: "Wackelfieber" EXACT GE []
xref: MSH:D1
xref: MESH:D2 {source="XO:relatedTo"}
[Term]
id: XO:2
name: mild wobble
is_a: XO:1
[Term]
id: XO:3
name: first wobble
relationship: part_of XO:2
[Term]
id: XO:4
name: old wobble
is_obsolete: true
[Term]
id: MONDO:5
name: asthma
"""
META = {
    "synonyms": [
        {"pred": "hasExactSynonym", "val": "shaky fever"},
        {"pred": "hasBroadSynonym", "val": "fever"},
        {"pred": "hasExactSynonym", "val": "Wackelfieber", "synonymType": f"{OBO}xo#GE"},
    ],
    "xrefs": [
        {"val": "MSH:D1", "pred": None, "meta": None},
        {"val": "MESH:D2", "meta": {"basicPropertyValues": [{"val": "XO:relatedTo"}]}},
    ],
}
GRAPH = {
    "nodes": [
        {"id": f"{OBO}XO_1", "lbl": "wobble fever", "type": "CLASS", "meta": META},
        {"id": f"{OBO}XO_2", "lbl": "mild wobble"},
        {"id": f"{OBO}XO_3", "lbl": "first wobble", "type": "CLASS"},
        {"id": f"{OBO}XO_4", "lbl": "old wobble", "meta": {"deprecated": True}},
        {"id": f"{OBO}MONDO_5", "lbl": "asthma", "type": "CLASS"},
        {"id": f"{OBO}XO_9", "lbl": "wobbles in", "type": "PROPERTY"},
    ],
    "edges": [
        {"sub": f"{OBO}XO_2", "pred": "is_a", "obj": f"{OBO}XO_1"},
        {"sub": f"{OBO}XO_3", "pred": f"{OBO}BFO_0000050", "obj": f"{OBO}XO_2"},
    ],
    "id": f"{OBO}xo.owl",
}
AS_OWL = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY obo "{OBO}">]>
<!-- A note -->
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:s="http://www.w3.org/2000/01/rdf-schema#" xmlns="http://www.w3.org/2002/07/owl#"
 xmlns:o="http://www.geneontology.org/formats/oboInOwl#">
<Ontology rdf:about="&obo;xo.owl"/>
<Class rdf:about="&obo;XO_1"><s:label xml:lang="en">wobble fever</s:label>
 <o:hasExactSynonym>shaky fever</o:hasExactSynonym><o:hasBroadSynonym>fever</o:hasBroadSynonym>
 <o:hasExactSynonym>Wackelfieber</o:hasExactSynonym>
 <o:hasDbXref>MSH:D1</o:hasDbXref><o:hasDbXref>MESH:D2</o:hasDbXref></Class>
<Axiom><annotatedSource rdf:resource="&obo;XO_1"/><annotatedTarget>Wackelfieber</annotatedTarget>
 <o:hasSynonymType rdf:resource="&obo;xo#GE"/></Axiom>
<Axiom><annotatedSource rdf:resource="&obo;XO_1"/><annotatedTarget>MESH:D2</annotatedTarget>
 <o:source>XO:relatedTo</o:source></Axiom>
<Class rdf:about="&obo;XO_2"><s:subClassOf rdf:resource="&obo;XO_1"/></Class>
<Class rdf:about="&obo;XO_3"><s:label>first wobble</s:label><s:subClassOf><Restriction>
 <onProperty rdf:resource="&obo;BFO_0000050"/><someValuesFrom rdf:resource="&obo;XO_2"/>
 </Restriction></s:subClassOf></Class>
<Class rdf:about="&obo;XO_4"><s:label>old wobble</s:label><deprecated>true</deprecated></Class>
<Class rdf:about="&obo;MONDO_5"><s:label>asthma</s:label></Class>
<ObjectProperty rdf:about="&obo;XO_9"><s:label>wobbles in</s:label></ObjectProperty>
<rdf:Description rdf:about="&obo;XO_2"><s:label>mild wobble</s:label></rdf:Description>
</rdf:RDF>"""
SKOS = """# A thesaurus
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://example.org/c/1> a skos:Concept ; skos:prefLabel "Wackelfieber"@de, "wobble fever"@en-GB ;
  skos:altLabel "shaky fever" ; skos:exactMatch <http://id.nlm.nih.gov/mesh/D1> .
"""


@pytest.fixture(params=["obo", "obograph", "owl"])
def ontology(request, tmp_path):
    if request.param == "owl":
        pytest.importorskip("pyoxigraph")
    text = {"obo": AS_OBO, "obograph": json.dumps({"graphs": [GRAPH]}), "owl": AS_OWL}
    (tmp_path / "xo.gz").write_bytes(gzip.compress(text[request.param].encode("utf-8-sig")))
    return tmp_path / "xo.gz"


def test_every_syntax_gives_the_same_entities(ontology):
    entities = entities_of(ontology)
    assert {id_: (each.type, texts(each), list(each.xrefs)) for id_, each in entities.items()} == {
        "XO:1": ("XO", ["wobble fever", "shaky fever"], ["MESH:D1"]),
        "XO:2": ("XO", ["mild wobble"], []),
        "XO:3": ("XO", ["first wobble"], []),
    }


def test_every_syntax_counts_what_is_left_out(ontology, tmp_path):
    [described] = built(tmp_path, ontology).index.info["sources"]
    assert described["left_out"] == {
        "BROAD synonyms (a recipe's `scopes` chooses which to keep)": 1,
        "synonyms of the type GE (see `skip_synonym_types`)": 1,
        "obsolete terms (a recipe's `obsolete: true` keeps them)": 1,
        "terms imported from other ontologies (a recipe's `prefixes: [XO, MONDO]` keeps them)": 1,
    }
    assert "MONDO:5" in entities_of(source(ontology, prefixes=["XO", "MONDO"]))


def test_every_syntax_has_the_hierarchy(ontology):
    assert set(entities_of(source(ontology, roots=["XO:1"]))) == {"XO:1", "XO:2"}
    parts = entities_of(source(ontology, roots=["XO:2"], relations=["part_of"]))
    assert set(parts) == {"XO:2", "XO:3"}


def test_skos_in_turtle(tmp_path):
    pytest.importorskip("pyoxigraph")
    path = write(tmp_path / "a.ttl", SKOS)
    [entity] = entities_of(path).values()
    assert (entity.id, entity.type, *entity.xrefs) == ("http://example.org/c/1", "TERM", "MESH:D1")
    assert texts(entity) == ["wobble fever", "shaky fever"]
    assert entities_of(source(path, languages=["de"]))[entity.id].name == "Wackelfieber"
    with pytest.raises(InputError, match=r"a\.ttl, line 5: broken Turtle"):
        entities_of(write(path, SKOS + "<a> <b> ."))


def test_owl_that_is_cut_short_is_refused(tmp_path):
    pytest.importorskip("pyoxigraph")
    with pytest.raises(InputError, match="broken"):
        entities_of(write(tmp_path / "a.owl", AS_OWL[: AS_OWL.index("<Axiom>")]))


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    with pytest.raises(InputError, match=r'is OWL or SKOS.*pip install "\.\[owl\]"'):
        entities_of(write(tmp_path / "a.owl", AS_OWL))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<?xml version="1.0"?>\n<Ontology xmlns="x">', "OWL in a syntax"),
        ("Prefix(:=<http://example.org/>)\nOntology(", "OWL in a syntax"),
        ("*NEWRECORD\nRECTYPE = D", "MeSH in ASCII"),
        ("<!DOCTYPE html><html>", "a web page"),
        ('<?xml version="1.0"?><drugbank>', "XML, but"),
        ('[\n {"id": "1", "name": "a"}]', "JSON, but no OBO graph"),
        ("C0000001|A1|SCUI|RB|C0000002|\n", "UMLS without names"),
        ('{"graphs": [{"nodes": [{"id": "a"', "line 1: broken JSON"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        entities_of(write(tmp_path / "terms", text))
