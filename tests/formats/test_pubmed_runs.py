"""Reading PubMed XML by runs gives what a plain parse gives, or leaves the file to one."""

import gzip
import io
import random

import pytest

from mamba.document import to_dict
from mamba.errors import InputError
from mamba.formats import Deletion, pubmed_runs, read_records
from mamba.formats.pubmed_runs import Irregular
from mamba.tagger import prune_xml
from tests.shared_data import shared

PROLOG = (
    '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE PubmedArticleSet PUBLIC'
    ' "-//NLM//DTD PubMedArticle, 1st January 2025//EN" "https://example.org/pubmed_250101.dtd">\n'
)
MATHML = 'xmlns:mml="http://www.w3.org/1998/Math/MathML"'
INLINE = [
    "TP53 in asthma", "Ca<sup>2+</sup>", "<i>E. coli</i>", "&#946;-actin &amp; p &lt; 0.05",
    "naïve 😀",
    "<![CDATA[a <b> & </Abstract>]]>", "a<!-- </AbstractText> -->b", "<?page 2 > 1 ?>", "1 > 0/>",
    f"<mml:math {MATHML}><mml:msup><mml:mi>R</mml:mi><mml:mn>2</mml:mn></mml:msup></mml:math>",
    "<AuthorList>as text</AuthorList>", "\r\n  ",
]  # fmt: skip
UNREAD = [
    "", "\n  ", "<AuthorList/>", "<AuthorList a='/>' b=\"'>\" />", "<!-- <Abstract> -->",
    "<?x <a>?>",
    "<AuthorList><AuthorListed>x</AuthorListed><AuthorList /></AuthorList\n>",
    "<ReferenceList><ReferenceList><Title>No</Title></ReferenceList><ArticleIdList>"
    '<ArticleId IdType="doi">10.1/no</ArticleId></ArticleIdList></ReferenceList>',
    '<Comments><PMID Version="1">99</PMID><![CDATA[</Comments>]]><!--</Comments>--></Comments>',
    '<x:Abstract xmlns:x="urn:x"><AbstractText>No</AbstractText></x:Abstract>',
    "<![CDATA[<Abstract>]]>", "<Note>é</Note>",
]  # fmt: skip


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(pubmed_runs, "RUN_BYTES", 3000)


def record(chance):
    def text():
        return " ".join(chance.choices(INLINE, k=chance.randrange(4)))

    def element(tag, *children, is_optional=True):
        if is_optional and chance.random() < 0.2:
            return chance.choice(["", f"<{tag}/>"])
        content = "".join(child + chance.choice(UNREAD) for child in ("", *children))
        return f"<{tag}>{content}</{tag.split()[0]}{chance.choice(['', '', ' '])}>"

    def abstract(tag):
        labels = chance.choices(["", ' Label="A > B"', " Label='AIM'"], k=chance.randrange(3))
        return element(tag, *(f"<AbstractText{it}>{text()}</AbstractText>" for it in labels))

    pmid = f'<PMID Version="{chance.randint(1, 2)}">{chance.randint(1, 50)}</PMID>'
    title = f"<ArticleTitle>{text()}</ArticleTitle>"
    if chance.random() < 0.1:
        return f"<DeleteCitation>{pmid * chance.randint(1, 3)}</DeleteCitation>"
    if chance.random() < 0.1:
        book = element("BookDocument", pmid, title, abstract("Abstract"), is_optional=False)
        return f"<PubmedBookArticle>{book}</PubmedBookArticle>"
    date = element("JournalIssue", "<PubDate><MedlineDate>1998 Dec-1999</MedlineDate></PubDate>")
    article = element(
        'Article PubModel="Print"',
        element("Journal", date, "<Title>Gut &amp; Liver</Title>"),
        title,
        abstract("Abstract"),
        f"<VernacularTitle>{text()}</VernacularTitle>",
    )
    citation = element(
        "MedlineCitation", pmid, article, abstract("OtherAbstract"), is_optional=False
    )
    ids = element("ArticleIdList", '<ArticleId IdType="doi">10.1/yes</ArticleId>')
    tag = chance.choice(["PubmedArticle"] * 5 + ['PubmedArticle xmlns="urn:pubmed"'])
    return element(tag, citation, element("PubmedData", ids), is_optional=False)


def generated(chance, count=12):
    records = "\n".join(record(chance) for _ in range(count))
    return f"{PROLOG}<PubmedArticleSet>\n{records}\n</PubmedArticleSet>\n".encode()


def comparable(records):
    return [each if isinstance(each, Deletion) else to_dict(each) for each in records]


def plainly(xml):
    return comparable(read_records(io.BytesIO(xml), "pubmed-xml"))


def by_runs(xml):
    records = []
    for run in pubmed_runs.runs(io.BytesIO(xml)):
        ids = [each.id for each in pubmed_runs.outline(run)]
        found = pubmed_runs.records_of(pubmed_runs.pruned(run))
        assert ids == [each.id for each in found]
        bare = pubmed_runs.records_of(pubmed_runs.pruned(run, metadata=False))
        assert [getattr(it, "text", it) for it in bare] == [getattr(it, "text", it) for it in found]
        records += found
    return comparable(records)


@pytest.mark.parametrize("name", ["2024", "inline_mathml", "structured"])
def test_real_files_are_read_by_runs(name):
    xml = shared(f"data/formats/pubmed_efetch_{name}.xml").read_bytes()
    assert by_runs(gzip.compress(xml)) == plainly(xml) != []


@pytest.mark.parametrize(
    "prolog",
    [
        "",
        "\ufeff<?xml version='1.0' encoding='UTF-8' standalone='no'?>\r\n<!-- Saved today -->\r\n",
    ],
)
def test_other_prologs_are_read_by_runs(prolog):
    xml = generated(random.Random(3)).replace(PROLOG.encode(), prolog.encode())
    assert by_runs(xml) == plainly(xml)


def test_generated_files_are_read_by_runs():
    for seed in range(150):
        xml = generated(random.Random(seed))
        assert by_runs(xml) == plainly(xml), seed


def test_a_damaged_file_is_never_taken_for_a_sound_one():
    chance, refused = random.Random(1), 0
    for _ in range(1500):
        xml = bytearray(generated(chance, 3))
        at = chance.randrange(len(xml))
        damage = [b"", b"<", b">", b"&", b'"', b"\xff", b"\1", b"y:", b"]]>", b"--", b"&no;"]
        xml[at : at + chance.choice([0, 1, 9])] = chance.choice(damage)
        assert len(prune_xml(bytes(xml[at:]), {"Article": {"Abstract": "x"}})) <= len(xml) - at
        try:
            found = by_runs(bytes(xml))
        except Irregular:
            refused += 1
        else:
            assert found == plainly(bytes(xml))
    assert 750 < refused < 1450


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"utf-8", b"ISO-8859-1"),
        (b'dtd">', b'dtd" [<!ENTITY amp2 "and">]>'),
        (b"&amp;", b"&alpha;"),
        (b"<PubmedArticleSet>", b'<PubmedArticleSet xmlns="urn:pubmed">'),
    ],
)
def test_an_unusual_file_is_left_to_the_plain_reader(old, new):
    xml = generated(random.Random(2)).replace(old, new)
    with pytest.raises(Irregular):
        by_runs(xml)
    assert len(plainly(xml)) >= 12


def test_a_record_without_a_pmid_is_left_to_the_reader_that_knows_its_line():
    xml = b"<PubmedArticleSet>\n<PubmedArticle/></PubmedArticleSet>"
    with pytest.raises(Irregular):
        by_runs(xml)
    with pytest.raises(InputError, match="line 2: this record has no PMID"):
        plainly(xml)
