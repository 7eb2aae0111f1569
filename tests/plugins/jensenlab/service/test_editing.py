import pytest

from tests.plugins.jensenlab.service.sample import ADMIN, GOUT, TOKEN, rows
from tests.servers import ServerProcess


@pytest.fixture(scope="module")
def editable(tmp_path_factory, index):
    folder = tmp_path_factory.mktemp("editable")
    with ServerProcess(folder, {"admin_token": TOKEN}, dictionary=index) as process:
        yield process


def edit(server, action, name, document_id, **parameters):
    form = {"name": name, "document_id": document_id, **parameters}
    assert server.post(f"/{action}", data=form, headers=ADMIN).text == f"{action} succeeded."


@pytest.mark.parametrize("action", ["AddName", "AllowName", "BlockName"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_nobody_edits_without_the_token(server, action, headers):
    query = f"name=gout&document_id=1&entity_type=-1&entity_identifier=X&passwd={TOKEN}"
    assert server.get(f"/{action}?{query}", headers=headers).status_code == 401
    assert server.get("/v1/dictionary/edits", headers=ADMIN).json() == {"edits": []}


@pytest.mark.parametrize(
    "request_",
    [
        "BlockName?name=gout",
        "AllowName?document_id=1",
        "AddName?name=abc&document_id=1&entity_type=-1",
        "AddName?name=abc&document_id=1&entity_type=GENE&entity_identifier=X",
        "AddName?name=abc&document_id=1&entity_type=99999999999&entity_identifier=X",
        "AddName?name=--&document_id=1&entity_type=-1&entity_identifier=X",
    ],
)
def test_an_edit_needs_all_its_parameters(server, request_):
    assert server.get(f"/{request_}", headers=ADMIN).status_code == 400


def test_an_added_name_is_everyones_and_its_type_is_its_documents(editable):
    edit(editable, "AddName", "podagra", "7", entity_type=-26, entity_identifier="DOID:0000001")
    added = "podagra\t-26\tDOID:0000001"
    assert rows(editable, "podagra") == added
    assert rows(editable, "podagra", "-1") == ""
    [annotation] = editable.get("/v1/annotate?text=podagra").json()["annotations"]
    assert annotation["ids"] == ["MESH:D006073"]
    editable.restart()
    assert rows(editable, "podagra", "-1", pmid="7") == added


@pytest.mark.parametrize(
    ("name", "type", "identifier", "ours"),
    [
        ("broiler", -2, "9031", "NCBITaxon:9031"),
        ("Ecotrin", -1, "CIDs00002244", "MESH:D001241"),
        ("CERP9", 9606, "ENSP00000000001", "NCBIGene:19"),
        ("Newazole", -1, "CIDs00000007", "CID:7"),
    ],
)
def test_an_entity_is_known_by_the_id_that_get_entities_gives(
    editable, name, type, identifier, ours
):
    edit(editable, "AddName", name, "8", entity_type=type, entity_identifier=identifier)
    assert rows(editable, name, type) == f"{name}\t{type}\t{identifier}"
    [annotation] = editable.get(f"/v1/annotate?text={name}").json()["annotations"]
    assert annotation["ids"] == [ours]


def test_a_name_blocked_in_five_documents_is_blocked_everywhere(editable):
    for document_id in "12344":
        edit(editable, "BlockName", "gout", document_id)
    assert (rows(editable, "gout", pmid="1"), rows(editable, "gout")) == ("", GOUT)
    edit(editable, "BlockName", "gout", "5")
    edit(editable, "AllowName", "gout", "1")
    assert (rows(editable, "gout", pmid="1"), rows(editable, "gout")) == (GOUT, "")


def test_a_type_that_the_dictionary_lacks_is_named_by_its_number(server):
    form = {"name": "abc", "document_id": "1", "entity_type": "-99", "entity_identifier": "X"}
    reply = server.post("/AddName", data=form, headers=ADMIN)
    assert reply.status_code == 400
    assert "no entity type -99" in reply.text
