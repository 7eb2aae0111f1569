"""The highlighted text, its legend, and the details of a name."""

import pytest
from playwright.sync_api import expect


def test_one_click_loads_the_example_and_another_clears_it(visitor):
    visitor.button("Load an example").click()
    visitor.sees("Cystic fibrosis", "CF", "lung", "CF")
    expect(visitor.summary).to_have_text("4 mentions of 2 entities in your text")
    visitor.button("Clear").click()
    expect(visitor.page.locator("#welcome")).to_be_visible()
    visitor.sees()
    visitor.button("Find names").click()
    expect(visitor.error).to_contain_text("There is no text yet")


def test_names_are_found_while_typing_and_only_the_changed_paragraph_is_redrawn(visitor):
    visitor.page.fill("#text", "TP53 here.\n\nThen")
    visitor.sees("TP53")
    first = visitor.marks.first.element_handle()
    visitor.marks.first.click()
    visitor.page.focus("#text")
    visitor.page.keyboard.type(" asthma")
    visitor.sees("TP53", "asthma")
    assert first.evaluate("mark => mark.isConnected && mark.classList.contains('chosen')")


def test_markup_stays_text_and_offsets_hold_past_astral_characters(visitor):
    text = "🧬𝛼 <b>TP53</b> &amp; <script>alert(1)</script> 😀 asthma\0 𐍈 zorbax <!-- lung"
    visitor.paste(text)
    visitor.sees("TP53", "asthma", "zorbax", "lung")
    assert visitor.page.locator("#reader").text_content() == text
    visitor.marks.nth(2).click()
    expect(visitor.details).to_contain_text("Other candidates")
    expect(visitor.details.locator("h2")).to_have_text("<img src=x onerror=alert(1)>")
    expect(visitor.details).to_contain_text("javascript:alert(1)")
    assert visitor.page.locator("#results :is(b, script, img, a), #table img").count() == 0


def test_half_a_surrogate_pair_shifts_nothing(visitor):
    visitor.page.evaluate(r"document.getElementById('text').value = '\ud83d TP53 \udc00 😀 lung'")
    visitor.button("Find names").click()
    visitor.sees("TP53", "lung")


def test_the_legend_counts_and_filters_and_a_letter_tells_each_type(visitor):
    visitor.paste("TP53, p53 and insulin in asthma and zorbax")
    legend = visitor.page.locator("#legend button")
    expect(legend).to_have_text(["GGene 3", "CChemical 1", "DDisease 1", "CLCell line 1"])
    letters = visitor.marks.evaluate_all("marks => marks.map(mark => mark.dataset.letters)")
    assert letters == ["G", "G", "G·C", "D", "CL"]

    visitor.button("Gene 3").click()
    visitor.sees("insulin", "asthma", "zorbax")
    expect(visitor.button("Gene 3")).to_have_attribute("aria-pressed", "false")
    expect(visitor.button("Gene 3")).to_be_focused()
    expect(visitor.names).to_have_count(3)
    visitor.button("Gene 3").click()
    expect(visitor.marks).to_have_count(5)


def test_a_chosen_name_shows_its_entity_links_and_other_candidates(visitor):
    visitor.paste("TP53, or p53, and insulin")
    visitor.marks.nth(1).click()
    expect(visitor.details.locator("h2")).to_have_text("TP53")
    expect(visitor.details.locator(".candidates li")).to_contain_text(["NCBIGene:22059 · Mouse"])
    expect(visitor.details).not_to_contain_text("fits as well")
    links = visitor.details.locator(".ids a").evaluate_all("links => links.map(a => a.href)")
    assert links == [
        "https://www.ncbi.nlm.nih.gov/gene/7157",
        "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/HGNC:11998",
        "https://www.uniprot.org/uniprotkb/P04637",
    ]
    visitor.button("Next mention").click()
    expect(visitor.details).to_contain_text("Written “TP53”, mention 1 of 2")

    visitor.marks.nth(2).click()
    expect(visitor.details.locator(".candidates li")).to_contain_text(
        ["ChemicalMESH:D007328 · fits as well"]
    )


def test_an_abbreviation_has_the_identifiers_of_its_long_form(visitor):
    visitor.paste("In cystic fibrosis (CF), CF is")
    visitor.marks.nth(2).click()
    expect(visitor.details.locator(".ids li")).to_have_text(["MESH:D003550", "DOID:1485"])


def test_the_text_is_one_tab_stop_and_arrows_move_through_it(visitor):
    visitor.paste("TP53 in asthma of the lung")
    visitor.button("Tissue or organ 1").focus()
    press = visitor.page.keyboard.press
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        press(key)
    expect(visitor.focused()).to_have_text("asthma")
    expect(visitor.details.locator(".ids li")).to_have_count(2)
    for key in ("Enter", "Tab", "Tab", "Tab"):
        press(key)
    expect(visitor.focused()).to_have_text("MESH:D001249")
    press("Escape")
    expect(visitor.focused()).to_have_text("asthma")
    expect(visitor.details.locator("h2")).to_be_hidden()
    press("Tab")
    expect(visitor.focused()).to_have_text("BioC XML")


@pytest.mark.parametrize("joint", [" ", ".\n\n"])
def test_every_name_of_a_100_kb_article_is_highlighted(visitor, joint):
    sentence = ["😀", "cystic fibrosis", "TP53", "x" * 37, "cystic\nfibrosis"]
    visitor.paste(joint.join(sentence * 1300))
    expect(visitor.summary).to_have_text("3,900 mentions of 2 entities in your text")
    assert (
        visitor.marks.all_text_contents() == ["cystic fibrosis", "TP53", "cystic\nfibrosis"] * 1300
    )
    shown = visitor.page.locator("#reader").text_content()
    assert "".join(shown.split()) == "".join(joint.join(sentence * 1300).split())


def test_on_a_phone_nothing_is_cut_off_and_the_details_leave_the_name_in_view(visitor):
    page = visitor.page
    page.set_viewport_size({"width": 320, "height": 640})
    visitor.paste(f"TP53 {'x' * 300} zorbax")
    visitor.marks.last.click()
    expect(visitor.details).to_contain_text("Other candidates")
    mark, sheet = visitor.marks.last.bounding_box(), visitor.details.bounding_box()
    assert 0 < mark["y"] + mark["height"] <= sheet["y"]
    for view, content in {
        "tag": "#table",
        "ground": "#ground-form",
        "bookmarklet": ".steps",
        "status": "#charts",
    }.items():
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(content)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320


_CONTRASTS = """selector => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = colour => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const {data} = canvas.getImageData(0, 0, 1, 1);
    const [r, g, b] = [...data].map(x => ((x / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  return [...document.querySelectorAll(selector)].map(node =>
    luminance(getComputedStyle(node).color) / luminance(behind(node)));
}"""


def test_text_is_legible_in_light_and_dark(visitor):
    visitor.paste("TP53 aspirin asthma zebrafish lung zorbax")
    expect(visitor.marks).to_have_count(6)
    for scheme, sign in (("light", -1), ("dark", 1)):
        visitor.page.emulate_media(color_scheme=scheme)
        ratios = visitor.page.evaluate(_CONTRASTS, "mark, .badge, .muted, .count, td a, h1")
        assert min(ratio**sign for ratio in ratios) >= 4.5


def test_a_hidden_type_is_said_to_be_hidden_and_clear_brings_it_back(visitor):
    visitor.paste("TP53 in asthma")
    visitor.button("Gene 1").click()
    expect(visitor.summary).to_have_text("1 mention of 1 entity in your text; 1 more is hidden")
    visitor.paste("TP53 and p53")
    expect(visitor.summary).to_have_text("2 mentions in your text are hidden")
    visitor.button("Show all").click()
    visitor.sees("TP53", "p53")
    visitor.button("Gene 2").click()
    visitor.button("Clear").click()
    visitor.page.keyboard.type("p53")
    visitor.sees("p53")


def test_a_look_up_that_fails_is_tried_again(visitor):
    visitor.paste("p53")
    visitor.fail("**/v1/lookup*", times=1)
    visitor.marks.click()
    expect(visitor.details).to_contain_text("cannot be reached")
    expect(visitor.details).to_contain_text("NCBIGene:22059")
    expect(visitor.details).not_to_contain_text("cannot be reached")


def test_the_table_gets_its_organisms_once_the_server_answers(visitor):
    visitor.fail("**/v1/entities")
    visitor.paste("TP53")
    expect(visitor.page.locator("#table-error")).to_contain_text("cannot be reached")
    visitor.page.unroute_all()
    expect(visitor.page.locator("#table tbody")).to_contain_text("Human")
    expect(visitor.page.locator("#table-error")).to_be_empty()
