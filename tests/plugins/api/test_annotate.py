import pytest

from tests.plugins.api.small_index import write_index
from tests.servers import ServerProcess

TEXT = "😀 TP53 in asthma"
EXPECTED = [
    {
        "start": 2,
        "end": 6,
        "text": "TP53",
        "type": "GENE",
        "ids": ["NCBIGene:7157"],
        "name": "TP53",
    },
    {
        "start": 10,
        "end": 16,
        "text": "asthma",
        "type": "DISEASE",
        "ids": ["MESH:D001249"],
        "name": "asthma",
    },
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    with ServerProcess(folder, dictionary=write_index(folder / "small.mdx")) as running:
        yield running


def sent(body, content_type):
    return {"data": body, "headers": {"Content-Type": content_type}}


def found(server, **body):
    response = server.post("/v1/annotate", json=body)
    assert response.status_code == 200, response.text
    return [annotation["text"] for annotation in response.json()["annotations"]]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("POST", {"json": {"text": TEXT}}),
        ("GET", {"params": {"text": TEXT}}),
        ("POST", {"params": {"text": TEXT}}),
        ("POST", {"data": {"text": TEXT}}),
        ("POST", {"data": TEXT.encode()}),
        ("POST", sent(TEXT.encode(), "text/plain")),
        ("POST", sent(TEXT.encode("utf-16"), "text/plain; charset=UTF-16")),
        ("POST", sent(f'{{"text": "{TEXT}"}}'.encode(), "application/x-www-form-urlencoded")),
        ("POST", sent(f'{{"text": "{TEXT}"}}'.encode("utf-8-sig"), "application/json")),
        ("POST", {"json": {"text": "\ud83d TP53 in asthma"}}),
        ("POST", {"json": {"text": "\0 TP53 in asthma"}}),
    ],
)
def test_every_way_of_asking_gives_the_same(server, method, options):
    response = server.request(method, "/v1/annotate", **options)
    assert response.json() == {"annotations": EXPECTED}
    assert response.headers["Content-Type"] == "application/json"


def test_types(server):
    assert found(server, text=TEXT, types=["gene"]) == ["TP53"]
    assert found(server, text=TEXT, types=[]) == []
    for query, count in (
        ("types=GENE", 1),
        ("types=GENE,+DISEASE", 2),
        ("types=GENE&types=DISEASE", 2),
    ):
        response = server.post(f"/v1/annotate?{query}", json={"text": TEXT})
        assert response.json()["annotations"] == EXPECTED[:count]


def test_switches(server):
    assert found(server, text="lung cancer") == ["lung cancer"]
    assert found(server, text="lung cancer", overlaps=True) == ["lung cancer", "lung"]
    assert len(server.get("/v1/annotate?text=lung+cancer&overlaps=true").json()["annotations"]) == 2
    text = "cystic fibrosis (CF) is common. CF is inherited."
    assert found(server, text=text) == ["cystic fibrosis", "CF", "CF"]
    assert found(server, text=text, abbreviations=False) == ["cystic fibrosis"]


def test_no_match_runs_from_the_title_into_the_text(server):
    response = server.post("/v1/annotate", json={"title": "The lung", "text": "cancer and TP53"})
    spans = [(each["start"], each["end"]) for each in response.json()["annotations"]]
    assert spans == [(4, 8), (20, 24)]


def test_own_terms(server):
    terms = ["wheeze", {"name": "my drug", "id": "X:1", "type": "DRUG"}]
    text = "My drug eases wheeze in asthma"
    assert found(server, text=text, terms=terms) == ["My drug", "wheeze", "asthma"]
    body = {"documents": [{"id": 1, "text": text}], "terms": terms[1:], "types": ["DRUG"]}
    [annotation] = server.post("/v1/annotate", json=body).json()["documents"][0]["annotations"]
    assert (annotation["ids"], annotation["type"]) == (["X:1"], "DRUG")


def test_documents_keep_their_ids_and_their_own_rules(server):
    documents = [
        {"id": 'a"', "text": TEXT},
        {"id": "no-asthma", "text": TEXT},
        {"id": 7, "text": ""},
    ]
    assert server.post("/v1/annotate", json={"documents": documents}).json()["documents"] == [
        {"id": 'a"', "annotations": EXPECTED},
        {"id": "no-asthma", "annotations": EXPECTED[:1]},
        {"id": 7, "annotations": []},
    ]
    assert server.post("/v1/annotate", json={"documents": []}).json() == {"documents": []}


def test_many_documents_move_as_batches(server):
    stages = 'mamba_stage_seconds_count{queue="tag"}'
    before = server.metric(stages)
    documents = [{"id": n, "text": TEXT} for n in range(5000)]
    answer = server.post("/v1/annotate", json={"documents": documents}).json()
    assert answer == {"documents": [{"id": n, "annotations": EXPECTED} for n in range(5000)]}
    assert server.metric(stages) - before > 20


def test_one_long_text(server):
    assert found(server, text="TP53 in asthma. " * 20_000) == ["TP53", "asthma"] * 20_000


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (sent(b'{"text": ', "application/json"), 400, "not valid JSON"),
        (sent(b'{"text": "\xff"}', "application/json"), 400, "UTF-8"),
        (sent(b"\xff", "text/plain"), 400, "UTF-8"),
        (sent(b"%PDF", "application/pdf"), 415, "application/pdf"),
        (sent(b"TP53 in asthma", "application/x-www-form-urlencoded"), 400, "text/plain"),
        ({"data": b"x", "headers": {"Content-Encoding": "gzip"}}, 415, "Content-Encoding"),
        ({}, 400, "`text`"),
        ({"json": {}}, 400, "`text`"),
        ({"json": ["TP53"]}, 400, "Expected `object`"),
        ({"json": {"text": 5}}, 400, "$.text"),
        ({"json": {"text": "", "type": ["GENE"]}}, 400, "unknown field `type`"),
        ({"json": {"text": "", "types": ["GENES"]}}, 400, "GENES"),
        ({"json": {"text": "", "terms": ["--"]}}, 400, "no letter"),
        ({"json": {"text": "", "documents": []}}, 400, "not both"),
        ({"json": {"documents": [{"id": "a"}]}}, 400, "$.documents[0]"),
        ({"json": {"documents": [{"text": ""}] * 5000, "types": ["GENES"]}}, 400, "GENES"),
        ({"json": {"documents": [{"text": ""}] * 100_001}}, 400, "100000"),
        ({"json": {"text": "lung. " * 1_000_001}}, 413, "1,000,000"),
        ({"params": {"text": "", "overlaps": "perhaps"}}, 400, "overlaps"),
    ],
)
def test_bad_input_gets_a_problem_that_names_the_cause(server, options, status, cause):
    response = server.post("/v1/annotate", **options)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert cause in response.json()["detail"]


def test_lookup(server):
    gene = {
        "id": "NCBIGene:7157",
        "type": "GENE",
        "name": "TP53",
        "xrefs": ["HGNC:11998"],
        "organism": "NCBITaxon:9606",
    }
    assert server.get("/v1/lookup?name=TP-53").json() == {"name": "TP-53", "entities": [gene]}
    assert server.get("/v1/lookup?name=TP53&types=disease").json()["entities"] == []
    assert server.get("/v1/lookup?name=unheard+of").json()["entities"] == []
    assert server.get("/v1/lookup").status_code == 400
    assert server.get("/v1/lookup?name=TP53&types=GENES").status_code == 400


def test_a_name_runs_through_markup_and_its_offsets_count_in_the_text_as_sent(server):
    title, text = "<i>TP</i>", "53 😀 TP<sub>53</sub><sup>1</sup> if a<b, &#97;sthma>c <p>TP</p>53"
    alone = server.post("/v1/annotate", json={"title": title, "text": text}).json()
    several = server.post("/v1/annotate", json={"documents": [{"title": title, "text": text}]})
    assert several.json()["documents"][0]["annotations"] == alone["annotations"]
    joined = f"{title} {text}"
    assert [
        (a["name"], a["text"], joined[a["start"] : a["end"]]) for a in alone["annotations"]
    ] == [
        ("TP53", "TP<sub>53</sub>", "TP<sub>53</sub>"),
        ("asthma", "&#97;sthma", "&#97;sthma"),
    ]
