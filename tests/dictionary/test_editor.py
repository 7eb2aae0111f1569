import pytest

from mamba.dictionary.editor import Editor
from mamba.errors import InputError
from mamba.store.edits import Change
from tests.dictionary.building import built, found, write

TERMS = """name,id,type,xrefs
asthma,D:1,DISEASE,O:1|O:2
wheeze,D:2,DISEASE,O:1
wheezing,T:1,TOPIC,D:2
"""


@pytest.fixture
def add(tmp_path):
    editor = Editor(built(tmp_path, write(tmp_path / "terms.csv", TERMS)))

    def add(name, entity_id):
        return editor.apply(editor.checked([Change("add", name, entity_id)], []), tmp_path)

    return add


@pytest.mark.parametrize(("given", "meant"), [("O:2", "D:1"), ("D:2", "D:2")])
def test_an_id_is_an_entitys_own_or_else_a_cross_reference(add, given, meant):
    assert found(add("puff", given), "puffs") == [("puffs", meant)]


def test_a_cross_reference_of_several_entities_is_refused(add):
    with pytest.raises(InputError, match="O:1 is a cross-reference of 2 entities, such as D:1 and"):
        add("puff", "O:1")
