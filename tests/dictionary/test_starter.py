"""The shipped starter, as someone who types today's text meets it."""

import pytest

from mamba import Tagger
from mamba.dictionary.names_file import read_names
from mamba.folders import starter_names
from mamba.tagger import TYPES
from tools.starter.__main__ import attribution

TISSUE, COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


@pytest.mark.parametrize(
    ("text", "type_name", "identifier", "name"),
    [
        ("TP53", "GENE", "NCBIGene:7157", "TP53"),
        ("p53", "GENE", "NCBIGene:7157", "TP53"),
        ("Trp53", "GENE", "NCBIGene:22059", "Trp53"),
        ("TNF-α", "GENE", "NCBIGene:7124", "TNF"),
        ("IL-6", "GENE", "NCBIGene:3569", "IL6"),
        ("HER2", "GENE", "NCBIGene:2064", "ERBB2"),
        ("PD-L1", "GENE", "NCBIGene:29126", "CD274"),
        ("Akt", "GENE", "NCBIGene:207", "AKT1"),
        ("β-catenin", "GENE", "NCBIGene:1499", "CTNNB1"),
        ("insulin", "GENE", "NCBIGene:3630", "INS"),
        ("STING", "GENE", "NCBIGene:340061", "STING1"),
        ("Ca²⁺", "CHEMICAL", "MESH:D002118", "Calcium"),
        ("miR-21", "GENE", "NCBIGene:406991", "MIR21"),
        ("pembrolizumab", "CHEMICAL", "MESH:C582435", "pembrolizumab"),
        ("Keytruda", "CHEMICAL", "MESH:C582435", "pembrolizumab"),
        ("metformin", "CHEMICAL", "MESH:D008687", "Metformin"),
        ("aspirin", "CHEMICAL", "MESH:D001241", "Aspirin"),
        ("paracetamol", "CHEMICAL", "MESH:D000082", "Acetaminophen"),
        ("remdesivir", "CHEMICAL", "MESH:C000606551", "remdesivir"),
        ("glucose", "CHEMICAL", "MESH:D005947", "Glucose"),
        ("ATP", "CHEMICAL", "MESH:D000255", "Adenosine Triphosphate"),
        ("SARS-CoV-2", "ORGANISM", "NCBITaxon:2697049",
         "Severe acute respiratory syndrome coronavirus 2"),
        ("E. coli", "ORGANISM", "NCBITaxon:562", "Escherichia coli"),
        ("C. elegans", "ORGANISM", "NCBITaxon:6239", "Caenorhabditis elegans"),
        ("yeast", "ORGANISM", "NCBITaxon:4932", "Saccharomyces cerevisiae"),
        ("Arabidopsis", "ORGANISM", "NCBITaxon:3702", "Arabidopsis thaliana"),
        ("mice", "ORGANISM", "NCBITaxon:10090", "Mus musculus"),
        ("rats", "ORGANISM", "NCBITaxon:10116", "Rattus norvegicus"),
        ("humans", "ORGANISM", "NCBITaxon:9606", "Homo sapiens"),
        ("zebrafish", "ORGANISM", "NCBITaxon:7955", "Danio rerio"),
        ("COVID-19", "DISEASE", "MESH:D000086382", "COVID-19"),
        ("breast cancer", "DISEASE", "MESH:D001943", "Breast Neoplasms"),
        ("asthma", "DISEASE", "MESH:D001249", "Asthma"),
        ("diabetes", "DISEASE", "MESH:D003920", "Diabetes Mellitus"),
        ("type 2 diabetes", "DISEASE", "MESH:D003924", "Diabetes Mellitus, Type 2"),
        ("Alzheimer's disease", "DISEASE", "MESH:D000544", "Alzheimer Disease"),
        ("AIDS", "DISEASE", "MESH:D000163", "Acquired Immunodeficiency Syndrome"),
        ("liver", TISSUE, "UBERON:0002107", "liver"),
        ("hepatic", TISSUE, "UBERON:0002107", "liver"),
        ("T cells", TISSUE, "CL:0000084", "T cell"),
        ("mitochondria", COMPONENT, "GO:0005739", "mitochondrion"),
        ("nucleus", COMPONENT, "GO:0005634", "nucleus"),
    ],
)  # fmt: skip
def test_a_familiar_name_has_its_expected_meaning_and_no_other(
    tagger, text, type_name, identifier, name
):
    matches = tagger.tag(f"We studied {text} here.")
    found = [(match.text, match.type, match.ids, match.name) for match in matches]
    assert found == [(text, type_name, (identifier,), name)]


@pytest.mark.parametrize(
    ("text", "organism"), [("p53 in mice", 10090), ("p53 in rats", 10116), ("human p53", 9606)]
)
def test_a_gene_is_of_the_organism_that_the_text_names(tagger, text, organism):
    assert [gene.organism for gene in tagger.tag(text, ["GENE"]).entities(0)] == [organism]


@pytest.mark.parametrize(
    ("name", "xrefs"),
    [
        ("TP53", {"HGNC:11998", "Ensembl:ENSG00000141510", "UniProt:P04637"}),
        ("aspirin", {"CHEBI:15365", "CID:2244"}),
        ("asthma", {"DOID:2841"}),
        ("breast cancer", {"DOID:1612"}),
        ("cystic fibrosis", {"DOID:1485", "OMIM:219700"}),
        ("liver", {"BTO:0000759"}),
    ],
)
def test_cross_references(tagger, name, xrefs):
    assert xrefs <= set(tagger.tag(name).entities(0)[0].xrefs)


def test_ordinary_english_has_no_names(tagger):
    text = """
        It was a large set of results, and we can not wait to see the impact. She had a rest, met
        her son at the bank in April, and led the team to a fast win. AIMS AND METHODS: In all,
        the control group was combined with the rich data for a total of 12 years (Table 2, Fig. 3).
        He fed the meter, paid his tax, took a bus to the park and read a book about the war.
        Patients were given 5 mg or 10 ml at 120 mm Hg. This may lead to a fall in prices, so ask
        Max, Kim or Ben. The light was on; time for an early start, a clock, a ring and a star.
    """
    assert list(tagger.tag(text)) == []


def test_it_is_small_has_all_types_and_credits_each_source(tagger):
    assert starter_names().stat().st_size <= 10_000_000
    assert tagger.types == TYPES
    with read_names(starter_names()) as (_, sources):
        assert tagger.index.info["sources"] == sources
    assert starter_names().with_name("ATTRIBUTION.md").read_text(encoding="utf-8") == attribution(
        sources
    )
