"""Superscripts, citations, and the markup that databases leave in abstracts."""

import pytest

from mamba.formats.markup import without_inline_markup
from tests.formats.samples import parse

SUPERSCRIPTS = [
    ("SOX2<sup>1</sup> is", "SOX2 [1] is"),
    ("breast cancer<sup>2</sup>.", "breast cancer [2]."),
    ("breast cancer <sup>2</sup> is", "breast cancer [2] is"),
    ("breast cancer<sup> 2 </sup>is", "breast cancer [2] is"),
    ("glioma.<sup>2,3, 7–9</sup> The", "glioma. [2,3, 7–9] The"),
    ("glioma<sup>2</sup><sup>,</sup><sup>3</sup>", "glioma [2,3]"),
    ("glioma<sup>[2]</sup> and SOX2<sup>1)</sup>", "glioma[2] and SOX2^1)"),
    ("vitamin D<sup>3</sup> and IL-10<sup>4</sup>", "vitamin D [3] and IL-10 [4]"),
    ("c-Met<sup>5</sup> and hepatitis<sup>a</sup>", "c-Met [5] and hepatitis^a"),
    ("Pten<sup>fl/fl</sup>Kras<sup>G12D</sup>", "Pten fl/fl Kras G12D"),
    ("Apoe<sup>−/−</sup> Fas<sup>L/L</sup> Apc<sup>1638N</sup>", "Apoe−/− Fas^L/L Apc^1638N"),
    ("CD44<sup>high</sup>CD24<sup>low</sup> p27<sup>Kip1</sup>", "CD44 high CD24 low p27 Kip1"),
    ("CD4<sup>+</sup>CD8<sup>-</sup> HER2<sup>3+</sup>", "CD4+CD8- HER2 3+"),
    ("Ca<sup>2+</sup> Mg<sup>2</sup><sup>+</sup> Zn<sup>2</sup>+", "Ca2+ Mg2+ Zn2+"),
    ("B<sub>6</sub> O<sub>2</sub><sup>•−</sup>", "B6 O2•−"),
    ("<sup>18</sup>F-FDG, [<sup>3</sup>H]TdR and <sup>99m</sup>Tc", "18F-FDG, [3H]TdR and 99mTc"),
    ("N<sup>6</sup>-methyl m<sup>6</sup>A N<sup>G</sup>-nitro", "N6-methyl m6A NG-nitro"),
    ("Val<sup>158</sup>Met Tyr<sup>1068</sup> 2<sup>nd</sup>", "Val158Met Tyr1068 2nd"),
    ("10<sup>6</sup> 10<sup>−3</sup> kg/m<sup>2</sup> s<sup>-1</sup>", "10^6 10^−3 kg/m^2 s^-1"),
    ("TP<sup></sup>53<sup> </sup>is", "TP53 is"),
]
FILES = {
    "html": "<html><p>{}</p></html>",
    "jats": "<article><body><p>{}</p></body></article>",
    "pubmed-xml": "<PubmedArticleSet><PubmedArticle><PMID>1</PMID><ArticleTitle>{}</ArticleTitle>"
    "</PubmedArticle></PubmedArticleSet>",
}


def text_of(format, markup):
    [document] = parse(FILES[format].format(markup), format)
    return document.text


@pytest.mark.parametrize(("markup", "text"), SUPERSCRIPTS)
def test_a_superscript_reads_the_same_in_every_format(markup, text):
    assert [text_of(format, markup) for format in FILES] == [text] * len(FILES)
    assert without_inline_markup(markup) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("cancer<L><sup>2</sup></L>.", "cancer [2]."),
        ("cancer<sup><L>2</L>,<L>3</L></sup>", "cancer [2,3]"),
        ("cancer<L>2</L>, <L>3</L>–<L>5</L>, and", "cancer [2, 3–5], and"),
        ("cancer <L>2</L> and", "cancer [2] and"),
        ("cancer [<L>2</L>,<L>3</L>] (<L>4</L>)", "cancer [2,3] (4)"),
        ("Ca<sup>2+</sup><sup><L>7</L></sup>", "Ca2+ [7]"),
        ("Ser<sup><L>7</L></sup> in 10<sup><L>7</L></sup>", "Ser [7] in 10 [7]"),
        ("<L>Ca<sup>2+</sup> in SOX2<sup>1</sup></L> TP53<L>S1</L>", "Ca2+ in SOX2 [1] TP53 S1"),
        ("Table <L>2</L> (<L>Li, 2010</L>)", "Table 2 (Li, 2010)"),
    ],
)
def test_a_linked_number_is_a_citation(markup, text):
    jats = markup.replace("<L>", '<xref ref-type="bibr">').replace("</L>", "</xref>")
    html = markup.replace("<L>", '<a href="#r">').replace("</L>", "</a>")
    assert text_of("jats", jats) == text_of("html", html) == without_inline_markup(jats) == text


def test_other_ways_to_raise_text():
    styled = 'SOX2<span style="vertical-align: super">1</span> SOX1<span class="sup">1</span>'
    assert text_of("html", styled) == "SOX2 [1] SOX1 [1]"
    formula = "<math><msup><mi>Pten</mi><mtext>fl</mtext></msup></math>"
    assert text_of("jats", formula) == text_of("pubmed-xml", formula) == "Pten fl"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h4>Aim</h4>B<sub>6</sub>, IL-1&alpha;, Crohn&#39;s", "Aim\n\nB6, IL-1α, Crohn's"),
        (
            "<jats:sec>\n <jats:title>Aim</jats:title>\n <jats:p>The\n   <jats:italic toggle='y'>"
            "TP53</jats:italic> gene</jats:p></jats:sec>",
            "Aim\n\nThe TP53 gene",
        ),
        ("&lt;i&gt;Pten&lt;/i&gt;&lt;sup&gt;fl&lt;/sup&gt; p&amp;lt;0.05", "Pten fl p<0.05"),
        ("CO<inf>2</inf><br/>one<!-- no -->\n\n<I>two</I> if p<0.05", "CO2 one\n\ntwo if p<0.05"),
        ("<tex-math>\\alpha</tex-math><mml:math><mml:mi>α</mml:mi></mml:math>", "α"),
        ("<tex-math>x</tex-math> SOX2<sup>1", "x SOX2 [1]"),
    ],
)
def test_markup_left_in_an_abstract(markup, text):
    assert without_inline_markup(markup) == text


@pytest.mark.parametrize(
    "text",
    [
        "p<0.05 and n>3",
        "a<b and c>d,  or a<b>c",
        "P<or=0.01, </=40% and >or=7",
        "Apc<Min> mice <jo@example.org>",
        "R&D; AT&T, a&b=1&copy=2",
    ],
)
def test_text_that_only_looks_like_markup_stays(text):
    assert without_inline_markup(text) is text


@pytest.mark.parametrize(
    "part",
    [
        "<sec><title>Authors’ contributions</title><p>APC wrote.</p></sec>",
        "<sec><title>CRediT authorship contribution statement</title><p>APC wrote.</p></sec>",
        '<fn-group><fn fn-type="con"><p>APC wrote.</p></fn></fn-group>',
        '<notes notes-type="author-contribution"><p>APC wrote.</p></notes>',
        "<ack><p><bold>Author Contributions:</bold> APC wrote.</p></ack>",
        "<fn><p>Contributors: APC wrote.</p></fn>",
        "<sec><title>Contributions</title><p>APC wrote.</p></sec>",
    ],
)
def test_authors_contributions_are_left_out(part):
    body = "<sec><title>Contributions</title><p>Contributions of MET</p></sec>"
    [document] = parse(f"<article><body>{body}</body><back>{part}<p>End</p></back></article>")
    assert document.text == "Contributions Contributions of MET End"


@pytest.mark.parametrize("title", ["[Not Available].", "[In Process Citation]", "[].", ""])
def test_a_placeholder_title_gives_way_to_the_vernacular_one(title):
    xml = (
        f"<PubmedArticleSet><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>{title}"
        "</ArticleTitle><VernacularTitle>Asthma</VernacularTitle></Article></MedlineCitation>"
        "</PubmedArticleSet>"
    )
    medline = f"PMID- 1\nTI  - {title}\nTT  - Asthma\n"
    assert [document.text for document in (*parse(xml), *parse(medline))] == ["Asthma"] * 2
