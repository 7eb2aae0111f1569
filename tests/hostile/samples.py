"""A small file of every input format, around any text. A new format needs one here."""

import json


def _bioc_json(text):
    passages = [{"offset": 0, "text": "TEXT"}]
    return json.dumps({"documents": [{"id": "1", "passages": passages}]}).replace("TEXT", text)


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
}


def sample(format, text):
    """`text` goes in as it is, so its markup is the file's."""
    content = _TEXTS[format](text)
    return content.encode() if isinstance(content, str) else content
