import pytest

from tests.servers import ServerProcess
from tests.tagger.building import build

TERMS = [
    ("metformin", "X:1", "CHEMICAL"),
    ("insulin", "X:2", "GENE"),
    ("insulin", "X:3", "CHEMICAL"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ground")
    index = build(folder / "x.mdx", TERMS).index.path
    with ServerProcess(folder, {"admin_token": "secret"}, dictionary=index) as server:
        yield server


def ids(server, *names, **options):
    results = server.post("/v1/ground", json={"names": names, **options}).json()["results"]
    assert [result["name"] for result in results] == list(names)
    return [[candidate["id"] for candidate in result["candidates"]] for result in results]


def test_each_name_gets_its_candidates(server):
    found = {"id": "X:1", "type": "CHEMICAL", "name": "metformin", "score": 0.87}
    assert server.post("/v1/ground", json={"names": ["metfromin"]}).json() == {
        "results": [{"name": "metfromin", "candidates": [found | {"matched": "metformin"}]}]
    }
    assert ids(server, "insuiln", None, "xqzvw") == [["X:2", "X:3"], [], []]
    assert ids(server, "insuiln", limit=1) == [["X:2"]]
    assert ids(server, "insuiln", types=["chemical"]) == [["X:3"]]


def test_a_long_list_keeps_its_order(server):
    assert ids(server, *["metfromin", "insulin"] * 1000) == [["X:1"], ["X:2", "X:3"]] * 1000


def test_a_live_edit_applies(server):
    edit = {"action": "add", "name": "Glucophage", "entity_id": "X:1"}
    assert ids(server, "glucofage XR") == [[]]
    server.post("/v1/dictionary/edits", json=edit, headers={"Authorization": "Bearer secret"})
    assert ids(server, "glucofage XR") == [["X:1"]]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 400, "`names`"),
        ({"names": [7]}, 400, "names[0]"),
        ({"names": [], "types": ["GENES"]}, 400, "unknown type"),
        ({"names": [], "organisms": ["zorb"]}, 400, "unknown organism"),
        ({"names": [], "limit": 0}, 400, "limit"),
        ({"names": [""] * 10_001}, 413, "at most 10,000"),
        ({"names": ["", "x" * 1001]}, 413, "`names[1]` has over 1,000 characters"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(server, body, status, cause):
    reply = server.post("/v1/ground", json=body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_openapi_describes_a_candidate(server):
    described = server.get("/openapi.json").json()
    assert "post" in described["paths"]["/v1/ground"]
    fields = described["components"]["schemas"]["Candidate"]["required"]
    assert fields == ["id", "type", "name", "score", "matched"]
