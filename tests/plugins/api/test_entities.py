import pytest

from tests.servers import ServerProcess
from tests.tagger.family_tree import write_tree


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entities")
    config = {"admin_token": "secret"}
    with ServerProcess(folder, config, dictionary=write_tree(folder / "tree.mdx")) as running:
        yield running


def test_an_entity(server):
    assert server.get("/v1/entities/XD%3Ami").json() == {
        "id": "D:mi",
        "type": "DISEASE",
        "name": "infarction",
        "xrefs": ["XD:mi"],
        "organism": None,
        "parents": ["D:heart", "D:vessel"],
        "ortholog": None,
    }
    assert server.get("/v1/entities/G:mouse").json()["ortholog"] == "G:human"
    assert server.get("/v1/entities/D:none/ancestors").status_code == 404


def test_relatives_come_in_pages(server):
    def page(query):
        reply = server.get(f"/v1/entities/D:cardio/descendants?{query}").json()
        return [entity["id"] for entity in reply["entities"]], reply["next_offset"]

    assert page("limit=2") == (["D:heart", "D:vessel"], 2)
    assert page("limit=1&offset=2") == (["D:mi"], None)
    assert server.get("/v1/entities/D:mi/ancestors?limit=0").status_code == 400


def test_under_follows_a_curators_names(server):
    edit = {"action": "add", "name": "heart attack", "entity_id": "D:mi"}
    added = server.post(
        "/v1/dictionary/edits", json=edit, headers={"Authorization": "Bearer secret"}
    )
    assert added.status_code == 201, added.text
    asked = {"text": "A heart attack in asthma", "under": ["D:cardio"]}
    assert "asthma" not in (reply := server.post("/v1/annotate", json=asked).text)
    assert "heart attack" in reply
    assert server.post("/v1/annotate", json=asked | {"under": ["no"]}).status_code == 400


def test_every_operation_has_an_id_of_its_own(server):
    paths = server.get("/openapi.json").json()["paths"]
    operations = [it for item in paths.values() for key, it in item.items() if key != "parameters"]
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 15
    assert paths["/v1/entities/{id}"]["get"]["operationId"] == "getEntitiesById"


def test_many_entities_at_once_and_only_those_under_another(server):
    def found(**asked):
        return server.post("/v1/entities", json=asked).json()["entities"]

    ids = ["XD:mi", "D:asthma", "D:none", "D:cardio"]
    assert [*found(ids=ids)] == ["XD:mi", "D:asthma", "D:cardio"]
    assert [*found(ids=ids, under=["D:cardio"])] == ["XD:mi", "D:cardio"]
    assert found(ids=ids)["XD:mi"]["parents"] == ["D:heart", "D:vessel"]
    assert server.post("/v1/entities", json={"ids": [], "under": ["no"]}).status_code == 400
    assert server.post("/v1/entities", json={"ids": ["a"] * 10_001}).status_code == 413


def test_the_search_takes_a_name_an_id_or_a_cross_reference(server):
    def found(typed):
        return [
            it["id"] for it in server.get("/v1/entities", params={"q": typed}).json()["entities"]
        ]

    assert found("infarcton") == found("D:mi") == found("XD:mi") == ["D:mi"]
    assert sorted(found("insulin")) == ["C:insulin", "G:insulin"]
    assert found("xqzv") == []
    assert server.get("/v1/entities?q=+").status_code == 400
