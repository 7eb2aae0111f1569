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
    rows = visitor.clipboard().splitlines()
    assert rows[0] == "name\ttype\tmentions\tids\ttexts\tdocuments"
    assert rows[1:] == [f"labname{n}\tCHEMICAL\t1\tLAB:{n}\tlabname{n}\t" for n in range(60)]
    visitor.button("Show 10 more").click()
    expect(visitor.names).to_have_count(60)


def test_no_cell_of_a_download_becomes_a_formula(visitor):
    visitor.drop({"a.tsv": b"@SUM(1)\tformulin\tTP53\n2\tp53\tTP53\n"})
    expect(visitor.names).to_have_count(2)
    for button, separator in (("Download CSV", ","), ("Download TSV", "\t")):
        with visitor.page.expect_download() as download:
            visitor.button(button).click()
        text = download.value.path().read_text(encoding="utf-8-sig")
        assert list(csv.reader(io.StringIO(text), delimiter=separator))[1:] == [
            ["TP53", "GENE", "3", "NCBIGene:7157", "TP53|p53", "'@SUM(1)|2"],
            ['\'=HYPERLINK("x", "α")', "CHEMICAL", "1", "'+1", "formulin", "'@SUM(1)"],
        ]
