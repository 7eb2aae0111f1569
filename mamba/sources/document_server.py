"""A BeCalm document server: a JSON list of ids in, JSON or TSV out."""

import json
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from mamba.sources.records import Record
from mamba.sources.settings import NcbiSettings
from mamba.sources.source import BadReplyError, DocumentSource, Query

# Indented with tabs, a web page or JSON that was cut short would pass for TSV.
_NOT_TSV = re.compile(r'\s*(<!doctype|<html|<\?xml|\[\s*\{|\{\s*")', re.IGNORECASE)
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

    def parse(self, body: bytes) -> list[Record]:
        text = body.decode("utf-8-sig", errors="replace")
        try:
            entries = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            entries = None
        if isinstance(entries, list) or entries == {}:
            return [_from_json(entry) for entry in entries if _has_id(entry)]
        if _has_id(entries):
            return [_from_json(entries)]
        if _NOT_TSV.match(text) or (text.strip() and "\t" not in text):
            raise BadReplyError("sent neither JSON nor TSV documents")
        # Not splitlines: U+2028 and its like are text.
        rows = (line.split("\t", 2) for line in text.replace("\r", "\n").split("\n"))
        return [Record.titled(row[0], row[1], "".join(row[2:])) for row in rows if len(row) > 1]


def _has_id(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("externalId"), str | int)


def _from_json(entry: dict[str, Any]) -> Record:
    abstract = _text(entry.get("text")) or _text(entry.get("abstractText"))
    return Record.titled(str(entry["externalId"]), _text(entry.get("title")), abstract)


def _text(value: object) -> str:
    """Half a surrogate pair could not be sent on; its replacement keeps every offset."""
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
