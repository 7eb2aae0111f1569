"""Names that run through a sub- or superscript or a character reference."""

import re

import pytest

from mamba_jensenlab.tags import shown_of
from tests.plugins.jensenlab.service.sample import ABC1, rows
from tests.plugins.jensenlab.service.test_get_html import html

PAGE = "ABC<sub>1</sub> &amp; ABC<sup>1</sup>, 😀 ABC1<sup>2</sup>, g&#111;ut<sup>fl/fl</sup>"
MENTIONS = ["ABC<sub>1</sub>", "ABC1", "g&#111;ut"]


def test_spans_and_offsets_select_the_mention_with_its_markup(server):
    once = html(server, PAGE, entity_types="9606 -26")
    assert re.findall(r'<span class="reflect_match"[^>]*>(.*?)</span>', once) == MENTIONS
    assert html(server, once, entity_types="9606 -26") == once
    graph = server.post("/OpenAnnotation", data={"document": PAGE}).json()["@graph"]
    spans = [map(int, each["target"].partition("=")[2].split(",")) for each in graph]
    assert [PAGE[start:end] for start, end in spans] == MENTIONS
    assert rows(server, "ABC<sub>1</sub>") == ABC1


@pytest.mark.parametrize(
    ("page", "name", "mention"),
    [
        ("<b>a</b> Ca<sup>2+</sup> b", "Ca2+", "Ca<sup>2+</sup>"),
        ("Ca<SUP>2</SUP><sup>+</sup>", "Ca2+", "Ca<SUP>2</SUP><sup>+</sup>"),
        ('a <sup class="x">18</sup>F-FDG', "18F-FDG", '<sup class="x">18</sup>F-FDG'),
        ("CD4<sup>+</sup>CD8<sup>&minus;</sup>", "CD8", "CD8"),
        ("p21<sup>WAF1/CIP1</sup>", "CIP1", "CIP1"),
        ("p21<sup>WAF1/CIP1</sup>", "p21 WAF1", "p21"),
        ("a<sub>b CD</sub>4", "CD4", "4"),
        ("&alpha;-SMA IL-1&alpha;.", "IL-1α", "IL-1&alpha;"),
    ],
)
def test_the_markup_within_a_mention_is_well_formed(page, name, mention):
    shown = shown_of(page)
    start = shown.text.index(name)
    assert not [at for at in shown.breaks if start < at < start + len(name)]
    start, end = shown.in_page(start, start + len(name))
    assert page[start:end] == mention
