"""A small file of every input format, around any text. A new format needs one here."""

import io
import json
import tarfile
import zipfile
import zlib


def _bioc_json(text):
    passages = [{"offset": 0, "text": "TEXT"}]
    return json.dumps({"documents": [{"id": "1", "passages": passages}]}).replace("TEXT", text)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def tarred(files):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        for name, content in files.items():
            entry, data = tarfile.TarInfo(name), _bytes(content)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return output.getvalue()


def workbook_of(rows, strings):
    """Of the XML of a sheet's rows and of the shared strings."""
    relations = (
        '<Relationship Id="a" Type="x/worksheet" Target="sheet.xml"/>'
        '<Relationship Id="b" Type="x/sharedStrings" Target="/xl/strings.xml"/>'
    )
    return zipped(
        {
            "xl/workbook.xml": '<workbook xmlns:r="r"><sheet name="S" r:id="a"/></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{relations}</Relationships>",
            "xl/sheet.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
            "xl/strings.xml": f"<sst>{strings}</sst>",
        }
    )


def one_string_workbook(text, times=1):
    row = '<row><c t="s"><v>{}</v></c></row>'.format
    return workbook_of(row(0) + row(1) * times, f"<si><t>text</t></si><si><t>{text}</t></si>")


def pdf_of(*pages):
    """Each page is given as its operators, with Helvetica as the font /F."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]>>"
        % (len(pages), b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        content = zlib.compress(b"BT /F 10 Tf 12 TL 50 700 Td %b ET" % _bytes(page))
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 9999 800]/Contents %d 0 R"
            b"/Resources<</Font<</F 3 0 R>>>>>>" % (len(objects) + 2)
        )
        objects.append(
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(content), content)
        )
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, each)
    ending = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return data + table + ending % (len(objects) + 1, len(data))


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


_TEXTS = {
    "text": "{}".format,
    "tsv": "1\tA title\t{}\n".format,
    "csv": "id,title,abstract\n1,A title,{}\n".format,
    "jsonl": '{{"id": "1", "text": "{}"}}\n'.format,
    "pubtator": "1|t|A title\n1|a|{}\n".format,
    "bioc-xml": (
        "<collection><document><id>1</id><passage><offset>0</offset><text>{}</text></passage>"
        "</document></collection>"
    ).format,
    "bioc-json": _bioc_json,
    "pubmed-xml": (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>{}"
        "</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    ).format,
    "medline": "PMID- 1\nTI  - {}\n".format,
    "jats": "<article><body><p>{}</p></body></article>".format,
    "html": "<html><body><p>{}</p></body></html>".format,
    "xlsx": one_string_workbook,
    "ris": "TY  - JOUR\nTI  - A title\nAB  - {}\nER  - \n".format,
    "endnote": "%0 Journal Article\n%T A title\n%X {}\n".format,
    "endnote-xml": "<xml><records><record><abstract>{}</abstract></record></records></xml>".format,
    "wos": "FN Web of Science\nVR 1.0\nPT J\nTI A title\nAB {}\nER\nEF\n".format,
    "refworks": "RT Journal Article\nT1 A title\nAB {}\n".format,
    "bibtex": "@article{{a,\n title = {{A title}},\n abstract = {{{}}}\n}}\n".format,
    "tei": "<TEI><text><body><p>{}</p></body></text></TEI>".format,
    "pdf": lambda text: pdf_of(f"({text}) Tj"),
    "zip": lambda text: zipped({"a.nxml": sample("jats", text)}),
    "tar": lambda text: tarred({"a.zip": zipped({"a.tsv": sample("tsv", text)})}),
}


def sample(format, text):
    """`text` goes in as it is, so its markup is the file's."""
    return _bytes(_TEXTS[format](text))
