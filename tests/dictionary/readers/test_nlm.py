"""UMLS and MeSH."""

from mamba.tagger import NameRule
from tests.dictionary.building import Recorder, built, entities_of, source, texts, write

MRCONSO = """\
C0000001|ENG|S|L2|PF|S2|Y|A2||M1|D1|MSH|ET|D1|Shaky Fever|0|N|256|
C0000001|ENG|P|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|Wobble Fever|0|N|256|
C0000001|GER|P|L3|PF|S3|Y|A3||M1|D1|MSHGER|MH|D1|Wackelfieber|3|N||
C0000001|ENG|S|L4|PF|S4|Y|A4||||LAB|OP|7|Fever NOS|0|O||
C0000002|ENG|P|L5|PF|S5|Y|A5||||NCBI|SCN|99|Wobblus|0|N||
C0000003|ENG|P|L6|PF|S6|Y|A6||||LAB|PT|8|Wobblectomy|0|N||
"""
MRSTY = """\
C0000001|T033|A2.2|Finding|AT1||
C0000001|T047|B2.2|Disease or Syndrome|AT2||
C0000002|T007|A1.1|Bacterium|AT3||
C0000003|T061|B1.3|Therapeutic or Preventive Procedure|AT4||
"""


def types(*sources, **options):
    return [entity.type for entity in entities_of(*sources, **options).values()]


def test_umls_takes_its_types_from_the_table_beside_it(tmp_path):
    names = write(tmp_path / "META/MRCONSO.RRF", MRCONSO)
    table = write(tmp_path / "META/MRSTY.RRF", MRSTY)
    for sources in ([names], [names.parent], [names, table]):
        fever, germ = entities_of(*sources, reporter=(reporter := Recorder())).values()
        assert fever[:3] == ("UMLS:C0000001", "DISEASE", "Wobble Fever")
        assert (set(texts(fever)), *fever.xrefs) == ({"Wobble Fever", "Shaky Fever"}, "MESH:D1")
        assert (germ.type, germ.organism, reporter.warnings) == ("ORGANISM", 99, [])
    assert list(built(tmp_path, names).index.info["sources"][0]["left_out"].values()) == [1, 1, 1]
    assert types(source(names, semantic_types=["T061"])) == ["THERAPEUTIC_OR_PREVENTIVE_PROCEDURE"]
    assert types(source(names, type="DISEASE")) == ["DISEASE"] * 3
    chosen = entities_of(source(names, languages=["GER", "ENG"], vocabularies=["MSHGER"]))
    assert list(map(texts, chosen.values())) == [["Wackelfieber"]]


def test_umls_without_types_says_where_to_get_them(tmp_path):
    reporter = Recorder()
    assert types(write(tmp_path / "MRCONSO.RRF", MRCONSO), reporter=reporter) == ["UMLS"] * 3
    assert "MRSTY.RRF beside it, or give a --type" in reporter.warnings[0]


def descriptor(number, name, place, concepts=""):
    return (
        f"<DescriptorRecord><DescriptorUI>D{number}</DescriptorUI><DescriptorName><String>{name}"
        f"</String></DescriptorName><TreeNumberList><TreeNumber>{place}</TreeNumber>"
        f"</TreeNumberList><ConceptList>{concepts}</ConceptList></DescriptorRecord>"
    )


def test_mesh_takes_its_types_from_its_branches(tmp_path):
    concepts = "".join(
        f'<Concept PreferredConceptYN="{flag}"><TermList><Term><String>{text}</String></Term>'
        "</TermList></Concept>"
        for flag, text in (("Y", "Wobblic Acid"), ("N", "Wobblex"))
    )
    path = write(
        tmp_path / "desc.xml",
        '<?xml version="1.0"?>\n<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">\n'
        f"<DescriptorRecordSet>{descriptor(1, 'Wobblin', 'D02.1', concepts)}"
        f"{descriptor(2, 'Wobblosome', 'A11.284.1')}{descriptor(3, 'Wobblectomy', 'E04')}"
        "</DescriptorRecordSet>",
    )
    assert types(path) == ["CHEMICAL", "SUBCELLULAR_STRUCTURE"]
    names = entities_of(path)["MESH:D1"].names
    assert [(name.text, NameRule.FALLBACK in name.rules) for name in names] == [
        ("Wobblin", False),
        ("Wobblic Acid", False),
        ("Wobblex", True),
    ]
    assert list(entities_of(source(path, branches=["E"]))) == ["MESH:D3"]
    supplement = (
        '<SupplementalRecordSet><SupplementalRecord SCRClass="3"><SupplementalRecordUI>C1'
        "</SupplementalRecordUI><SupplementalRecordName><String>Wobble fever</String>"
        "</SupplementalRecordName></SupplementalRecord></SupplementalRecordSet>"
    )
    assert types(write(path, supplement)) == ["DISEASE"]
