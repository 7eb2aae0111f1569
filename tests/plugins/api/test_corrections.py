"""A curator's word wins: links, limited blocks, edits in bulk, and edits away from the server."""

import subprocess
import sys

import pytest

from mamba.tagger import IndexTagger
from tests.dictionary.building import built, found
from tests.servers import ServerProcess
from tests.tagger.building import build

ADMIN = {"Authorization": "Bearer secret"}
EDITS = "/v1/dictionary/edits"
TERMS = [
    ("WAS", "NCBIGene:7454", "GENE"),
    ("TP53", "NCBIGene:7157", "GENE"),
    ("PDF", "NCBIGene:64146", "GENE"),
    ("ALS", "NCBIGene:3483", "GENE"),
    ("ALS", "NCBIGene:6647", "GENE"),
    ("ALS", "MESH:D000690", "DISEASE"),
    ("acid labile subunit", "NCBIGene:3483", "GENE"),
    ("lung cancer", "MESH:D008175", "DISEASE"),
    ("lung", "UBERON:0002048", "TISSUE_AND_ORGAN"),
]
DEFINED = "The acid labile subunit (ALS) rose. ALS fell."


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    index = build(folder / "x.mdx", TERMS).index.path
    with ServerProcess(folder, {"admin_token": "secret"}, dictionary=index) as server:
        yield server


@pytest.fixture
def server(running):
    yield running
    for each in listed(running):
        running.delete(f"{EDITS}/{each['id']}", headers=ADMIN)


def listed(server):
    return server.get(EDITS, headers=ADMIN).json()["edits"]


def edit(server, action, name, status=201, **fields):
    reply = server.post(EDITS, json={"action": action, "name": name, **fields}, headers=ADMIN)
    assert reply.status_code == status, reply.text
    return reply.json()


def ids(server, text, mention=None):
    annotations = server.post("/v1/annotate", json={"text": text}).json()["annotations"]
    return [id_ for each in annotations if mention in (None, each["text"]) for id_ in each["ids"]]


def test_a_link_gives_a_name_one_meaning_until_the_next(server):
    assert "warning" not in edit(server, "link", "ALS", entity_id="MESH:D000690")
    assert ids(server, "ALS") == ["MESH:D000690"]
    assert ids(server, DEFINED, "ALS") == ["MESH:D000690"] * 2
    later = edit(server, "link", "ALS", entity_id="NCBIGene:7157")
    assert ids(server, "ALS") == ["NCBIGene:7157"]
    server.delete(f"{EDITS}/{later['id']}", headers=ADMIN)
    assert ids(server, "ALS") == ["MESH:D000690"]


def test_an_abbreviation_follows_its_linked_long_form(server):
    edit(server, "link", "acid labile subunit", entity_id="NCBIGene:6647")
    assert ids(server, DEFINED) == ["NCBIGene:6647"] * 3


def test_an_added_name_comes_first(server):
    edit(server, "add", "PDF", entity_id="NCBIGene:7157")
    assert ids(server, "PDF")[0] == "NCBIGene:7157"


def test_a_block_of_a_type_leaves_the_others(server):
    edit(server, "block", "ALS", type="gene")
    assert ids(server, "ALS") == ["MESH:D000690"]
    assert "NCBIGene:3483" not in ids(server, DEFINED, "ALS")
    edit(server, "allow", "ALS")
    assert len(ids(server, "ALS")) == 3


def test_a_block_of_an_entity_leaves_the_others(server):
    edit(server, "block", "ALS", entity_id="NCBIGene:3483")
    assert sorted(ids(server, "ALS")) == ["MESH:D000690", "NCBIGene:6647"]
    assert "not in the dictionary" in edit(server, "block", "ALS", 400, entity_id="X:1")["detail"]


def test_a_block_may_ignore_case_and_spacing(server):
    edit(server, "allow", "PDF")
    assert "warning" not in edit(server, "block", "pdf", ignore_case=True)
    edit(server, "block", "lung cancer", ignore_case=True)
    assert ids(server, "PDF Pdf. Lung\ncancer") == ["UBERON:0002048"]
    edit(server, "allow", "PDF")
    assert ids(server, "PDF Pdf") == ["NCBIGene:64146"]


@pytest.mark.parametrize(
    ("action", "name", "fields", "cause"),
    [
        ("block", "nothing at all", {}, "is no name"),
        ("block", "TP53", {"type": "DISEASE"}, "does not match as DISEASE"),
        ("block", "was", {}, "ignore_case"),
        ("allow", "TP53", {}, "already matches"),
        ("link", "TP53", {"entity_id": "NCBIGene:7157"}, "already matches"),
    ],
)
def test_an_edit_that_changes_nothing_says_so(server, action, name, fields, cause):
    assert cause in edit(server, action, name, **fields)["warning"]


def test_a_repeat_is_not_stored_unless_it_overrules(server):
    first = edit(server, "block", "TP53")
    again = edit(server, "block", "TP53")
    assert (again["id"], "repeats" in again["warning"]) == (first["id"], True)
    edit(server, "allow", "TP53")
    edit(server, "block", "TP53")
    assert (len(listed(server)), ids(server, "TP53")) == (3, [])


@pytest.mark.parametrize("typed", ["TP53", "7157", "ncbigene:7157", "NCBIGene_7157"])
def test_no_new_entity_comes_of_a_known_name_or_a_mistyped_id(server, typed):
    refusal = edit(server, "add", "guardian", 400, entity_id=typed, type="GENE")
    assert "NCBIGene:7157 (TP53)" in refusal["detail"]


MANY = [
    {"action": "link", "name": "ALS", "entity_id": "MESH:D000690"},
    {"action": "add", "name": "zorb fever", "entity_id": "local:1", "type": "DISEASE"},
    {"action": "add", "name": "zorbitis", "entity_id": "local:1"},
    {"action": "block", "name": "pdf", "ignore_case": True},
    {"action": "block", "name": "lung cancer", "type": "DISEASE"},
]
TEXT = "ALS and zorbitis in a PDF on lung cancer"
CORRECTED = [("ALS", "MESH:D000690"), ("zorbitis", "local:1"), ("lung", "UBERON:0002048")]


def test_edits_in_bulk_are_made_all_or_none(server):
    bad = [*MANY, {"action": "link", "name": "x1"}]
    assert server.post(EDITS, json={"edits": bad}, headers=ADMIN).status_code == 400
    assert listed(server) == []
    reply = server.post(EDITS, json={"edits": MANY}, headers=ADMIN)
    assert (reply.status_code, reply.json()["edits"]) == (201, listed(server))
    assert ids(server, TEXT) == [id_ for _, id_ in CORRECTED]


def test_the_list_builds_into_an_index_and_outlasts_recompiling(server, tmp_path):
    server.post(EDITS, json={"edits": MANY}, headers=ADMIN).raise_for_status()
    (tmp_path / "edits.json").write_bytes(server.get(EDITS, headers=ADMIN).content)
    assert found(IndexTagger(server.dictionary), TEXT) != CORRECTED
    first = built(tmp_path, server.dictionary, tmp_path / "edits.json")
    assert found(first, TEXT) == CORRECTED
    assert found(built(tmp_path, first.index.path, name="again.mdx"), TEXT) == CORRECTED


def test_the_command_line_follows_a_state_folder(server):
    server.post(EDITS, json={"edits": MANY}, headers=ADMIN).raise_for_status()
    options = ["--dictionary", server.dictionary, "--state-dir", server.state_dir]
    rows = subprocess.check_output(
        [sys.executable, "-m", "mamba", "tag", *options], input=TEXT, text=True
    )
    assert [tuple(row.split("\t")[3:6:2]) for row in rows.splitlines()[1:]] == CORRECTED


def test_a_block_is_a_repeat_also_after_other_blocks_of_its_name(server):
    first = edit(server, "block", "PDF")
    edit(server, "block", "Pdf")
    assert edit(server, "block", "PDF")["id"] == first["id"]
    twice = {"edits": [{"action": "block", "name": "ALS"}] * 2}
    assert (
        len({it["id"] for it in server.post(EDITS, json=twice, headers=ADMIN).json()["edits"]}) == 1
    )


@pytest.mark.parametrize("action", ["add", "link", "block"])
def test_a_type_that_contradicts_the_id_is_refused(server, action):
    edit(server, "add", "zorb", entity_id="local:1", type="DISEASE")
    for id_ in ("MESH:D008175", "local:1"):
        refusal = edit(server, action, "ALS", 400, entity_id=id_, type="GENE")
        assert "of the type DISEASE and not GENE" in refusal["detail"]
    refusal = edit(server, "add", "x1", 400, entity_id="NCBIGene:7157", type="GENE", organism=7955)
    assert "not of the organism" in refusal["detail"]


def test_an_edit_that_must_have_an_effect_is_not_stored_without_one(server):
    def status(name):
        asked = {"action": "block", "name": name}
        return server.post(f"{EDITS}?require_effect=true", json=asked, headers=ADMIN).status_code

    assert [status(name) for name in ("was", "PDF", "PDF", "unheard")] == [409, 201, 409, 409]
    assert [each["name"] for each in listed(server)] == ["PDF"]


def test_a_name_is_read_through_markup_as_its_text_was(server):
    edit(server, "block", "TP<sub>53</sub>")
    assert ids(server, "TP<sub>53</sub> lung") == ["UBERON:0002048"]


def test_the_list_is_searched_paged_and_written_as_a_table(server):
    def get(query):
        return server.get(f"{EDITS}?{query}", headers=ADMIN)

    server.post(EDITS, json={"edits": [*MANY, {"action": "block", "name": "@Δ1"}]}, headers=ADMIN)
    page = get("q=LOCAL:1+add&order=newest&offset=1&limit=1").json()
    assert ([each["name"] for each in page["edits"]], page["total"]) == (["zorb fever"], 2)
    header, row = get("q=δ&to=csv").content.decode().splitlines()
    assert dict(zip(header.split(","), row.split(","), strict=True))["name"] == "'@Δ1"
    assert get("limit=-1").status_code == 400
