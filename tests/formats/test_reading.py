import contextlib
import gzip
import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mamba.errors import InputError
from mamba.formats import READ_FORMATS, detect_format, read
from mamba.formats.detection import PACKED_FORMATS
from tests.formats.samples import parse, texts
from tests.hostile.samples import sample, zipped
from tests.shared_data import shared

SAMPLES = {
    "text": "TP53 in asthma",
    "tsv": "1\tTP53\tin asthma\n",
    "csv": "id,title,abstract\n1,TP53,in asthma\n",
    "jsonl": '{"id": 1, "title": "TP53", "abstract": "in asthma"}\n',
    "pubtator": "1|t|TP53\n1|a|in asthma\n1\t0\t4\tTP53\tGene\t7157\n",
    "bioc-xml": "<collection><document><id>1</id><passage><offset>0</offset><text>TP53 in asthma"
    '</text><annotation><location offset="0" length="4"/></annotation></passage></document>'
    "</collection>",
    "bioc-json": '{"documents": [{"id": "1", "passages": [{"offset": 0, "text": "TP53 in asthma",'
    ' "annotations": [{"locations": [{"offset": 0, "length": 4}]}]}]}]}',
    "pubmed-xml": '<?xml version="1.0"?>\n<!-- <b> -->\n<PubmedArticleSet><PubmedArticle>'
    "<MedlineCitation><PMID>1</PMID><Article><ArticleTitle>TP53 in asthma</ArticleTitle></Article>"
    "</MedlineCitation></PubmedArticle></PubmedArticleSet>",
    "medline": "\nPMID- 1\nTI  - TP53\nAB  - in\n      asthma\n",
    "jats": "<article><body><p>TP53 in asthma</p></body></article>",
    "html": "<!DOCTYPE html><p>TP53 in asthma",
    "ris": "1.\nTY  - JOUR\nPM  - 1\nTI  - TP53\nAB  - in\nasthma\nER  - \n",
    "endnote": "%0 Journal Article\n%T TP53\n%X in\nasthma\n%M 1\n%~ PubMed\n",
    "endnote-xml": "<xml><records><record><titles><title><style>TP53</style></title></titles>"
    "<abstract>in asthma</abstract><notes>PMID: 1</notes></record></records></xml>",
    "wos": "FN Web of Science\nVR 1.0\nPT J\nTI TP53\nAB in\n   asthma\nPM 1\nER\nEF\n",
    "refworks": "RT Journal Article\nT1 TP53\nAB in asthma\nPMID 1\n",
    "bibtex": '% Mine\n@article{a,\n title = {{TP53}},\n abstract = "in\n asthma", pmid = 1}\n',
    "tei": "<TEI><teiHeader><fileDesc><sourceDesc><idno type='PMID'>1</idno></sourceDesc>"
    "</fileDesc></teiHeader><text><body><p>TP53 in asthma</p></body></text></TEI>",
}
TEXT_FORMATS = [format for format in READ_FORMATS if format not in PACKED_FORMATS]
SAVED = {
    "plain": str.encode,
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CR LF": lambda text: text.replace("\n", "\r\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_every_format_is_detected_and_read_however_it_was_saved(format, saved):
    name = "input.csv" if format == "csv" else "input"
    [document] = parse(SAVED[saved](SAMPLES[format]), name=name)
    assert document.text == "TP53 in asthma"
    assert document.id == ("input" if format in ("text", "jats", "html") else "1")


@pytest.mark.parametrize(
    ("name", "format", "count"),
    [
        ("bioc_pmc_fulltext.xml", "bioc-xml", 1),
        ("bioc_pubtator3.json", "bioc-json", 1),
        ("medline_2016_update.xml.gz", "pubmed-xml", 51),
        ("medline_text.txt", "medline", 4),
        ("pmc_jats.nxml", "jats", 1),
        ("pubmed_efetch_2024.xml", "pubmed-xml", 4),
        ("pubmed_web_export.csv", "csv", 10),
        ("pubmed_web_export.nbib", "medline", 50),
        ("pubtator3.pubtator", "pubtator", 1),
    ],
)
def test_real_samples(name, format, count):
    path = shared(f"data/formats/{name}")
    assert detect_format(path) == format
    assert len({document.id for document in read(path) if document.text}) == count


def test_a_text_file_keeps_its_line_ends_and_is_named_by_its_stem(tmp_path):
    path = tmp_path / "paper.1.TXT.gz"
    path.write_bytes(gzip.compress(b"<html>\r\na\tb\tc\0"))
    assert [(d.id, d.text) for d in read(path)] == [("paper.1", "<html>\r\na\tb\tc\0")]


@pytest.mark.parametrize("format", ["tsv", "jsonl", "pubtator", "medline", "csv"])
def test_an_empty_file_has_no_documents(format):
    assert parse(b"\n", format) == []


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_another_encoding_is_refused_with_the_line(format):
    data = SAMPLES[format].replace("TP53", "TPé3").encode("latin-1")
    with pytest.raises(InputError, match=r"^input, line \d+: .*(UTF-8|encoding)"):
        parse(data, format)


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_another_encoding_is_read_once_it_is_named(format, encoding):
    data = SAMPLES[format].replace("TP53", "TP’3").encode(encoding)
    assert [document.text for document in parse(data, encoding=encoding)] == ["TP’3 in asthma"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16be", "utf-16le"])
@pytest.mark.parametrize("format", ["pubmed-xml", "jats", "bioc-xml"])
def test_xml_that_declares_utf_16_needs_no_option(format, encoding):
    xml = SAMPLES[format].replace("TP53", "TP’3").rpartition("?>")[2]
    data = f'<?xml version="1.0" encoding="{encoding}"?>{xml}'.encode(encoding)
    assert [document.text for document in parse(data)] == ["TP’3 in asthma"]


@pytest.mark.parametrize("lines_after", [0, 9000])
def test_an_undeclared_entity_is_reported_with_its_line(lines_after):
    data = b"<PubmedArticleSet>\n<a>&nbsp;</a>" + b"\n<a>x</a>" * lines_after
    with pytest.raises(InputError, match="line 2: broken XML: Entity 'nbsp' not defined"):
        parse(data + b"</PubmedArticleSet>")


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"1\ta\n2\t\x81\n", "cp1252", "line 2: this is not cp1252 text.* option `encoding`"),
        ("1\ta\n".encode("utf-16"), None, "line 1: this is UTF-16.* `encoding=utf-16`"),
        ("1\ta\n".encode("utf-16")[:-1], "utf-16", "this is not utf-16 text"),
        (b"", "base64", "unknown encoding 'base64'"),
        (b"", "punycode", "unknown encoding"),
    ],
)
def test_a_wrong_encoding_is_named(data, encoding, message):
    with pytest.raises(InputError, match=message):
        parse(data, "tsv", encoding=encoding)


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.txt", b"{\\rtf1\\ansi TP53}", "an RTF document"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "a Word document"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "an old Excel workbook"),
        ("a.csv", b"\xd0\xcf\x11\xe0\xa1\xb1", "an old Word or Excel file"),
        ("a.docx", zipped({"word/document.xml": ""}), "a Word document"),
        ("a.ods", zipped({"META-INF/manifest.xml": ""}), "an OpenDocument file"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "a PNG image"),
        ("stdin", b"\xff\xd8\xff\xe0", "a JPEG image"),
        ("a.svg", b"<svg><text>TP53</text></svg>", "an SVG image"),
        ("a.dat", bytes(range(128)) * 4, "holds binary data"),
        ("a.pdf", b"<!DOCTYPE html><p>Sign in", "a web page"),
        ("a.txt", b"1. Blood. 2020 May;1:2.\n\nTP53.\n\nPMID: 7\n", "PubMed's .Abstract"),
        ("a.txt", b"<1>\nVN  - Ovid Technologies\n", "an export of Ovid"),
        ("a.txt", b"Reference Type:  Journal Article\nAuthor: Doe\n", "an export of EndNote"),
        ("a.xls", b"<html><table>", "a web page"),
    ],
    ids=range(15),
)
def test_other_kinds_of_file_are_refused_by_name(name, data, kind):
    with pytest.raises(InputError, match=f"^{name} (is )?{kind}"):
        parse(data, name=name)


@pytest.mark.parametrize(
    "text",
    [
        "Title, abstract, and keywords were screened,\nby two, or three.",
        "PT B was seen.\nMR images were taken.",
        "Write to\n@curators (or not), please.",
        "BM cells were counted.",
    ],
)
def test_prose_that_starts_like_another_format_is_text(text):
    assert texts(text, name="a.txt") == [("a", text)]


@pytest.mark.parametrize(
    ("data", "name", "format", "message"),
    [
        (b"x", "a", "xmi", "cannot read the format 'xmi'; choose from text, tsv"),
        (b"<rss></rss>", "a.xml", None, "a.xml has the root element <rss>"),
        (b"%PDF-1.7", "a.pdf", None, "a.pdf is a PDF"),
        (gzip.compress(b"x" * 99)[:-9], "a.gz", None, "a.gz cannot be decompressed"),
        (b"<eFetchResult><ERROR/></eFetchResult>", "a", "pubmed-xml", "<eFetchResult>, so this"),
        (b"<collection>\n<document>", "a.xml", None, "a.xml, line 2: broken XML"),
    ],
    ids=range(6),
)
def test_the_wrong_file_is_refused_with_the_cause(data, name, format, message):
    with pytest.raises(InputError, match=message):
        parse(data, format, name)


def test_one_end_of_file_is_enough_as_on_a_terminal():
    class Terminal(io.BytesIO):
        ends = 0

        def read1(self, size):
            data = super().read1(size)
            self.ends += not data
            return data

    terminal = Terminal(b"TP53\n")
    assert [document.text for document in read(terminal)] == ["TP53\n"]
    assert terminal.ends == 1


def test_the_size_limit_counts_decompressed_bytes():
    data = gzip.compress(b"x" * 100_000)
    assert texts(data, "text", max_bytes=100_000) == [("input", "x" * 100_000)]
    with pytest.raises(InputError, match="limit of 99,999 bytes"):
        parse(data, "text", max_bytes=99_999)


@pytest.mark.parametrize(
    ("format", "opening", "record"),
    [
        ("tsv", "", SAMPLES["tsv"]),
        ("csv", "id,text\n", "1,TP53\n"),
        ("jsonl", "", SAMPLES["jsonl"]),
        ("pubtator", "", SAMPLES["pubtator"]),
        ("medline", "", SAMPLES["medline"]),
        *((format, "", SAMPLES[format]) for format in ("ris", "endnote", "wos", "bibtex")),
        ("jsonl", '{"version":"6.9","hitCount":9,"resultList":{"result":[', '{"id":1,"title":""},'),
        ("bioc-json", '{"documents": [', '{"id": 1, "passages": []},'),
        ("bioc-xml", "<collection>", "<document><id>1</id></document>"),
        ("pubmed-xml", "<MedlineCitationSet>", "<MedlineCitation><PMID>1</PMID></MedlineCitation>"),
        ("jats", "<pmc-articleset>", SAMPLES["jats"]),
    ],
    ids=lambda value: value[:10],
)
def test_readers_stream_and_leave_the_stream_open(format, opening, record):
    stream = io.BytesIO((opening + record * 200_000).encode())
    documents = read(stream, format, name="1")
    assert next(documents).id == "1"
    documents.close()
    assert stream.tell() < 300_000


@pytest.mark.parametrize("format", sorted({*READ_FORMATS} - {"pdf"}))  # That takes a process.
@settings(max_examples=60)
@given(data=st.data())
def test_damage_raises_nothing_but_input_errors(format, data):
    whole = SAMPLES[format].encode() if format in SAMPLES else sample(format, "TP53")
    start = data.draw(st.integers(0, min(len(whole), 1500)))
    end = start + data.draw(st.integers(0, 6))
    noise = st.sampled_from([b"\t", b"\n", b'"', b"-9", b"null", b"[]", b"\\ud800", b"&x;", b"\0"])
    damaged = whole[:start] + data.draw(noise | st.binary(max_size=3)) + whole[end:]
    with contextlib.suppress(InputError):
        for document in parse(damaged, format, on_error=lambda error: None):
            assert all(0 <= m[0] <= m[1] <= len(document.text) for m in document.mentions())


def test_tsv_to_tsv_loads_no_other_format():
    script = (
        "import io, sys; from mamba.formats import read, write;"
        "write(read(io.BytesIO(b'1\\ta\\tb')), io.BytesIO(), 'tsv');"
        "print({'lxml', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.txt", '<?xml version="1.0"?><article><body><p>TP53</p></body></article>', "TP53"),
        ("a.txt", '<?xml version="1.0"?><other/>', '<?xml version="1.0"?><other/>'),
        ("stdin", "<!-- saved -->\n<!DOCTYPE html><script>x</script>TP53", "TP53"),
        ("a.html", "<p>a <embed hidden>b <source hidden>c <wbr hidden>d", "a b c d"),
        ("a.nbib", "PMID- 1\nTI\xa0\xa0-\xa0TP53", "TP53"),
    ],
)
def test_files_saved_from_a_browser(name, data, text):
    assert [document.text for document in parse(data, name=name)] == [text]
