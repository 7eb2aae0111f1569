"""Pairs, a grounded list, and the annotated documents as files."""

import io

import pytest
from playwright.sync_api import expect

from mamba.formats import read

PAPERS = b"""pmid,title,abstract
1,Aspirin (ASA)  in asthma,Nothing more. Aspirin eased asthma again.
2,On aspirin,It is no use in cystic fibrosis.
3,Labname1 in asthma,TP53 and aspirin were measured.
"""


def test_pairs_are_the_servers_with_a_picture_and_their_sentences(visitor, server):
    page = visitor.page
    asked = "/v1/associations?between=CHEMICAL,DISEASE&name=a.csv"
    pairs = server.post(asked, data=PAPERS).json()["pairs"]
    visitor.drop({"a.csv": PAPERS})
    page.get_by_role("tab", name="Entities").press("ArrowRight")
    names = [pair[side] for pair in pairs for side in ("first_name", "second_name")]
    expect(page.locator("#pair-table tbody th")).to_have_text(names)
    expect(page.locator("#pair-picture g")).to_have_count(3)
    assert [(float(row["score"]), row["evidence_document"]) for row in visitor.download_rows()] == [
        (pair["score"], pair["evidence"][0]["document"] if pair["evidence"] else "")
        for pair in pairs
    ]
    visitor.button("Evidence for Aspirin and Asthma").click()
    items = page.locator("#evidence-list li")
    expect(items).to_contain_text(["PMID 1 · a.csv", "PMID 1", "different sentences.PMID 3"])
    expect(items.filter(has_text="again").locator("mark")).to_have_text(["Aspirin", "asthma"])
    items.filter(has_text="again").get_by_role("button").click()
    expect(visitor.focused()).to_have_text("Aspirin")
    expect(visitor.details).to_contain_text("In PMID 1")

    page.get_by_label("Least documents").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#pair-table tbody th")).to_have_text(["Aspirin", "Asthma"])
    page.get_by_label("First type").select_option("GENE")
    expect(page.locator("#pair-count")).to_have_text("No such pairs")


def test_second_entities_are_gathered_under_one(visit, starter_server):
    visitor = visit(starter_server)
    visitor.page.set_viewport_size({"width": 390, "height": 740})
    rows = ["Aspirin prevents stroke.", "Aspirin treats hypertension.", "Aspirin causes asthma."]
    visitor.drop({"a.csv": "\n".join(["text", *rows]).encode()})
    visitor.page.get_by_role("tab", name="What goes together").click()
    expect(visitor.page.locator("#pair-count")).to_contain_text("3 pairs")
    visitor.button("Second under…").click()
    visitor.pick("Cardiovascular", "D002318")
    visitor.button("Evidence for Aspirin and Cardiovascular Diseases").click()
    expect(visitor.page.locator("#evidence-list mark")).to_have_text(
        ["Aspirin", "hypertension", "Aspirin", "stroke"]
    )
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 390


def annotated(text, format):
    return [
        (document.id, [(match.text, match.ids) for match in document.matches()])
        for document in read(io.BytesIO(text.encode()), format)
    ]


FORMATS = {"BioC XML": "bioc-xml", "BioC JSON": "bioc-json", "PubTator": "pubtator"}


def test_documents_are_downloaded_as_the_server_writes_what_is_shown(visitor, server):
    visitor.drop({"a.csv": PAPERS})
    visitor.button("Gene 1").click()
    for button, format in FORMATS.items():
        asked = f"/v1/documents?name=a.csv&types=CHEMICAL,DISEASE&to={format}"
        assert visitor.download(button) == server.post(asked, data=PAPERS).content.decode()
    visitor.paste("😀 <i>as</i>thma\nlung")
    expect(visitor.summary).to_contain_text("in your text")
    [(_, found)] = annotated(visitor.download("BioC XML"), "bioc-xml")
    assert [text for text, _ in found] == visitor.marks.all_text_contents() != []


@pytest.mark.parametrize("button", FORMATS)
def test_documents_that_need_several_requests_make_one_file(visitor, button):
    visitor.drop({f"{n}.txt": f"lung {'x' * 250_000}".encode() for n in range(5)})
    expect(visitor.summary).to_contain_text("5 documents")
    assert annotated(visitor.download(button), FORMATS[button]) == [
        (str(n), [("lung", ("UBERON:0002048",))]) for n in range(5)
    ]


def test_a_document_too_long_to_be_written_whole_comes_in_parts(visit, server_with):
    text = "😀 The lung in cystic fibrosis. " * 1500
    with server_with(limits={"body_bytes": 2_000_000, "request_memory": 8_000_000}) as server:
        visitor = visit(server)
        visitor.paste(text)
        expect(visitor.summary).to_contain_text("3,000 mentions")
        whole = server.post("/v1/annotate", json={"text": text}).json()["annotations"]
        for button, format in FORMATS.items():
            parts = list(read(io.BytesIO(visitor.download(button).encode()), format))
            expect(visitor.notice).to_contain_text("1 document had to be written in parts")
            starts = [int(part.id.removeprefix("text@")) for part in parts]
            assert len(parts) > 2
            assert "".join(part.text for part in parts).split() == text.split()
            assert [
                (start + match.start, match.text)
                for start, part in zip(starts, parts, strict=True)
                for match in part.matches()
            ] == [(each["start"], each["text"]) for each in whole]


def test_a_list_is_grounded_row_for_row_and_another_candidate_can_be_chosen(visit, server):
    visitor = visit(server, "#ground")
    page = visitor.page
    page.fill("#ground-names", "asprin 100 mg\n\n=xqzv\np53\ninsulin\n")
    visitor.button("Ground names").click()
    expect(page.locator("#ground-summary")).to_contain_text("3 of 4 names grounded")
    page.get_by_label("Entity for p53").select_option("Trp53 (Mouse)")
    page.get_by_label("Entity for insulin").select_option("None of these")
    assert [(row["given"], row["id"], row["organism"]) for row in visitor.download_rows()] == [
        ("asprin 100 mg", "MESH:D001241", ""),
        ("", "", ""),
        ("'=xqzv", "", ""),
        ("p53", "NCBIGene:22059", "Mouse"),
        ("insulin", "", ""),
    ]
    page.fill("#ground-names", "insulin, p53")
    page.select_option("#ground-type", "CHEMICAL")
    visitor.button("Ground names").click()
    expect(page.locator("#grounded-table tbody tr")).to_contain_text(["MESH:D007328", "Not found"])
