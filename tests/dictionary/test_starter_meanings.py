"""Names that their sources, or a longer span, would give to the wrong entity."""

import pytest

from mamba import Tagger


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


def meanings(tagger, text, name):
    """Of the matches that touch the name."""
    start = text.index(name)
    return [m.name for m in tagger.tag(text) if m.start < start + len(name) and start < m.end]


@pytest.mark.parametrize(
    ("name", "in_patients", "in_mice"),
    [
        # HGNC lists a paralogue among the orthologues.
        ("c-myc", "MYC", "Myc"),
        ("N-Myc", "MYCN", "Mycn"),
        ("MCP-1", "CCL2", "Ccl2"),
        ("MIP-2", "CXCL2", "Cxcl2"),
        # A lesser gene has the alias too.
        ("cdc2", "CDK1", "Cdk1"),
        ("Rab7", "RAB7A", "Rab7"),
        ("p15", "CDKN2B", "Cdkn2b"),
        ("hERG", "KCNH2", "KCNH2"),
        ("xCT", "SLC7A11", "Slc7a11"),
        ("interleukin (IL)-6", "IL6", "Il6"),
        ("estrogen receptor (ER) beta", "ESR2", "Esr2"),
    ],
)
def test_an_alias_means_the_same_gene_in_both_organisms(tagger, name, in_patients, in_mice):
    for subjects, symbol in (("patients", in_patients), ("mice", in_mice)):
        assert meanings(tagger, f"In {subjects}, {name} rose after treatment.", name) == [symbol]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("MTX", "Methotrexate"),
        ("STZ", "Streptozocin"),
        ("cortisol", "Hydrocortisone"),
        ("acute leukemia", "Leukemia"),
        ("prostate adenocarcinoma", "Prostatic Neoplasms"),
        ("cleft lip and palate", "cleft lip/palate"),
        ("intracranial bleeding", "Intracranial Hemorrhages"),
        ("LV hypertrophy", "Hypertrophy, Left Ventricular"),
        ("Salmonella typhimurium", "Salmonella enterica subsp. enterica serovar Typhimurium"),
        ("S. Enteritidis", "Salmonella enterica subsp. enterica serovar Enteritidis"),
        ("Bombus", "Bombus"),
        ("ACE2 receptor", "ACE2"),
        ("chromosomes", "chromosome"),
    ],
)
def test_a_name_has_its_own_entity(tagger, name, meant):
    assert meanings(tagger, f"We studied {name} in this work.", name) == [meant]


@pytest.mark.parametrize(
    ("text", "name", "wrong"),
    [
        ("Opioids are given for chronic non-cancer pain.", "cancer pain", "Cancer Pain"),
        ("The tumours had somatostatin receptors.", "somatostatin", "SST"),
        ("The virus was found in the African striped mouse.", "mouse", "Mus musculus"),
        ("The virus binds its receptor through gp120.", "gp120", "ITIH4"),
        ("Transforming growth factor-β (TGF-β)-induced fibrosis fell.", "TGF", "TGFBI"),
        ("The blot shows P-ERK and total ERK.", "P-ERK", "EIF2AK3"),
        ("They drank alcohol, and smoked.", "alcohol", "Benzyl Alcohol"),
    ],
)
def test_a_name_does_not_get_the_id_of_a_part_or_a_lookalike(tagger, text, name, wrong):
    assert wrong not in meanings(tagger, text, name)
