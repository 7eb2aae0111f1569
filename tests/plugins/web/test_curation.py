"""Editing the dictionary from the page."""

import pytest
from playwright.sync_api import expect

from tests.plugins.web.visitor import ADMIN

EDITS = "/v1/dictionary/edits"


@pytest.fixture
def curator(visitor, server):
    visitor.sign_in()
    yield visitor
    for edit in server.get(EDITS, headers=ADMIN).json()["edits"]:
        server.delete(f"{EDITS}/{edit['id']}", headers=ADMIN)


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


def test_a_blocked_name_goes_at_once_and_comes_back_on_undo(curator):
    curator.drop({"a.txt": b"TP53 in the lung"})
    curator.marks.last.click()
    curator.button("Block this name").click()
    curator.sees("TP53")
    curator.button("Undo: Blocked “lung”").click()
    curator.sees("TP53", "lung")
    curator.button("Sign out").click()
    expect(curator.page.locator("#curation")).to_be_hidden()


def test_selected_words_are_added_as_a_name(curator):
    page = curator.page
    curator.paste("wheezing of the lung")
    curator.sees("lung")
    expect(page.locator("#curation")).to_be_visible()
    page.locator("#reader p").dblclick(position={"x": 20, "y": 18})
    expect(page.locator("#edit-name")).to_have_value("wheezing")
    page.fill("#edit-id", "LAB:new")
    curator.button("Apply").click()
    expect(page.locator("#edit-error")).to_contain_text("not in the dictionary, so give its type")
    page.fill("#edit-id", "MESH:D001249")
    curator.button("Apply").click()
    curator.sees("wheezing", "lung")
    expect(curator.names).to_have_text(["Asthma", "lung"])


def test_a_name_is_blocked_in_one_document_only(curator):
    curator.drop({"a.tsv": b"1\tlung\tTP53\n2\tlung\tasthma\n"})
    curator.page.select_option("#edit-action", "block")
    curator.page.fill("#edit-name", "lung")
    curator.page.fill("#edit-document", "1")
    curator.button("Apply").click()
    curator.sees("TP53", "lung", "asthma")


def test_an_edit_without_effect_says_why(curator):
    curator.page.select_option("#edit-action", "allow")
    curator.page.fill("#edit-name", "<b>unheard</b>")
    curator.button("Apply").click()
    expect(curator.page.locator("#edit-warning")).to_contain_text("'<b>unheard</b>' is not a name")
