"""HTML: the text that a page shows in, and a page with the names highlighted out."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from lxml import etree

from mamba.document import Document
from mamba.formats.characters import joined, xml_escaped
from mamba.formats.markup import Blocks, collapsed
from mamba.formats.source import InputStream
from mamba.formats.visibility import is_block, is_hidden, is_note_link, is_raised
from mamba.formats.writer import FlatWriter
from mamba.mentions import Match

_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def read(source: InputStream) -> Iterator[Document]:
    page = _Page()
    target: Any = page
    if markup := _markup(source):
        parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
        etree.fromstring(markup.replace("\0", "").encode(), parser)
    metadata = {"title": page.title} if page.title else {}
    yield Document.from_sections(source.stem, page.blocks.parts, metadata)


def _markup(source: InputStream) -> str:
    """A page is UTF-8 unless it says otherwise."""
    data = source.stream.read()
    declared = _CHARSET.search(data, 0, 4096)
    encoding = declared[1].decode().lower() if declared else "utf-8"
    # As in a browser: these labels mean windows-1252, and a label that can be read is not UTF-16.
    if encoding in ("iso-8859-1", "latin1", "us-ascii"):
        encoding = "windows-1252"
    if encoding.startswith("utf") or data.startswith(codecs.BOM_UTF8):
        return source.as_text(data)
    try:
        # Encoding again refuses the lone surrogates that a label such as `unicode_escape` gives.
        return data.decode(encoding).encode().decode()
    except (LookupError, UnicodeError):
        raise source.error(None, f"cannot be read as {encoding}; save the file as UTF-8") from None


class _Page:
    """Takes the parser's events. No tree is built, so no depth of unclosed tags loses text."""

    def __init__(self) -> None:
        self.blocks = Blocks()
        self.title = ""
        self._title_pieces: list[str] | None = None
        self._depth = self._hidden_depth = 0
        self._raised: list[int] = []  # The depths of the open superscripts.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if tag == "title" and not self.title:
            self._title_pieces = []
        if self._hidden_depth or is_hidden(tag, attributes):
            self._hidden_depth += 1
        elif is_block(tag):
            self.blocks.end_block("body")
        elif tag in ("br", "img", "input"):
            self.blocks.add(" ")
        elif is_raised(tag, attributes):
            self.blocks.superscript(True)
            self._raised.append(self._depth)
        elif is_note_link(tag, attributes):
            self.blocks.link(True)

    def end(self, tag: str) -> None:
        if self._raised and self._raised[-1] == self._depth:
            self._raised.pop()
            self.blocks.superscript(False)
        elif tag == "a" and not self._hidden_depth:
            self.blocks.link(False)
        self._depth -= 1
        if self._title_pieces is not None:
            self.title, self._title_pieces = collapsed("".join(self._title_pieces)), None
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif is_block(tag):
            self.blocks.end_block("body")

    def data(self, text: str) -> None:
        if self._title_pieces is not None:
            self._title_pieces.append(text)
        elif not self._hidden_depth:
            self.blocks.add(text)

    def close(self) -> None:
        self.blocks.end_block("body")


_HEADER = b"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Annotated documents</title>
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.7 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
article + article { border-top: 1px solid #8886; margin-top: 2rem }
h2 { font-size: .85rem; opacity: .7 }
p { white-space: pre-wrap; overflow-wrap: anywhere }
p.title { font-size: 1.15rem; font-weight: 600 }
mark { --hue: 60; color: inherit; background: hsl(var(--hue) 80% 50% / .25); border-radius: .2em }
mark[data-label]::after { content: attr(data-label); font-size: .55em; margin: 0 .3em; opacity: .8 }
mark[data-type=GENE] { --hue: 215 }
mark[data-type=CHEMICAL] { --hue: 35 }
mark[data-type=ORGANISM] { --hue: 130 }
mark[data-type=DISEASE] { --hue: 0 }
mark[data-type=TISSUE_AND_ORGAN] { --hue: 285 }
mark[data-type=SUBCELLULAR_STRUCTURE] { --hue: 180 }
</style>
</head>
<body>
"""


class FormatWriter(FlatWriter):
    extension = ".html"
    media_type = "text/html; charset=utf-8"
    bytes_per_value = 100
    header = _HEADER
    footer = b"</body>\n</html>\n"

    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes:
        heading = f"<article>\n<h2>{xml_escaped(document.id)}</h2>\n"
        return joined(chain([heading], _paragraphs(document, list(matches)), ["</article>\n"]))


def _paragraphs(document: Document, matches: list[Match]) -> Iterator[str]:
    """The text is cut wherever a mention starts or ends, so mentions may nest or cross."""
    starting: dict[int, list[Match]] = {}
    for match in matches:
        starting.setdefault(match.start, []).append(match)
    names = {section.start: section.name for section in document.sections}
    cuts = {0, len(document.text), *names, *starting, *(match.end for match in matches)}
    active: list[Match] = []
    for start, end in pairwise(sorted(cuts)):
        if start in names or not start:
            yield "</p>\n" if start else ""
            yield '<p class="title">' if names.get(start) == "title" else "<p>"
        if active:
            active = [match for match in active if match.end > start]
        if start in starting:
            active += [match for match in starting[start] if match.end > start]
        text = xml_escaped(document.text[start:end])
        yield f"<mark {_attributes(active, end)}>{text}</mark>" if active else text
    yield "</p>\n" if document.text else ""


def _attributes(matches: list[Match], end: int) -> str:
    type_ = xml_escaped(matches[-1].type)
    label = xml_escaped(" ".join([match.type for match in matches if match.end == end]))
    title = xml_escaped("\n".join(map(_described, matches)))
    shown = (type_ and f'data-type="{type_}" ') + (label and f'data-label="{label}" ')
    return f'{shown}title="{title}"'


def _described(match: Match) -> str:
    score = "" if match.score is None else f"(score {match.score})"
    return " ".join(filter(None, (f"{match.type}:", match.name, *match.ids, score)))
