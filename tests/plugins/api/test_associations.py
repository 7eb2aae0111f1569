"""`/v1/associations`, and the other uses of a file that is not to be converted."""

import csv
import gzip
import io
import json
import subprocess
import sys

import pytest

from tests.hostile.samples import one_string_workbook
from tests.servers import ServerProcess
from tests.tagger.family_tree import write_tree

PAPERS = b"""id,title,abstract
1,Aspirin in asthma,Aspirin eased asthma and infarction.
2,Ibuprofen,It caused vasculopathy. So did aspirin.
3,Salbutamol in asthma,Aspirin made asthma worse.
"""
DRUGS = "/v1/associations?between=chemical,DISEASE"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("associations")
    config = {"limits": {"request_memory": 60_000_000, "body_bytes": 2_000_000}}
    with ServerProcess(folder, config, dictionary=write_tree(folder / "tree.mdx")) as running:
        yield running


def test_the_pairs_are_the_commands(server, tmp_path):
    (tmp_path / "a.csv").write_bytes(PAPERS)
    command = [sys.executable, "-m", "mamba", "associate", tmp_path / "a.csv", "--roll-up"]
    command += ["--between", "CHEMICAL", "DISEASE", "--dictionary", server.dictionary]
    rows = [*csv.reader(io.StringIO(subprocess.check_output(command, text=True)), delimiter="\t")]
    pairs = server.post(f"{DRUGS}&roll_up=true", data=PAPERS).json()["pairs"]
    assert len(pairs) > 5
    assert [
        [it["first_id"], it["second_id"], it["documents"], it["score"], it["evidence"][:1]]
        for it in pairs
    ] == [
        [a, b, int(count), float(score), [{"document": place, "sentence": said}] if said else []]
        for a, _, b, _, count, _, score, place, said in rows[1:]
    ]


def test_pairs_and_their_sentences_can_be_limited(server):
    reply = server.post(f"{DRUGS}&limit=1&evidence=9", data=PAPERS).json()
    [best] = reply["pairs"]
    assert (reply["total"], best["sentences"]) == (5, 3)
    assert sorted(each["document"] for each in best["evidence"]) == ["1", "1", "3"]
    gathered = server.post(f"{DRUGS}&with=D:cardio&min_documents=2", data=PAPERS).json()["pairs"]
    assert [(it["first_id"], it["second_id"]) for it in gathered] == [("C:aspirin", "D:cardio")]


def test_a_files_own_annotations_can_stand_in_for_the_taggers(server):
    spans = [(0, 1, "CHEMICAL", "x"), (2, 3, "DISEASE", "y")]
    given = [{"start": a, "end": b, "type": type, "ids": [id]} for a, b, type, id in spans]
    body = json.dumps({"id": "7", "text": "a b asthma \ud800", "annotations": given})
    [pair] = server.post(f"{DRUGS}&tag=false", data=body).json()["pairs"]
    assert (pair["first_id"], pair["second_id"]) == ("x", "y")
    reply = server.post("/v1/documents?tag=false&to=pubtator", data=body)
    assert reply.text.splitlines()[2:4] == ["7\t0\t1\ta\tCHEMICAL\tx", "7\t2\t3\tb\tDISEASE\ty"]
    assert ("asthma\t" in reply.text, reply.headers["X-Format"]) == (False, "jsonl")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/v1/associations", "two types"),
        ("/v1/associations?between=GENE,NO", "unknown type"),
        (f"{DRUGS}&with=C:aspirin", "`with` speaks of the second type"),
        (f"{DRUGS}&types=GENE,DISEASE", "leaves out CHEMICAL"),
        (f"{DRUGS}&tag=false&unlinked=true", "leave out `unlinked`"),
        (f"{DRUGS}&to=csv", "unknown parameter"),
        ("/v1/columns?from=ris", "no columns"),
    ],
)
def test_a_bad_request_says_why(server, path, cause):
    reply = server.post(path, data=PAPERS)
    assert (reply.status_code, cause in reply.json()["detail"]) == (400, True)


def test_too_many_pairs_are_refused(server):
    given = [{"start": 2 * n, "end": 2 * n + 1, "type": "T", "ids": [str(n)]} for n in range(1400)]
    body = json.dumps({"text": "a " * 1400, "annotations": given})
    reply = server.post("/v1/associations?between=T,T&tag=false", data=body)
    assert (reply.status_code, "request_memory" in reply.text) == (413, True)


def test_a_tables_columns_are_listed_with_those_that_would_be_read(server):
    def columns(query, body):
        [table] = server.post(f"/v1/columns?{query}", data=body).json()["tables"]
        return [tuple(column.values()) for column in table["columns"]]

    body = "PMID;Titre;Abstract\n1;;a\n2;café;b\n".encode("cp1252")
    assert columns("name=a.csv.gz&encoding=cp1252", gzip.compress(body)) == [
        ("PMID", "1", False, True),
        ("Titre", "café", False, False),
        ("Abstract", "a", True, False),
    ]
    assert [each[2] for each in columns("from=csv&text_columns=titre", body)] == [
        False,
        True,
        False,
    ]
    for query in ("name=a.xlsx", ""):
        assert columns(query, one_string_workbook("lung", 2)) == [("text", "lung", True, False)]
