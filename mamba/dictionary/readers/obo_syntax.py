"""The syntax of OBO files, versions 1.0 to 1.4, as far as names and links need it.

Published ontologies break the grammar in small ways, such as spaces in cross-references, so this
reads only the lines that it is asked about and is lenient with them.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ESCAPE = re.compile(r"\\(.)")
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*)"([^\[{!]*)')
# A trailing {qualifier="..."} and a "! comment". Chemical names hold braces of their own.
_TRAILER = re.compile(r"(?:\s+\{[\w:.-]+=.*\})?(?:\s+!\s.*)?$")


class Stanza(NamedTuple):
    kind: str  # "Term", "Typedef", or "" for the file's header.
    line: int
    tags: dict[str, list[str]]

    def all(self, tag: str) -> list[str]:
        return self.tags.get(tag, [])

    def first(self, tag: str) -> str:
        values = self.tags.get(tag)
        return unquoted(values[0]) if values else ""


def stanzas(lines: Iterable[str]) -> Iterator[Stanza]:
    """The header, and then each stanza."""
    stanza = Stanza("", 1, {})
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line.startswith("["):
            yield stanza
            stanza = Stanza(line[1:].partition("]")[0], number, {})
        else:
            tag, _, value = line.partition(":")
            if value:
                stanza.tags.setdefault(tag, []).append(value.lstrip())
    yield stanza


def unquoted(value: str) -> str:
    """A tag's value without its qualifiers, comment and escapes."""
    if "{" in value or "!" in value:
        value = _TRAILER.sub("", value, count=1)
    return _unescape(value)


def quoted(value: str) -> tuple[str, list[str]] | None:
    """`"gout" EXACT LAY [PMID:1]` gives `("gout", ["EXACT", "LAY"])`."""
    match = _QUOTED.match(value)
    if match is None:
        return None
    return _unescape(match[1]).strip(), match[2].split()


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: " " if match[1] in "ntW" else match[1], text)
