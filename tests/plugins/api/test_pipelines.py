import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest

from mamba.document import Document
from mamba.pipeline import Entities, Pipeline, Remote, Sentences
from mamba.tagger import IndexTagger
from tests.hostile.samples import pdf_of, zipped
from tests.jobs.mocks import Efetch, pubmed_article
from tests.pipeline.samples import pubmed_xml, rows, small_index
from tests.servers import ServerProcess

PIPELINES = {
    "all": "steps: [sentences, entities, pairs, 'tests.pipeline.steps:Fragile']",
    "pairs": "given: [sentences, entities]\nsteps: [pairs]",
    "put": "steps: [entities, write_checkpoints: {routing_key: k}]",
    "take": "steps: [read_checkpoints: {routing_key: k}, 'tests.pipeline.steps:Fragile']",
}
TEXT = {"Content-Type": "text/plain; charset=utf8"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    for name, text in PIPELINES.items():
        (folder / f"{name}.yaml").write_text(text)
    settings = {
        "files": {name: f"{name}.yaml" for name in PIPELINES},
        "max_output_bytes": 2_000_000,
    }
    config = {"plugins": {"pipelines": settings}, "limits": {"body_bytes": 4_000_000}}
    with Efetch() as ncbi:
        ncbi.add(11, "TP53", "in asthma")
        config["allow_hosts"] = [ncbi.host]
        env = {"MAMBA_EFETCH_URL": ncbi.url, "PYTHONPATH": str(Path(__file__).parents[3])}
        with ServerProcess(folder, config, dictionary=small_index(folder), env=env) as process:
            yield process


def test_documents_from_one_format_to_another(server):
    articles = pubmed_article(1, "TP53"), pubmed_article(2, "TP53"), pubmed_article(1, "asthma")
    body = gzip.compress(pubmed_xml(*articles, deleted=[2]).encode())
    reply = server.post("/v1/documents?to=pubtator", data=body)
    assert reply.text.splitlines()[:3] == ["1|t|asthma", "1|a|", "1\t0\t6\tasthma\tDISEASE\tD:1"]


def test_the_media_type_chooses_the_format_and_charset(server):
    headers = {"Content-Type": "text/csv; charset=latin-1"}
    body = "id,text\né,TP53 in asthma\n".encode("latin-1")
    reply = server.post("/v1/documents?types=GENE", data=body, headers=headers)
    assert reply.headers["Content-Type"] == "application/x-ndjson"
    assert (reply.json()["id"], len(reply.json()["annotations"])) == ("é", 1)
    assert (
        server.post("/v1/documents", data=gzip.compress(body), headers=headers).status_code == 415
    )


@pytest.mark.parametrize(
    "markup",
    [
        '<?xml version="1.0" encoding="ISO-8859-1"?><article><body>é</body></article>',
        '<html><meta charset="iso-8859-1">é',
    ],
)
def test_a_charset_in_both_header_and_markup_is_applied_once(server, markup):
    headers = {"Content-Type": "application/octet-stream; charset=iso-8859-1"}
    reply = server.post("/v1/documents", data=markup.encode("latin-1"), headers=headers)
    assert reply.json()["text"] == "é"


def test_a_folder_format_comes_as_a_zip_file(server):
    reply = server.post("/v1/documents?to=brat&name=note.txt", data=b"TP53")
    assert zipfile.ZipFile(io.BytesIO(reply.content)).read("note.txt") == b"TP53"


def test_a_large_body_is_answered_whole_and_in_order(server):
    body = "".join(f"{id}\tTP53\tasthma\n" for id in range(8000))
    found = rows(server.post("/v1/documents?to=tsv", data=body).text)
    assert found == [(str(id), name) for id in range(8000) for name in ("TP53", "asthma")]


@pytest.mark.parametrize(
    ("query", "body", "status", "cause"),
    [
        ("to=pdf", b"", 400, "cannot write the format 'pdf'"),
        ("from=rtf", b"", 400, "cannot read the format 'rtf'"),
        ("types=GENES", b"", 400, "unknown type"),
        ("overlaps=perhaps", b"", 400, "`overlaps`"),
        ("too=tsv", b"", 400, "unknown parameter 'too'"),
        ("from=tsv", b"1\tTP53\nno tab\n", 400, "line 2"),
        ("", b"<PubmedArticleSet><", 400, "broken XML"),
        ("", b"\x1f\x8b no", 400, "cannot be decompressed"),
        ("", gzip.compress(b" " * 4_000_001, mtime=0), 413, "more than the limit"),
        ("", b"." * 2_000_001, 413, "over 2,000,000 characters"),
        ("", b"TP53, " * 40_000, 413, "max_output_bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(server, query, body, status, cause):
    reply = server.post(f"/v1/documents?{query}", data=body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_a_pipeline_runs_by_name_and_is_timed(server):
    reply = server.post("/v1/pipelines/all", data="TP53 in asthma. BRCA1.", headers=TEXT)
    assert [pair["text"] for pair in reply.json()["layers"]["pairs"]] == ["TP53 in asthma"]
    pairs = server.get("/v1/pipelines").json()["pipelines"]["all"][2]
    assert (pairs["name"], pairs["reads"]) == ("pairs", ["sentences", "entities"])
    assert pairs["seconds"] > 0
    assert server.post("/v1/pipelines/os:system", data="x").status_code == 404


def test_a_failing_step_stops_or_is_skipped_and_keeps_its_secrets(server):
    body = "1\tpoison\t\n2\tTP53\t\n"
    stopped = server.post("/v1/pipelines/all", data=body)
    assert stopped.status_code == 500
    assert stopped.json()["detail"] == "document '1' failed in step Fragile"
    skipped = server.post("/v1/pipelines/all?on_error=skip&to=tsv", data=body)
    assert rows(skipped.text) == [("2", "TP53")]
    assert json.loads(skipped.headers["X-Skipped"]) == ["document '1' failed in step Fragile"]


def test_checkpoints_pass_between_the_servers_pipelines(server):
    server.post("/v1/pipelines/put", data="1\tpoison\t\n2\tTP53\t\n")
    assert rows(server.post("/v1/pipelines/take?on_error=skip&to=tsv").text) == [("2", "TP53")]
    left = server.get("/v1/checkpoints?routing_key=k").json()["checkpoints"]
    assert [checkpoint["document_id"] for checkpoint in left] == ["1"]


def test_the_remote_step_runs_a_servers_pipeline(server):
    remote = Remote(
        f"{server.url}/v1/pipelines/pairs", reads=["sentences", "entities"], writes=["pairs"]
    )
    pipeline = Pipeline([Sentences(), Entities(IndexTagger(server.dictionary)), remote])
    document = pipeline.process(Document("1", "\ud800\0𝛼 TP53 in asthma"))
    [pair] = document.layers["pairs"]
    assert pair["second"] is document.layers["entities"][1]
    tagged = Pipeline([Remote(f"{server.url}/v1/documents?types=GENE")]).process(document.text)
    assert tagged.mentions() == document.mentions()[:1]


def test_a_faulty_pipeline_stops_the_start(server, tmp_path):
    (tmp_path / "p.yaml").write_text("steps: [pairs]")
    config = {"plugins": {"pipelines": {"files": {"p": "p.yaml"}}}}
    log = ServerProcess(tmp_path, config, dictionary=server.dictionary).failure()
    assert "p.yaml: step pairs reads the layer 'sentences'" in log


@pytest.mark.parametrize(
    "request_",
    [
        {"method": "GET", "params": {"text": "𝛼 TP53"}},
        {"method": "POST", "data": {"text": "𝛼 TP53"}},
        {"method": "POST", "json": {"text": "𝛼 TP53"}},
        {"method": "POST", "data": "𝛼 TP53".encode(), "headers": TEXT},
    ],
)
def test_pubannotation_sends_its_text_in_four_ways(server, request_):
    reply = server.request(path="/v1/pubannotation", **request_).json()
    assert reply["text"] == "𝛼 TP53"
    assert reply["denotations"] == [{"id": "T1", "span": {"begin": 2, "end": 6}, "obj": "G:1"}]


def test_pubannotation_takes_options_beside_its_text(server):
    sent = {"text": "TP53 zork asthma", "terms": [{"name": "zork", "id": "Z:1"}]}
    reply = server.post("/v1/pubannotation?types=GENE", json=sent).json()
    assert [each["obj"] for each in reply["denotations"]] == ["G:1", "Z:1"]


def test_pubannotation_sends_an_array_and_gets_its_fields_back(server):
    sent = [
        {"sourcedb": "PubMed", "sourceid": "11"},
        {"text": "asthma", "sourcedb": "Mine", "sourceid": 5, "project": {"any": "thing"}},
    ]
    fetched, own = server.post("/v1/pubannotation?types=DISEASE", json=sent).json()
    assert (fetched["text"], len(fetched["denotations"])) == ("TP53 in asthma", 1)
    assert own.items() >= sent[1].items()


@pytest.mark.parametrize(
    ("sent", "status"),
    [({}, 400), ({"text": 1}, 400), ([1], 400), ({"sourcedb": "PubMed", "sourceid": "404"}, 404)],
)
def test_pubannotation_refusals(server, sent, status):
    assert server.post("/v1/pubannotation", json=sent).status_code == status


def test_pubannotation_asks_ncbi_for_no_more_ids_than_allowed(tmp_path):
    with Efetch() as ncbi:
        for pmid in range(1, 6):
            ncbi.add(pmid, "TP53", "in asthma")
        settings = {"url": ncbi.url, "ids_per_request": 2, "requests_per_second": 1000}
        config = {"allow_hosts": [ncbi.host], "plugins": {"jobs": {"ncbi": settings}}}
        asked = [{"sourcedb": "PubMed", "sourceid": str(pmid)} for pmid in range(1, 6)]
        with ServerProcess(tmp_path, config, dictionary=small_index(tmp_path)) as server:
            assert len(server.post("/v1/pubannotation", json=asked).json()) == 5
    assert len(ncbi.calls) == 3


def test_notes_and_refusals_name_the_requests_own_parameters(server):
    body = "pmid,abstract,remarks\n1,é TP53,It was lost in the tumour.\n1,a,\n".encode("cp1252")
    refusal = server.post("/v1/documents", data=body).json()["detail"]
    assert "line 2" in refusal and refusal.endswith("with the parameter `encoding`")
    reply = server.post("/v1/documents?encoding=cp1252", data=body)
    assert json.loads(reply.text.splitlines()[0])["text"] == "é TP53"
    unread, repeated, read = json.loads(reply.headers["X-Notes"])
    assert "'remarks'" in unread and unread.endswith("the parameter `text_columns`")
    assert "repeats the id" in repeated and "from 'abstract'" in read


def test_a_pdf_in_an_archive_gives_the_page_of_each_mention(server):
    body = zipped({"a.pdf": pdf_of("(None.) Tj", "(TP53) Tj"), "b.png": ""})
    reply = server.post("/v1/documents", data=body)
    assert [(each["text"], each["page"]) for each in reply.json()["annotations"]] == [("TP53", 2)]
    assert "'b.png'" in reply.headers["X-Notes"]
    header, row = server.post("/v1/documents?to=tsv", data=body).text.splitlines()
    assert header.endswith("\tpage") and row.endswith("\t2")
