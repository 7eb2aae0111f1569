import json

import cassis
import pytest

from mamba.formats import write
from tests.formats.samples import MENTIONS, awkward, layered, translated, written

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
NAMED_ENTITY = f"{DKPRO}.ner.type.NamedEntity"


@pytest.fixture(params=["xmi", "cas-json"])
def load(request, tmp_path):
    write([awkward(), layered()], tmp_path / "out", request.param)

    def load(id_):
        if request.param == "cas-json":
            with (tmp_path / "out" / f"{id_}.json").open("rb") as file:
                return cassis.load_cas_from_json(file)
        types = cassis.load_typesystem(tmp_path / "out" / "TypeSystem.xml")
        return cassis.load_cas_from_xmi(tmp_path / "out" / f"{id_}.xmi", types)

    return load


def covered(cas, type_name):
    return [found.get_covered_text() for found in cas.select(type_name)]


def test_cassis_finds_the_right_text_after_astral_and_control_characters(load):
    cas = load("7")
    assert len(cas.sofa_string) == len(awkward().text)
    assert covered(cas, NAMED_ENTITY) == MENTIONS
    gene = cas.select(NAMED_ENTITY)[0]
    assert (gene.value, gene.identifier) == ("GENE", "NCBIGene:7157|NCBIGene:22059")
    [field] = cas.select(f"{DKPRO}.metadata.type.MetaDataStringField")
    assert (field.key, field.value) == ("id", "7")
    assert [d.divType for d in cas.select(f"{DKPRO}.segmentation.type.Div")] == [
        "title",
        "abstract",
    ]


def test_users_types_and_references(load):
    cas = load("8")
    assert covered(cas, f"{DKPRO}.segmentation.type.Sentence") == ["😀 TP53 in asthma.", "Not so."]
    [pair], [cue] = cas.select("mamba.type.Pair"), cas.select("mamba.type.Cue")
    assert (pair.first.get_covered_text(), pair.second.value, pair.score) == (
        "TP53",
        "DISEASE",
        0.5,
    )
    assert (cue.get_covered_text(), cue.end_, cue.p, cue.ok) == ("Not", 3, 0.25, True)
    assert (list(cue.tags.elements), list(cue.ns.elements)) == (["a b", "<"], [1, 2])
    assert cue.about.elements[0] is pair.second


def test_a_further_text_is_a_view(tmp_path):
    write([translated()], tmp_path / "8.xmi")
    types = cassis.load_typesystem(tmp_path / "TypeSystem.xml")
    view = cassis.load_cas_from_xmi(tmp_path / "8.xmi", types).get_view("de")
    assert covered(view, NAMED_ENTITY) == ["Asthma"]
    # cassis 0.12 loads no JSON CAS that has a second view.
    cas = json.loads(written([translated()], "cas-json"))
    by_id = {structure["%ID"]: structure for structure in cas["%FEATURE_STRUCTURES"]}
    [member] = map(by_id.get, cas["%VIEWS"]["de"]["%MEMBERS"])
    assert (member["begin"], by_id[member["@sofa"]]["sofaString"]) == (5, "😀😀 Asthma")


def test_one_xmi_file_loads_with_dkpros_own_type_system(tmp_path):
    write([awkward()], tmp_path / "one.xmi")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["TypeSystem.xml", "one.xmi"]
    cas = cassis.load_cas_from_xmi(tmp_path / "one.xmi", cassis.load_dkpro_core_typesystem())
    assert covered(cas, NAMED_ENTITY) == MENTIONS
