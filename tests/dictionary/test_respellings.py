import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mamba import Tagger
from mamba.dictionary.compiler import compile_records
from mamba.dictionary.records import Name, NamedEntity
from mamba.dictionary.respellings import respellings
from mamba.tagger import TYPES, NameRule
from tests.shared_data import shared

TISSUE, COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"


def tagger_of(tmp_path, terms):
    names = {}
    for name, identifier, type_name in terms:
        names.setdefault((identifier, type_name), []).append(Name(name))
    entities = [NamedEntity(*key, found[0].text, found) for key, found in names.items()]
    compile_records(entities, tmp_path / "terms.mdx")
    return Tagger(tmp_path / "terms.mdx")


@pytest.mark.parametrize(
    ("name", "type_name", "respelling"),
    [
        ("kidney stones", "DISEASE", "kidney stone"),
        ("tumor", "DISEASE", "tumours"),
        ("Tumours of the liver", "DISEASE", "Tumor of the liver"),
        ("neuropathy", "DISEASE", "neuropathies"),
        ("abscess", "DISEASE", "abscesses"),
        ("abscesses", "DISEASE", "abscess"),
        ("headaches", "DISEASE", "headache"),
        ("aortic stenosis", "DISEASE", "aortic stenoses"),
        ("aortic stenoses", "DISEASE", "aortic stenosis"),
        ("hemolytic anemia", "DISEASE", "haemolytic anaemia"),
        ("Oesophageal oedema", "DISEASE", "Esophageal edema"),
        ("diarrhoea", "DISEASE", "diarrhea"),
        ("Crohn's disease", "DISEASE", "Crohn disease"),
        ("Crohn’s disease", "DISEASE", "Crohns disease"),
        ("Graves' disease", "DISEASE", "Graves disease"),
        ("Alzheimer disease", "DISEASE", "Alzheimer's disease"),
        ("Down Syndrome", "DISEASE", "Down's Syndrome"),
        ("Sjögren syndrome", "DISEASE", "Sjögren's syndrome"),
        ("Wilms tumor", "DISEASE", "Wilms' tumour"),
        ("type 2 diabetes", "DISEASE", "type II diabetes"),
        ("factor VIII", "GENE", "factor 8"),
        ("factor 10", "GENE", "factor X"),
        ("IGF-1", "GENE", "IGF-I"),
        ("estrogen receptor", "GENE", "oestrogen receptors"),
        ("copper(II) sulfate", "CHEMICAL", "copper(II) sulphate"),
        ("Steroids", "CHEMICAL", "Steroid"),
        ("Escherichia coli", "ORGANISM", "E. coli"),
        ("Bacillus subtilis subsp. natto", "ORGANISM", "B. subtilis subsp. natto"),
        ("Guinea pig", "ORGANISM", "Guinea pigs"),
        ("house mouse", "ORGANISM", "house mice"),
        ("Zika virus", "ORGANISM", "Zika viruses"),
        ("T cell", TISSUE, "T cells"),
        ("bronchus", TISSUE, "bronchi"),
        ("bronchi", TISSUE, "bronchus"),
        ("alveoli", TISSUE, "alveolus"),
        ("testis", TISSUE, "testes"),
        ("nerve fibre", TISSUE, "nerve fibers"),
        ("mitochondrion", COMPONENT, "mitochondria"),
        ("nuclei", COMPONENT, "nucleus"),
        ("LUNG CANCER", "DISEASE", "Lung cancers"),
        ("escherichia coli", "ORGANISM", "E. coli"),
        ("septa", TISSUE, "septum"),
        ("blue nevus", "DISEASE", "blue naevi"),
        ("heme", "CHEMICAL", "haem"),
        ("Graves' disease", "DISEASE", "Graves's disease"),
        ("Meckel diverticulum", "DISEASE", "Meckel's diverticulum"),
        ("collagen XVII", "GENE", "collagen 17"),
        ("factor XIIIa", "GENE", "factor 13a"),
        ("type II collagen alpha 1", "GENE", "type 2 collagen alpha I"),
        ("cohort study", "MY_OWN_TYPE", "cohort studies"),
    ],
)
def test_gives(name, type_name, respelling):
    assert respelling in respellings(name, type_name)


@pytest.mark.parametrize(
    ("name", "type_name", "accident"),
    [
        ("organ", TISSUE, "organic"),
        ("AIDS", "DISEASE", "AID"),
        ("Aids", "DISEASE", "Aid"),
        ("SARS", "DISEASE", "SAR"),
        ("hives", "DISEASE", "hive"),
        ("shingles", "DISEASE", "shingle"),
        ("Parkinson's", "DISEASE", "Parkinson"),
        ("trisomy X", "DISEASE", "trisomy 10"),
        ("trisomy 10", "DISEASE", "trisomy X"),
        ("anaemia", "DISEASE", "anaaemia"),
        ("IMPACT", "GENE", "Impacts"),
        ("house mouse", "ORGANISM", "H. mouse"),
        ("Ras", "GENE", "Ra"),
        ("Ha", "MY_OWN_TYPE", "Has"),
        ("Thi", "MY_OWN_TYPE", "This"),
        ("Len", "MY_OWN_TYPE", "Lens"),
        ("Fos", "GENE", "Fo"),
        ("TAX-1", "GENE", "TAX-I"),
        ("chemokine", "GENE", "chaemokine"),
        ("Zika virus", "ORGANISM", "Z. virus"),
        ("Bacillus sp. 12", "ORGANISM", "B. sp. 12"),
        ("Breast cancer", "DISEASE", "B. cancer"),
    ],
)
def test_does_not_give(name, type_name, accident):
    assert accident not in respellings(name, type_name)


@given(
    st.text(st.characters(exclude_categories=())) | st.text("aAsIV2' -é"), st.sampled_from(TYPES)
)
def test_respellings_are_distinct_and_differ_from_the_name(name, type_name):
    found = list(respellings(name, type_name))
    assert name not in found
    assert len(found) == len(set(found))


def test_respellings_do_not_get_past_the_blocking_rules(tmp_path):
    terms = [("AIDS", "X:1", "DISEASE"), ("WAS", "X:2", "GENE"), ("Mg", "X:3", "CHEMICAL")]
    text = "First aid and AID was what 5 mgs or Mgs gave; it aids."
    assert list(tagger_of(tmp_path, terms).tag(text)) == []


def test_a_respelling_yields_to_another_entitys_name(tmp_path):
    terms = [("Entamoeba coli", "X:1", "ORGANISM"), ("E. coli", "X:2", "ORGANISM")]
    assert [match.ids for match in tagger_of(tmp_path, terms).tag("E. coli")] == [("X:2",)]


def test_a_name_given_twice_is_compiled_once_in_its_less_restricted_form(tmp_path):
    names = [Name("equine", NameRule.FALLBACK, as_given=True), Name("equine", as_given=True)]
    compile_records([NamedEntity("X:1", "ORGANISM", "horse", names)], tmp_path / "terms.mdx")
    compiled = Tagger(tmp_path / "terms.mdx").index.names()
    assert [(text, rules) for _, text, rules, _ in compiled] == [("equine", NameRule.NONE)]


def test_every_case_of_the_specification_holds_with_respellings(tmp_path):
    lines = shared("spec/matching_cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = list(map(json.loads, lines))
    assert any(case["rule"] == "variants" for case in cases)
    for case in cases:
        matches = tagger_of(tmp_path, case["terms"]).tag(case["text"])
        found = [[match.start, match.end, id_] for match in matches for id_ in match.ids]
        assert sorted(found) == sorted(case["expect"]), case
