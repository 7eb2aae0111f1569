import json

import bioc
import pytest

from mamba.mentions import Entity
from mamba.sources import Record
from mamba.tagger import IndexTagger, IndexWriter
from mamba_becalm.predictions import Predictor, database_id
from tests.jobs.mocks import Answer


def rows(call, *fields):
    return [tuple(each[field] for field in fields) for each in json.loads(call.body)]


def test_json_has_all_six_types_with_the_ids_that_clients_expect(meta):
    call = meta.annotate("Loss of TP53", "Aspirin, asthma, mouse liver, HeLa nucleus.")
    assert call.headers["Content-Type"] == "application/json"
    assert call.query == {"apikey": "key-1", "communicationId": "42"}
    assert json.loads(call.body)[0] == {
        "document_id": "X",
        "section": "T",
        "init": 8,
        "end": 12,
        "score": 1.0,
        "annotated_text": "TP53",
        "type": "GENE",
        "database_id": "9606.ENSP00000269305",
    }
    assert rows(call, "section", "init", "type", "database_id")[1:] == [
        ("A", 0, "CHEMICAL", "MESH:D001241"),
        ("A", 9, "DISEASE", "DOID:2841"),
        ("A", 17, "ORGANISM", "10090"),
        ("A", 23, "TISSUE_AND_ORGAN", "BTO:0000759"),
        ("A", 35, "SUBCELLULAR_STRUCTURE", "GO:0005634"),
    ]


@pytest.mark.parametrize(
    ("entity", "expected"),
    [
        (Entity("YAL001C", "GENE", "", organism=4932, serial=1), "4932.YAL001C"),
        (Entity("9606", "ORGANISM", "", organism=9606, serial=1), "9606"),
        (Entity("NCBIGene:1", "GENE", "", organism=9606), "NCBIGene:1"),
        (Entity("MESH:D1", "CHEMICAL", "", ("pubchem.compound:2244",)), "CIDs00002244"),
        (Entity("DOID:1", "DISEASE", "", ("DOID:2",)), "DOID:1"),
    ],
)
def test_database_ids(entity, expected):
    assert database_id(entity) == expected


def test_genes_of_two_organisms_may_share_an_id(tmp_path):
    with IndexWriter(tmp_path / "genes.mdx") as writer:
        for serial, (name, taxon) in enumerate([("TP53", 9606), ("Trp53", 10090)], 1):
            writer.add_name(writer.add_entity("p53", "GENE", name, (), taxon, serial), name)
    tagger, record = IndexTagger(tmp_path / "genes.mdx"), Record("1", "TP53 and Trp53")
    [found] = Predictor(tagger, True).predict(record, tagger.tag(record.text))
    assert [prediction.database_id for prediction in found] == ["9606.p53", "10090.p53"]


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        ([], ["TP53", "liver"]),
        (["tissue and organ", "MIRNA"], ["liver"]),
        (["MIRNA"], []),
        (["CELL_LINE"], ["HeLa"]),
    ],
)
def test_types(meta, types, expected):
    call = meta.annotate("TP53", "liver HeLa", types=types)
    assert [text for [text] in rows(call, "annotated_text")] == expected


def test_the_title_defines_abbreviations_but_no_name_spans_the_sections(meta):
    call = meta.annotate("Cystic fibrosis (CF) or cystic", "fibrosis and CF")
    assert rows(call, "section", "init", "end") == [("T", 0, 15), ("T", 17, 19), ("A", 13, 15)]


@pytest.mark.parametrize(
    ("utf8", "starts"), [(None, [2, 2]), (True, [2, 2]), (False, [5, 3]), ("0", [5, 3])]
)
def test_offset_units(meta, utf8, starts):
    call = meta.annotate("😀 TP53", "é ásthma", {"utf8": utf8})
    assert rows(call, "init", "annotated_text") == list(
        zip(starts, ["TP53", "ásthma"], strict=True)
    )


def test_ambiguous_names_never_overlap(meta):
    fields = ("annotated_text", "type", "database_id")
    assert rows(meta.annotate("ABC1", "insulin"), *fields) == [
        ("insulin", "CHEMICAL", "MESH:D007328")
    ]
    assert rows(meta.annotate("ABC1", "ABC1B"), *fields)[0] == ("ABC1", "GENE", "NCBIGene:2")
    assert rows(meta.annotate("ABC1", "insulin", {"disambiguate": "false"}), *fields) == [
        ("ABC1", "GENE", "NCBIGene:1,NCBIGene:2"),
        ("insulin", "unknown", "NCBIGene:3630,MESH:D007328"),
    ]


def test_tsv(meta):
    call = meta.annotate("None", "Cystic\tfibrosis", {"format": "tsv"})
    assert call.path == "/api/saveAnnotations/TSV"
    assert call.headers["Content-Type"] == "text/tab-separated-values; charset=UTF-8"
    assert call.body.decode() == (
        "DOCUMENT_ID\tSECTION\tINIT\tEND\tSCORE\tANNOTATED_TEXT\tTYPE\tDATABASE_ID\n"
        "X\tA\t0\t15\t1.0\tCystic fibrosis\tDISEASE\tMESH:D003550\n"
    )


@pytest.mark.parametrize("title", ["<TP53> \x01😀", ""])
def test_bioc(meta, title):
    call = meta.annotate(title, "In asthma", {"format": "BioC"})
    assert call.path == "/api/saveAnnotations/BIOC"
    [document] = bioc.loads(call.body.decode()).documents
    abstract = document.passages[-1]
    assert (abstract.infons["type"], abstract.offset) == ("abstract", len(title) + 1)
    [found] = abstract.annotations
    assert (found.text, found.locations[0].offset) == ("asthma", len(title) + 4)
    assert found.infons == {"type": "DISEASE", "identifier": "DOID:2841"}


def failure(code, status=200):
    body = {"status": 400, "success": False, "errorCode": code, "urlParams": {"apikey": "key-1"}}
    return Answer(json.dumps(body | {"message": "secret-1"}).encode(), status)


@pytest.mark.parametrize(
    ("answers", "calls", "state"),
    [
        ([Answer(b"thanks", 202)], 1, "done"),
        ([Answer(status=502), failure("3", 400)], 3, "done"),
        ([Answer([b"cut"], headers={"Content-Length": "9"})], 2, "done"),
        ([failure("13", 400)], 1, "done"),
        ([failure("16")], 1, "failed"),
        ([Answer(status=404)], 1, "failed"),
        ([failure("3")] * 3, 3, "failed"),
    ],
)
def test_the_reply_decides_about_retries(meta, answers, calls, state):
    meta.receiver.script += answers
    status = meta.run(meta.request(["d1"]), state)
    assert len(meta.receiver.calls) == calls
    assert meta.server.get(f"/v1/jobs/{status['id']}/results").status_code == 409
    shown = meta.server.log + meta.server.get("/v1/jobs").text
    assert "key-1" not in shown
    assert "secret-1" not in shown
