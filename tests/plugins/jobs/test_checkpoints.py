import zlib

import pytest

from mamba.document import Document, deserialize, serialize
from tests.jobs.setups import job_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    jobs = {"checkpoints": {"max_bytes_per_client": 100_000}}
    with job_server(tmp_path_factory.mktemp("checkpoints"), jobs) as server:
        yield server


def test_a_serialized_document_comes_back_byte_for_byte_after_a_kill(server):
    body = serialize(Document.from_sections("7", [("title", "𝛼\0\ud800")], {"year": 2020}))
    crc = zlib.crc32(body)
    stored = server.post("/v1/checkpoints", params={"routing_key": "a", "crc": crc}, data=body)
    assert (stored.status_code, stored.json()["document_id"]) == (201, "7")
    reply = server.restart(kill=True).get(stored.headers["Location"])
    assert (reply.content, int(reply.headers["X-CRC32"])) == (body, crc)


def test_the_answer_of_annotate_can_be_stored(server):
    found = server.post("/v1/annotate", json={"text": "TP53"}).json()
    stored = server.post(
        "/v1/checkpoints?routing_key=b&document_id=9", json={"text": "TP53", **found}
    )
    document = deserialize(server.get(stored.headers["Location"]).content)
    assert document.id == "9"
    assert document.mentions() == [(0, 4, "TP53", "GENE", ("NCBIGene:7157",), "TP53")]


def test_a_routing_key_is_listed_in_pages_and_emptied(server):
    for number in range(5):
        server.post("/v1/checkpoints?routing_key=c", json={"id": number, "text": ""})
    taken, cursor = [], 0
    while cursor is not None:
        page = server.get(f"/v1/checkpoints?routing_key=c&limit=2&cursor={cursor}").json()
        for each in page["checkpoints"]:
            path = f"/v1/checkpoints/{each['id']}"
            assert [server.delete(path).status_code, server.get(path).status_code] == [204, 404]
            taken.append(each["document_id"])
        cursor = page["next"]
    assert taken == list("01234")


@pytest.mark.parametrize(
    ("query", "body", "status", "cause"),
    [
        ("", {"text": ""}, 400, "routing_key"),
        ("routing_key=d&crc=1", {"text": ""}, 400, "arrived damaged"),
        ("routing_key=d", {"version": 99}, 400, "version 99"),
        ("routing_key=d", [], 400, "object"),
        (
            "routing_key=d",
            {"text": "a", "annotations": [{"start": 0, "end": 2, "type": "GENE"}]},
            400,
            "not a span",
        ),
        ("routing_key=d", {"text": "x" * 100_000}, 429, "max_bytes_per_client"),
    ],
)
def test_refusals_store_nothing(server, query, body, status, cause):
    reply = server.post(f"/v1/checkpoints?{query}", json=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)
    assert server.get("/v1/checkpoints?routing_key=d").json()["checkpoints"] == []
