"""Scores and unlinked names, with the starter's model."""

import pytest
from playwright.sync_api import expect

TEXT = (
    "In HeLa cells, ERK and BRAF V600E signalling fell with statins and aspirin. Asthma eased in"
    " mice, where the lung and mitochondria were spared. Lactobacillus fictus grew. Each"
    " chromosome and the femoral head were left, and the eye, the skin, sugar and water."
)


@pytest.fixture
def reader(visit, starter_server):
    visitor = visit(starter_server)
    visitor.paste(TEXT)
    return visitor


def found(server, **options):
    return server.post("/v1/annotate", json={"text": TEXT, **options}).json()["annotations"]


def test_the_slider_and_the_box_show_what_the_apis_options_give(reader, starter_server):
    seen = []
    for least, unlinked in ((0, False), (0.8, False), (0.8, True), (0, True)):
        reader.page.get_by_label("Least score").fill(str(least))
        reader.page.get_by_label("Unlinked names").set_checked(unlinked)
        seen.append(
            [it["text"] for it in found(starter_server, min_score=least, unlinked=unlinked)]
        )
        reader.sees(*seen[-1])
    assert len(set(map(tuple, seen))) == 4
    reader.page.locator("mark.unlinked", has_text="fictus").click()
    expect(reader.details).to_contain_text("linked to nothing")
    expect(reader.button("Link it…")).to_be_visible()


def test_an_unsure_name_looks_so_and_says_so(reader, starter_server):
    unsure = [each for each in found(starter_server) if each["score"] < 0.5]
    marks = reader.page.locator("mark.unsure")
    expect(marks).to_have_text([each["text"] for each in unsure])
    expect(marks.first).to_have_css("border-top-style", "dashed")
    assert marks.first.get_attribute("title").endswith(", unsure")
    marks.first.click()
    expect(reader.page.locator("#choice-score")).to_contain_text(f"{unsure[0]['score']:.3f}"[:4])
    expect(reader.page.locator("#choice-doubt")).to_be_visible()


def test_ten_types_have_ten_signs(reader):
    expect(reader.page.locator("#legend button")).to_have_count(10)
    assert len(set(reader.page.locator("#legend .badge").all_text_contents())) == 10


def test_without_a_model_there_are_no_controls_for_scores(visitor):
    visitor.paste("TP53")
    visitor.sees("TP53")
    expect(visitor.page.locator("#score-filters")).to_be_hidden()
