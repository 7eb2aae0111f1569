"""Nothing that was given or found is lost by surprise."""

from playwright.sync_api import expect


def test_find_names_keeps_a_files_results_until_the_text_changes(visitor):
    for older_text in ("", "asthma"):
        visitor.page.fill("#text", older_text)
        visitor.drop({"a.txt": b"lung"})
        visitor.sees("lung")
        with visitor.page.expect_response("**/v1/documents*"):
            visitor.button("Find names").click()
        visitor.sees("lung")
        expect(visitor.error).to_be_empty()
    visitor.page.fill("#text", "TP53")
    visitor.sees("TP53")
    visitor.notice.get_by_role("button", name="Undo").click()
    visitor.sees("lung")


def test_find_names_keeps_the_articles_that_were_fetched(visitor, efetch):
    efetch.add(21, "lung")
    visitor.paste("asthma")
    visitor.fetch("21")
    visitor.sees("lung")
    with visitor.page.expect_response("**/stream"):
        visitor.button("Find names").click()
    visitor.sees("lung")


def test_a_new_paste_starts_at_the_top_and_a_small_change_keeps_the_place(visitor):
    page, reader = visitor.page, visitor.page.locator("#reader")
    write = "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')) }"
    text = f"TP53 {'and so on ' * 100}\n\n" * 500
    visitor.paste(text)
    visitor.button("Next page").click()
    reader.evaluate("reader => { reader.scrollTop = 500 }")
    page.locator("#text").evaluate(write, f"{text} lung")
    expect(visitor.summary).to_contain_text("501 mentions")
    expect(page.locator("#pager")).to_contain_text("Page 2")
    assert reader.evaluate("reader => reader.scrollTop") > 0
    page.locator("#text").evaluate(write, text.replace("TP53", "asthma"))
    expect(visitor.names).to_have_text(["Asthma"])
    expect(page.locator("#pager")).to_contain_text("Page 1")
    assert reader.evaluate("reader => reader.scrollTop") == 0


def test_back_brings_the_results_of_a_text_or_a_file(visitor, tmp_path):
    page = visitor.page

    def leave_and_return():
        page.get_by_role("link", name="Bookmarklet").click()
        page.goto("about:blank")
        page.go_back()
        page.get_by_role("link", name="Find names").click()

    visitor.paste("TP53")
    visitor.sees("TP53")
    leave_and_return()
    visitor.sees("TP53")
    (tmp_path / "a.txt").write_text("lung")
    page.set_input_files("#file", tmp_path / "a.txt")
    visitor.sees("lung")
    page.wait_for_function("() => history.state.given.files")
    # To leave must not depend on reading the file again in time.
    page.evaluate("() => { File.prototype.arrayBuffer = () => new Promise(() => {}) }")
    leave_and_return()
    visitor.sees("lung")
    expect(page.locator("#text")).to_have_value("TP53")


def test_the_example_and_clear_can_be_undone_by_key_or_by_button(visitor):
    box = visitor.page.locator("#text")
    box.fill("My TP53")
    visitor.button("Load an example").click()
    visitor.sees("Cystic fibrosis", "CF", "lung", "CF")
    box.press("Control+z")
    visitor.sees("TP53")
    for name in ("Load an example", "Clear"):
        visitor.button(name).click()
        expect(box).not_to_have_value("My TP53")
        visitor.notice.get_by_role("button", name="Undo").click()
        expect(box).to_have_value("My TP53")
        visitor.sees("TP53")
