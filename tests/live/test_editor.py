import pytest

from mamba.errors import InputError
from mamba.live.editor import Editor
from mamba.store.edits import Change
from tests.dictionary.building import built, found, write

TERMS = """name,id,type,xrefs,taxon
ABC1,P,GENE,,9606
asthma,D:1,DISEASE,O:1|O:2
wheeze,D:2,DISEASE,O:1
wheezing,T:1,TOPIC,D:2
"""


@pytest.fixture
def editor(tmp_path):
    return Editor(built(tmp_path, write(tmp_path / "terms.csv", TERMS)))


@pytest.fixture
def add(editor, tmp_path):
    def add(*fields, **more):
        return editor.apply(editor.checked([Change("add", *fields, **more)], []))

    return add


@pytest.mark.parametrize(("given", "meant"), [("O:2", "D:1"), ("D:2", "D:2")])
def test_an_id_is_an_entitys_own_or_else_a_cross_reference(add, given, meant):
    assert found(add("puff", given), "puffs") == [("puffs", meant)]


def test_a_cross_reference_of_several_entities_is_refused(add):
    with pytest.raises(InputError, match="O:1 is a cross-reference of 2 entities, such as D:1 and"):
        add("puff", "O:1")


def test_an_organism_that_contradicts_the_entity_is_refused(add):
    with pytest.raises(InputError, match="P is not of the organism 10090"):
        add("XYZ1", "P", organism=10090)


def test_one_id_in_several_organisms_is_several_entities(editor, tmp_path):
    organisms = {"XYZ1": 10090, "XYZ2": 9606, "XYZ3": 10116, "XYZ4": 10090}
    changes = [Change("add", name, "P", "GENE", taxon) for name, taxon in organisms.items()]
    tagger = editor.apply(editor.checked(changes, []))
    entities = [entity for name in organisms for entity in tagger.lookup(name)]
    assert [(entity.name, entity.organism) for entity in entities] == [
        ("XYZ1", 10090),
        ("ABC1", 9606),
        ("XYZ3", 10116),
        ("XYZ1", 10090),
    ]
