"""The table of entities."""

import csv
import io

from playwright.sync_api import expect


def test_it_sorts_by_any_column_both_ways(visitor):
    visitor.paste("lung, asthma, TP53, p53, TP53, asthma")
    expect(visitor.names).to_have_text(["TP53", "Asthma", "lung"])
    visitor.button("Name").click()
    expect(visitor.names).to_have_text(["Asthma", "lung", "TP53"])
    visitor.button("Name").click()
    expect(visitor.names).to_have_text(["TP53", "lung", "Asthma"])
    expect(visitor.page.locator("th[aria-sort=descending]")).to_have_text("Name")
    visitor.button("Type").click()
    expect(visitor.names).to_have_text(["Asthma", "TP53", "lung"])


def test_a_row_leads_to_its_first_mention(visitor):
    visitor.paste("TP53.\n\n" + "Nothing here.\n\n" * 200 + "At last, asthma.")
    visitor.names.get_by_text("Asthma").click()
    expect(visitor.marks.last).to_be_focused()
    expect(visitor.marks.last).to_be_in_viewport()


def test_a_row_that_outlives_a_change_to_the_text_still_leads_to_its_mention(visitor):
    visitor.page.fill("#text", "asthma")
    visitor.sees("asthma")
    visitor.page.fill("#text", "TP53\n\nin asthma")
    visitor.sees("TP53", "asthma")
    visitor.names.get_by_text("Asthma").click()
    expect(visitor.focused()).to_have_text("asthma")


def test_a_copy_has_all_rows_also_those_not_yet_shown(visitor):
    visitor.paste(" ".join(f"labname{number}," for number in range(60)))
    expect(visitor.names).to_have_count(50)
    visitor.button("Copy").click()
    expect(visitor.notice).to_have_text("Copied 60 rows.")
    rows = visitor.clipboard().splitlines()
    assert rows[0] == "name\ttype\tmentions\tids\ttexts\tdocuments\tfiles\torganism\ttaxon\tscore"
    assert rows[1:] == [
        f"labname{n}\tCHEMICAL\t1\tLAB:{n}\tlabname{n}" + "\t" * 5 for n in range(60)
    ]
    visitor.button("Show 10 more").click()
    expect(visitor.names).to_have_count(60)


def test_no_cell_of_a_download_becomes_a_formula(visitor):
    visitor.drop({"a.tsv": b"@SUM(1)\tformulin\tTP53\n2\tp53\tTP53\n"})
    expect(visitor.names).to_have_count(2)
    for button, separator in (("Download CSV", ","), ("Download TSV", "\t")):
        rows = csv.reader(io.StringIO(visitor.download(button)), delimiter=separator)
        assert [row[:6] for row in rows][1:] == [
            ["TP53", "GENE", "3", "NCBIGene:7157", "TP53|p53", "'@SUM(1)|2"],
            ['\'=HYPERLINK("x", "α")', "CHEMICAL", "1", "'+1", "formulin", "'@SUM(1)"],
        ]


def test_rows_and_downloads_tell_the_organism_the_score_and_the_source(visit, starter_server):
    visitor, text = visit(starter_server), "In mice, Ins1 fell. Ins1 then rose."
    found = starter_server.post("/v1/annotate", json={"text": text}).json()["annotations"]
    genes = [each for each in found if each["type"] == "GENE"]
    visitor.drop({"a.nbib": f"PMID- 77\nTI  - {text}\n".encode()})
    row = visitor.page.locator("#table tbody tr", has_text="Ins1")
    expect(row.locator("[data-title=Organism]")).to_have_text("Mouse")
    best = max(each["score"] for each in genes)
    expect(row.locator("[data-title=Score]")).to_contain_text(f"{best:.3f}"[:4])
    entity = visitor.download_rows()[0]
    assert [*entity.values()][5:] == ["77", "a.nbib", "Mouse", "NCBITaxon:10090", str(best)]
    mentions = [row for row in visitor.download_rows("Mentions as CSV") if row["type"] == "GENE"]
    assert [(int(row["start"]), float(row["score"]), row["link"]) for row in mentions] == [
        (each["start"], each["score"], "https://pubmed.ncbi.nlm.nih.gov/77/") for each in genes
    ]


def test_it_narrows_to_what_lies_under_an_entity_or_a_parent(visit, starter_server):
    visitor = visit(starter_server)
    visitor.paste("Aspirin was given for myocardial infarction, hypertension and asthma.")
    visitor.button("Only under…").click()
    visitor.pick("MESH:D002318", "cardiovascular disease")
    expect(visitor.names).to_have_text(["Hypertension", "Myocardial Infarction"])
    assert [row["ids"] for row in visitor.download_rows()] == ["MESH:D006973", "MESH:D009203"]
    visitor.button("Under Cardiovascular Diseases: remove").click()
    expect(visitor.names).to_have_count(4)
    visitor.marks.last.click()
    visitor.details.get_by_role("button", name="Bronchial Diseases").click()
    expect(visitor.names).to_have_text(["Asthma"])


def test_on_a_phone_a_row_leads_to_its_mention_and_its_documents_id(visitor):
    page, filler = visitor.page, "So it goes, and on it goes. " * 40
    page.set_viewport_size({"width": 390, "height": 740})
    records = [f"PMID- {100 + n}\nTI  - No\nAB  - {filler}labname{n} {filler}\n" for n in range(40)]
    visitor.drop({"export.nbib": "\n".join(records).encode()})
    for number in (23, 4, 39, 11):
        visitor.names.get_by_text(f"labname{number}", exact=True).click()
        expect(visitor.details).to_contain_text(f"In PMID {100 + number} · export.nbib")
        expect(visitor.details).to_contain_text("Other candidates")
        page.evaluate(
            "async () => { for (const _ of 'abcd') await new Promise(requestAnimationFrame) }"
        )
        heading = page.locator("#reader h3", has_text=f"PMID {100 + number}").bounding_box()
        mark, sheet = page.locator("mark.chosen").bounding_box(), visitor.details.bounding_box()
        assert 0 <= heading["y"] <= mark["y"] - heading["height"] < sheet["y"] - 60
        visitor.button("Close").click()
