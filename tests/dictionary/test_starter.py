"""The shipped starter, as someone who types today's text meets it."""

import pytest

from mamba import Tagger
from mamba.dictionary.names_file import read_names
from mamba.dictionary.records import NamedEntity
from mamba.folders import starter_names
from mamba.tagger import TYPES, NameRule
from tools.starter.__main__ import attribution

TISSUE, COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


@pytest.fixture(scope="module")
def entities():
    """As they are shipped, bar the two largest types."""
    with read_names(starter_names()) as (records, _):
        named = (record for record in records if isinstance(record, NamedEntity))
        return [entity for entity in named if entity.type not in ("ORGANISM", "CHEMICAL")]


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
        ("β-catenin", "GENE", "NCBIGene:1499", "CTNNB1"),
        ("β-actin", "GENE", "NCBIGene:60", "ACTB"),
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
        ("plasma", TISSUE, "UBERON:0001969", "blood plasma"),
        ("gut", TISSUE, "UBERON:0001555", "digestive tract"),
        ("cilia", COMPONENT, "GO:0005929", "cilium"),
        ("hepatic steatosis", "DISEASE", "MESH:D005234", "Fatty Liver"),
        ("dulaglutide", "CHEMICAL", "MESH:C555680", "dulaglutide"),
        ("insulin glargine", "CHEMICAL", "MESH:D000069036", "Insulin Glargine"),
        ("miR-155-5p", "GENE", "NCBIGene:406947", "MIR155"),
        ("liver X receptor beta", "GENE", "NCBIGene:7376", "NR1H2"),
        ("Bifidobacterium", "ORGANISM", "NCBITaxon:1678", "Bifidobacterium"),
        ("Enterobacteriaceae", "ORGANISM", "NCBITaxon:543", "Enterobacteriaceae"),
        ("NF-κB", "GENE_FAMILY", "FPLX:NFkappaB", "NFkappaB"),
        ("H2 blockers", "DRUG_CLASS", "MESH:D006635", "Histamine H2 Antagonists"),
        ("MCF7", "CELL_LINE", "CVCL:0031", "MCF-7"),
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
        ("tamoxifen", {"CHEBI:41774", "CID:2733526"}),
        ("asthma", {"DOID:2841"}),
        ("breast cancer", {"DOID:1612"}),
        ("cystic fibrosis", {"DOID:1485", "OMIM:219700"}),
        ("liver", {"BTO:0000759"}),
    ],
)
def test_cross_references(tagger, name, xrefs):
    assert xrefs <= set(tagger.tag(name).entities(0)[0].xrefs)


@pytest.mark.parametrize(
    ("name", "organism", "identifier"),
    [
        ("Pvr", 7227, "NCBIGene:34127"),
        ("Cdc42p", 4932, "NCBIGene:850930"),
        ("YAL041W", 4932, "SGD:S000000039"),
        ("Tp53", 10116, "NCBIGene:24842"),
        ("HeLa", 9606, "CVCL:0030"),
        ("NIH 3T3", 10090, "CVCL:0594"),
    ],
)
def test_genes_and_cell_lines_know_their_organism(entities, name, organism, identifier):
    listing = (each for each in entities if any(known.text == name for known in each.names))
    assert any(identifier in (e.id, *e.xrefs) and e.organism == organism for e in listing)


@pytest.mark.parametrize(
    "text", ["collecting", "a peptide", "Glycolytic enzymes", "gatekeeper", "a twist"]
)
def test_a_loose_synonym_is_no_name(tagger, text):
    assert list(tagger.tag(text)) == []


def test_each_disease_heading_is_a_name_of_its_own(entities):
    inverted = [e for e in entities if e.type == "DISEASE" and e.id.startswith("MESH:D")]
    inverted = [entity for entity in inverted if ", " in entity.name]
    assert len(inverted) > 1000
    assert [e.name for e in inverted if all(name.text != e.name for name in e.names)] == []


def test_an_inverted_heading_is_not_found_in_a_list(tagger):
    found = tagger.tag("hypertension, renal failure and gout")
    assert [match.text for match in found] == ["hypertension", "renal failure", "gout"]


def test_no_fallback_has_the_prior_of_a_plain_name(entities):
    bands = {(bool(n.rules & NameRule.FALLBACK), n.prior) for e in entities for n in e.names}
    weak, plain = ({prior for is_weak, prior in bands if is_weak == side} for side in (True, False))
    assert max(weak) < min(plain)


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
    assert starter_names().stat().st_size <= 12_000_000
    assert {*TYPES, "GENE_FAMILY", "DRUG_CLASS", "CELL_LINE"} <= set(tagger.types)
    with read_names(starter_names()) as (_, sources):
        assert tagger.index.info["sources"] == sources
    assert starter_names().with_name("ATTRIBUTION.md").read_text(encoding="utf-8") == attribution(
        sources
    )
