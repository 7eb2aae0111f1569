"""A BeCalm document server: a JSON list of ids in, JSON or TSV out."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec.structs import replace

from mamba.budget import decoded_cost, hold, json_cost
from mamba.sources.records import Missing, Record
from mamba.sources.settings import NcbiSettings
from mamba.sources.source import BadReplyError, DocumentSource, Query

# Indented with tabs, a web page or JSON that was cut short would pass for TSV.
_NOT_TSV = re.compile(r'\s*(<!doctype|<html|<\?xml|\[\s*\{|\{\s*")', re.IGNORECASE)
_MAY_BE_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\[{]")
_JSON = re.compile(_MAY_BE_JSON.pattern + rb'\s*[\]{}"]')
# Only CR and LF break lines: U+2028 and its like are text.
_FIRST_FIELD = r"([^\t\r\n]{1,1000}+)(?:(\t)|(?![^\r\n]))"
_ROW_START = re.compile(r"[\r\n]" + _FIRST_FIELD)
_ROW_START_WITHOUT_CR = re.compile(r"\n" + _FIRST_FIELD)  # One character is found much faster.
_ROW_BYTES = 800
_REPLACEMENTS = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
_SURROGATE = re.compile("[\ud800-\udfff]")


class DocumentServer(DocumentSource, frozen=True):
    url: str
    key: str = "abstracts"  # The name of the list of ids.
    trusted: bool = False

    def address(self, ncbi: NcbiSettings) -> str:
        return self.url

    def is_trusted(self) -> bool:
        return self.trusted

    def query(self, ids: Sequence[str], ncbi: NcbiSettings) -> Query:
        return Query(msgspec.json.encode({self.key: ids}), "application/json")

    def parse(self, body: bytes, asked: Collection[str] = ()) -> list[Record | Missing]:
        size = decoded_cost(body)
        hold("the document server's reply", 4 * size + _ROW_BYTES * sum(map(body.count, b"\r\n")))
        try:
            text, is_utf8 = body.decode("utf-8-sig"), True
        except UnicodeDecodeError:
            text, is_utf8 = body.decode("utf-8-sig", errors="surrogateescape"), False
        entries: Any = None
        if _MAY_BE_JSON.match(body):
            hold("the document server's reply", max(0, json_cost(body) - size))
            with suppress(ValueError, RecursionError):
                entries = json.loads(text, strict=False)
        if isinstance(entries, list) or entries == {}:
            found = [_from_json(entry) for entry in entries if _has_id(entry)]
        elif _has_id(entries):
            found = [_from_json(entries)]
        elif _NOT_TSV.match(text) or (text.strip() and "\t" not in text):
            raise BadReplyError("sent neither JSON nor TSV documents")
        else:
            found = list(_from_tsv(text, asked))
        return [_encodable(document, is_utf8) for document in found]

    def shows_its_end(self, body: bytes) -> bool:
        return not body or body.endswith((b"\n", b"\r")) or bool(_JSON.match(body))


def _from_tsv(text: str, asked: Collection[str]) -> Iterator[Record]:
    """Nothing is escaped, so a line break ends a row only where the next line starts with an id."""
    text = "\n" + text
    starts = [
        found
        for found in (_ROW_START if "\r" in text else _ROW_START_WITHOUT_CR).finditer(text)
        if found[1] in asked or (found[2] and " " not in found[1] and found[0][0] == "\n")
    ]
    for row, following in zip_longest(starts, starts[1:]):
        fields = text[row.end() : following.start() if following else None].rstrip("\r\n")
        title, _, abstract = fields.partition("\t")
        record = Record.titled(row[1], title, abstract)
        if not row[2]:
            continue
        if asked and following and following[1] not in asked:
            record = record.with_warning("the next line had an unknown id, and may be its text")
        yield record


def _has_id(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("externalId"), str | int)


def _from_json(entry: dict[str, Any]) -> Record | Missing:
    id, title = str(entry["externalId"]), entry.get("title") or ""
    abstract = entry.get("text") or entry.get("abstractText") or ""
    if not (isinstance(title, str) and isinstance(abstract, str)):
        return Missing(id, "the document server sent a title or text that is not a string")
    return Record.titled(id, title, abstract)


def _encodable(document: Record | Missing, is_utf8: bool) -> Record | Missing:
    if isinstance(document, Missing) or document.text.isascii():
        return document
    if not _SURROGATE.search(document.text):
        return document
    if not is_utf8:
        return Missing(document.id, "the document server sent text that is not UTF-8")
    # Half a surrogate pair could not be sent on; its replacement keeps every offset.
    return replace(document, text=document.text.translate(_REPLACEMENTS))
