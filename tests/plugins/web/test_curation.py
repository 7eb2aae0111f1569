"""Editing the dictionary from the page."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.plugins.web.visitor import ADMIN, TOKEN

EDITS = "/v1/dictionary/edits"


@pytest.fixture
def curator(visitor, server):
    visitor.sign_in()
    expect(visitor.page.locator("#edit-count")).to_have_text("No edits yet")
    yield visitor
    for edit in stored(server):
        server.delete(f"{EDITS}/{edit['id']}", headers=ADMIN)


def stored(server):
    return server.get(EDITS, headers=ADMIN).json()["edits"]


def start_edit(curator, action, name, document=None):
    curator.page.select_option("#edit-action", action)
    curator.page.fill("#edit-name", name)
    if document:
        curator.page.fill("#edit-document", document)
    curator.page.click("#edit-apply")


def test_without_the_right_token_nothing_can_be_edited(visitor):
    visitor.paste("TP53")
    visitor.marks.click()
    for wrong in ("guess", "пароль"):
        visitor.sign_in(wrong)
        expect(visitor.page.locator("#token-error")).to_contain_text(
            "not this server's admin token"
        )
        visitor.button("Cancel").click()
    expect(visitor.page.locator("#block")).to_be_hidden()
    expect(visitor.page.locator("#curation")).to_be_hidden()


def test_a_blocked_name_goes_at_once_and_comes_back_on_undo(curator, server):
    curator.drop({"a.txt": b"Lung: TP53 in the lung"})
    curator.marks.last.click()
    curator.button("Block this name").dblclick()
    curator.sees("TP53")
    assert len(stored(server)) == 1
    curator.button("Undo: Blocked “lung” in any letter case").click()
    curator.sees("Lung", "TP53", "lung")
    curator.button("Sign out").click()
    expect(curator.page.locator("#curation")).to_be_hidden()


def test_a_wrong_link_is_corrected_with_the_keyboard_and_can_be_corrected_back(curator):
    press = curator.page.keyboard.press
    curator.paste("p53 rose")
    curator.marks.click()
    curator.button("This means something else…").press("Enter")
    expect(curator.page.locator("#picker-results li")).to_contain_text(["meaning now", "Mouse"])
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        press(key)
    expect(curator.notice).to_contain_text("Linked “p53” to Trp53 (NCBIGene:22059)")
    expect(curator.details.locator("h2")).to_have_text("Trp53")
    expect(curator.focused()).to_have_text("This means something else…")
    press("Enter")
    curator.pick("NCBIGene:7157")
    expect(curator.names).to_have_text(["TP53"])


def test_an_abbreviation_can_be_linked_and_blocked(curator):
    curator.paste("In cystic fibrosis (CF), CF is")
    curator.marks.last.click()
    curator.button("This means something else…").click()
    curator.pick("Asthma", "DOID:2841")
    expect(curator.details.locator("h2")).to_have_text("Asthma")
    curator.notice.get_by_role("button", name="Undo").click()
    expect(curator.details.locator("h2")).to_have_text("Mucoviscidosis")
    curator.button("Block this name").click()
    curator.sees("cystic fibrosis")
    expect(curator.notice).to_contain_text("Blocked “CF”")


def test_the_search_takes_names_and_ids_as_people_type_them(curator, server):
    page = curator.page
    curator.paste("wheezing of the lung")
    curator.sees("lung")
    page.locator("#reader p").dblclick(position={"x": 20, "y": 18})
    expect(page.locator("#edit-name")).to_have_value("wheezing")
    curator.button("Choose its entity…").click()
    for typed in ("TP53", "7157", "ncbigene:7157", "P04637"):
        page.fill("#picker-query", "nothing")
        page.keyboard.press("Enter")
        expect(page.locator("#picker-count")).to_contain_text("Nothing is called “nothing”")
        page.fill("#picker-query", typed)
        page.keyboard.press("Enter")
        expect(curator.focused()).to_contain_text("NCBIGene:7157 · Human")
    page.keyboard.press("Enter")
    curator.sees("wheezing", "lung")
    start_edit(curator, "add", "willow")
    curator.pick("Aspirin", "asprin")
    expect(curator.notice).to_contain_text("Added “willow” as Aspirin")
    assert [(edit["entity_id"], edit["type"]) for edit in stored(server)] == [
        ("NCBIGene:7157", "GENE"),
        ("MESH:D001241", "CHEMICAL"),
    ]


def test_a_new_entity_is_made_only_on_purpose(curator):
    page = curator.page
    curator.paste("zorb fever in the lung")
    start_edit(curator, "add", "zorb fever")
    page.get_by_text("Make a new entity").click()
    page.select_option("#new-type", "DISEASE")
    page.fill("#new-id", "MESH:D001241")
    curator.button("Make the entity").click()
    expect(page.locator("#new-error")).to_contain_text("is taken: it is Aspirin")
    page.fill("#new-id", "local:1")
    curator.button("Make the entity").click()
    curator.sees("zorb fever", "lung")
    start_edit(curator, "add", "zorbitis")
    page.get_by_text("Make a new entity").click()
    expect(page.locator("#new-type")).to_have_value("")


def test_a_block_holds_in_any_case_and_over_a_line_break(curator):
    curator.paste("TP53 in cystic\nfibrosis of the lung")
    curator.marks.nth(1).click()
    curator.button("Block this name").click()
    curator.sees("TP53", "lung")
    start_edit(curator, "block", "tp53")
    curator.sees("lung")
    curator.paste("Cystic fibrosis or asthma")
    curator.sees("asthma")


def test_a_name_is_blocked_in_one_document_only(curator):
    curator.drop({"a.csv": b'pmid,text\n1,"TP53 in Cystic\nfibrosis"\n2,cystic fibrosis\n'})
    expect(curator.marks).to_have_count(3)
    start_edit(curator, "block", "cystic fibrosis", "PMID 1")
    curator.sees("TP53", "cystic fibrosis")
    curator.notice.get_by_role("button", name="Undo").click()
    expect(curator.marks).to_have_count(3)
    expect(curator.page.locator("#edit-count")).to_have_text("No edits yet")


def test_an_edit_without_effect_is_refused_and_not_stored(curator, server):
    error = curator.page.locator("#edit-error")
    start_edit(curator, "allow", "<unheard>")
    expect(error).to_contain_text("Nothing was changed: '<unheard>' is not a name")
    start_edit(curator, "block", "unheard")
    expect(error).to_contain_text("Nothing was changed: 'unheard' is no name")
    expect(curator.notice).to_be_empty()
    assert stored(server) == []


def test_a_blocked_name_that_is_added_is_allowed_too(curator):
    curator.paste("wheeze lung")
    curator.marks.click()
    curator.button("Block this name").click()
    curator.sees()
    start_edit(curator, "add", "lung")
    curator.pick("Asthma", "asthma")
    curator.sees("lung")


def test_all_edits_can_be_searched_undone_and_downloaded(curator, server):
    page, items = curator.page, curator.page.locator("#edits li")
    names = ["=SUM(1) α", *(f"name{number}" for number in range(110))]
    edits = [{"action": "block", "name": name} for name in names]
    server.post(EDITS, json={"edits": edits}, headers=ADMIN).raise_for_status()
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#edit-count")).to_have_text("1–20 of 111 edits")
    curator.button("Older").click()
    expect(items.first).to_contain_text("name89")
    assert [row["name"] for row in curator.download_rows("Edits as CSV")][:2] == [
        "'=SUM(1) α",
        "name0",
    ]
    assert json.loads(curator.download("Edits as JSON"))["edits"] == stored(server)
    curator.button("Undo: Blocked “name89”").dblclick()
    expect(page.locator("#edit-count")).to_have_text("21–40 of 110 edits")
    page.fill("#edit-search", "sum")
    expect(items).to_have_count(1)
    server.delete(f"{EDITS}/{stored(server)[0]['id']}", headers=ADMIN)
    items.get_by_role("button").click()
    expect(curator.notice).to_contain_text("undone already")
    expect(page.locator("#edit-count")).to_have_text("No edit fits")


def test_undo_says_when_a_twin_from_an_earlier_release_still_holds(curator, server):
    with closing(sqlite3.connect(server.state_dir / "edits.sqlite")) as database, database:
        twin = (
            "INSERT INTO edits VALUES (NULL, '2025-01-01', 'block', 'lung', NULL, NULL, 0, NULL, 0)"
        )
        database.executescript(f"{twin}; {twin}")
    curator.page.evaluate("dispatchEvent(new Event('focus'))")
    curator.button("Undo: Blocked “lung”").first.click()
    expect(curator.notice).to_contain_text("An identical edit still holds")
    curator.notice.get_by_role("button", name="Undo").click()
    expect(curator.notice).to_have_text("Undone: Blocked “lung”.")


def test_an_outdated_token_asks_for_a_new_one_and_the_edit_goes_on(curator):
    curator.paste("TP53 lung")
    curator.marks.last.click()
    curator.page.evaluate("sessionStorage.setItem('mamba-ner token', 'old')")
    curator.button("Block this name").click()
    expect(curator.page.locator("#token-error")).to_contain_text("Sign in again")
    curator.page.get_by_label("Admin token").fill(TOKEN)
    curator.page.keyboard.press("Enter")
    curator.sees("TP53")
