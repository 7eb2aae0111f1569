"""PubMed XML, MEDLINE and JATS."""

import io
import re

import pytest
from lxml import etree

from mamba.errors import InputError
from mamba.formats import Deletion, read, read_records
from tests.formats.samples import parse, sections
from tests.shared_data import shared

PUBMED = b"""<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="2">1</PMID><Article>
  <ArticleTitle>The <i>TP53</i> <!-- no -->gene and
     CO<sub>2</sub></ArticleTitle>
  <Abstract><AbstractText Label="AIM">One <m:math xmlns:m="m"> <m:mi>V</m:mi> <m:mi>O</m:mi>
    </m:math>.</AbstractText><AbstractText Label="X"/><AbstractText>Two.</AbstractText>
    <CopyrightInformation>Wiley</CopyrightInformation></Abstract></Article>
  <OtherAbstract><AbstractText>Zwei.</AbstractText></OtherAbstract>
  <CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections>
  </CommentsCorrectionsList></MedlineCitation></PubmedArticle>
<PubmedArticle><MedlineCitation/></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Book</BookTitle></Book>
  <Abstract><AbstractText>Three.</AbstractText></Abstract></BookDocument></PubmedBookArticle>
<DeleteCitation><PMID Version="1">3</PMID><PMID Version="2">1</PMID></DeleteCitation>
</PubmedArticleSet>"""


def bare(text):
    """Without white space, and the marks that set a superscript apart."""
    return re.sub(r"[\s\[\]^]", "", text)


def test_pubmed_records_books_versions_and_deletions():
    errors = []
    article, book, *deletions = read_records(io.BytesIO(PUBMED), on_error=errors.append)
    assert (article.id, article.metadata["version"]) == ("1", 2)
    assert sections(article) == [
        ("title", "The TP53 gene and CO2"),
        ("abstract", "AIM: One VO."),
        ("abstract", "Two."),
        ("other_abstract", "Zwei."),
    ]
    assert (book.id, book.text) == ("2", "Book Three.")
    assert deletions == [Deletion("3", 1), Deletion("1", 2)]
    assert list(map(str, errors)) == ["stdin, line 11: this record has no PMID"]


@pytest.mark.parametrize("name", ["structured", "inline_mathml", "2024"])
def test_no_part_of_a_real_pubmed_record_is_lost(name):
    path = shared(f"data/formats/pubmed_efetch_{name}.xml")
    ours = bare("".join(document.text for document in read(path)))
    parts = etree.parse(path).xpath("//Article/ArticleTitle | //AbstractText")
    labelled = [f"{p.get('Label')}:" * ("Label" in p.attrib) + p.xpath("string()") for p in parts]
    assert ours == bare("".join(labelled))


def test_medline_joins_lines_and_needs_no_blank_line_between_records():
    first, second = parse(
        "PMID- 1\nTI  - A long \n      title.\nAB  - One\n      AB  - two.\nOAB - Eins.\n"
        "PMID- 2\nBTI - Book\n"
    )
    assert sections(first) == [
        ("title", "A long title."),
        ("abstract", "One AB  - two."),
        ("other_abstract", "Eins."),
    ]
    assert (second.id, second.text) == ("2", "Book")


JATS = """<!DOCTYPE pmc-articleset SYSTEM "absent.dtd"><pmc-articleset><article>
<front><journal-meta><journal-title>Cell</journal-title></journal-meta><article-meta>
<article-id pub-id-type="pmid">5</article-id><article-id pub-id-type="pmc">12</article-id>
<title-group><article-title>TNF-&alpha; in <italic>E. coli</italic></article-title></title-group>
<contrib-group><contrib>Rat</contrib></contrib-group>
<abstract><sec><title>Aim</title><p>One.</p></sec></abstract></article-meta></front>
<body><p>TP53<sup><xref>12</xref></sup> before<fig><caption><p>Inner</p></caption></fig>after
<list><list-item><p>Item</p></list-item></list></p></body>
<back><app><p>Appendix</p></app><ref-list><ref>Cited</ref></ref-list></back>
<floats-group><table-wrap><table><tr><td>BRCA<bold>1</bold></td><td>2<break/>3</td></tr></table>
</table-wrap></floats-group><sub-article><body><p>Reply</p></body></sub-article>
</article><article/></pmc-articleset>"""


def test_jats_keeps_each_block_once_wherever_it_stands():
    document, _ = parse(JATS)
    assert (document.id, document.metadata["pmid"]) == ("PMC12", "5")
    assert sections(document) == [
        ("title", "TNF-α in E. coli"),
        ("abstract", "Aim"),
        ("abstract", "One."),
        ("body", "TP53 [12] before"),
        ("caption", "Inner"),
        ("body", "after"),
        ("body", "Item"),
        ("back", "Appendix"),
        ("table", "BRCA1"),
        ("table", "2 3"),
        ("body", "Reply"),
    ]


def test_no_paragraph_caption_or_cell_of_a_real_article_is_lost():
    path = shared("data/formats/pmc_jats.nxml")
    [document] = read(path)
    ours = bare(document.text)
    parts = etree.parse(path).xpath("//abstract//p | //body//p | //back//p | //caption | //td")
    assert len(parts) > 250
    assert [p for p in parts if bare(p.xpath("string()")) not in ours] == []


def test_no_external_entity_or_dtd_is_loaded(tmp_path):
    (tmp_path / "note.txt").write_text("FROM-FILE")
    (tmp_path / "a.dtd").write_text('<!ENTITY dtd "FROM-DTD">')
    [document] = parse(
        f'<!DOCTYPE article SYSTEM "{tmp_path.as_uri()}/a.dtd" [<!ENTITY own "TP53">'
        f'<!ENTITY file SYSTEM "{tmp_path.as_uri()}/note.txt">]>'
        "<article><p>&own; a&file;b&dtd;c</p></article>"
    )
    assert document.text == "TP53 a b c"


def test_entities_cannot_multiply_a_small_file():
    data = f'<!DOCTYPE article [<!ENTITY a "{"x" * 10_000}">]><article>{"&a;" * 5000}</article>'
    with pytest.raises(InputError, match="broken XML"):
        parse(data)


def test_deep_nesting_and_a_very_long_text_node():
    long = "x" * 10_000_001
    [document] = parse(f"<article>{'<sec>' * 1500}{long}{'</sec>' * 1500}</article>")
    assert len(document.text) == len(long)
