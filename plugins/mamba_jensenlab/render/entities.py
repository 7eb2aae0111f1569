"""The replies of GetEntities and ResolveName."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from mamba.errors import InputError
from mamba.formats import one_line, without_inline_markup, xml_escaped
from mamba_jensenlab.render import Candidate, Mentions

# All that `str.splitlines` splits at.
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NAMESPACES = (
    'xmlns="Reflect" xmlns:xsd="http://www.w3.org/2001/XMLSchema" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
)

Resolved = Iterable[tuple[str, Sequence[Candidate]]]
#: The entities of one name, in a layout: about a piece for each.
Written = tuple[str, ...]


class Layout(ABC):
    """One format of GetEntities. Entities are written apart, so that they can be kept so."""

    @abstractmethod
    def entities(self, candidates: Iterable[Candidate]) -> Written: ...

    @abstractmethod
    def reply(
        self, names: Sequence[str], counts: Iterable[int], entities: Iterable[Written]
    ) -> str:
        """Takes three columns, with a row for each distinct matched text."""


class _Table(Layout):
    def __init__(self, separator: str) -> None:
        self._separator = separator

    def entities(self, candidates: Iterable[Candidate]) -> Written:
        """The end of each row. Joined by a name, they are that name's rows."""
        rows = (("", str(each[0]), self._guarded(str(each[1]))) for each in candidates)
        return ("", *(f"{self._separator.join(row)}\n" for row in rows))

    def reply(
        self, names: Sequence[str], counts: Iterable[int], entities: Iterable[Written]
    ) -> str:
        # Few names need guarding, and one look at all is far cheaper than one at each.
        whole = " ".join(names)
        if self._separator not in whole and whole.isprintable():
            return "".join(map(str.join, names, entities))[:-1]
        named = zip(map(self._guarded, names), entities, strict=True)
        return "".join(dict.fromkeys(name + end for name, ends in named for end in ends[1:]))[:-1]

    def _guarded(self, field: str) -> str:
        field = _LINE_BREAK.sub(" ", field)
        return f'"{field}"' if self._separator in field else field


class _Xml(Layout):
    def entities(self, candidates: Iterable[Candidate]) -> Written:
        return tuple(
            f'<entity><type xsi:type="xsd:int">{each[0]}</type>'
            f'<identifier xsi:type="xsd:string">{xml_escaped(str(each[1]))}</identifier></entity>'
            for each in candidates
        )

    def reply(
        self, names: Sequence[str], counts: Iterable[int], entities: Iterable[Written]
    ) -> str:
        whole = "".join(names)
        escaped = names if xml_escaped(whole) == whole else map(xml_escaped, names)
        items = [
            f'<item><name xsi:type="xsd:string">{name}</name>'
            f'<count xsi:type="xsd:int">{count}</count><entities>{written}</entities></item>'
            for name, count, written in zip(escaped, counts, map("".join, entities), strict=True)
        ]
        return "".join(_document("GetEntitiesResponse", items))


XML = _Xml()
_LAYOUTS = {"xml": XML, "tsv": _Table("\t"), "csv": _Table(","), "ssv": _Table(";")}


def layout_named(name: str) -> Layout:
    if layout := _LAYOUTS.get(name.lower()):
        return layout
    raise InputError(f"format must be xml, tsv, csv or ssv, not {name[:40]!r}")


def entities_reply(text: str, mentions: Mentions, format: str = "xml") -> str:
    """Each distinct matched text with its entities, in the order of first occurrence."""
    layout = layout_named(format)
    names = [without_inline_markup(text[start:end]) for start, end, _ in mentions]
    counts = Counter(names)
    meanings = {name: mention[2] for name, mention in zip(names, mentions, strict=True)}
    distinct = (dict.fromkeys(tuple(each[:2]) for each in found) for found in meanings.values())
    return layout.reply(list(counts), counts.values(), map(layout.entities, distinct))


def resolved_tsv(names: Resolved) -> Iterator[str]:
    return (
        f"{one_line(name)}\t{candidate[0]}\t{candidate[1]}\n"
        for name, candidates in names
        for candidate in candidates
    )


def resolved_xml(names: Resolved) -> Iterator[str]:
    items = (
        f'<item><name xsi:type="xsd:string">{xml_escaped(name)}</name>'
        f"<entities>{''.join(XML.entities(candidates))}</entities></item>"
        for name, candidates in names
    )
    return _document("ResolveNameResponse", items)


def _document(root: str, items: Iterable[str]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?><{root} {_NAMESPACES}><items>'
    yield from items
    yield f"</items></{root}>"
