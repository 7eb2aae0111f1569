"""The replies of GetEntities and ResolveName."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mamba.errors import InputError
from mamba.formats.characters import one_line, xml_escaped
from mamba_jensenlab.render import Candidate, Mentions

_SEPARATORS = {"tsv": "\t", "csv": ",", "ssv": ";"}
# All that `str.splitlines` splits at.
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NAMESPACES = (
    'xmlns="Reflect" xmlns:xsd="http://www.w3.org/2001/XMLSchema" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
)

Resolved = Iterable[tuple[str, Sequence[Candidate]]]


def checked_format(name: str) -> str:
    lower = name.lower()
    if lower != "xml" and lower not in _SEPARATORS:
        raise InputError(f"format must be xml, tsv, csv or ssv, not {name[:40]!r}")
    return lower


def entities_reply(text: str, mentions: Mentions, format: str = "xml") -> str:
    """Each distinct matched text with its entities, in the order of first occurrence."""
    separator = _SEPARATORS.get(checked_format(format))
    return _table(text, mentions, separator) if separator else _counted_items(text, mentions)


def resolved_tsv(names: Resolved) -> str:
    return "".join(
        f"{one_line(name)}\t{candidate[0]}\t{candidate[1]}\n"
        for name, candidates in names
        for candidate in candidates
    )


def resolved_xml(names: Resolved) -> str:
    return _xml("ResolveNameResponse", (_item(name, "", found) for name, found in names))


def _table(text: str, mentions: Mentions, separator: str) -> str:
    rows = [
        f"{text[start:end]}{separator}{each[0]}{separator}{each[1]}"
        for start, end, candidates in mentions
        for each in candidates
    ]
    # Few fields need guarding, and one look at the whole is far cheaper than one at each.
    whole = " ".join(rows)
    if whole.count(separator) != 2 * len(rows) or len(f"{whole}.".splitlines()) > 1:
        rows = [
            separator.join(
                _guarded(str(field), separator) for field in (text[start:end], *each[:2])
            )
            for start, end, candidates in mentions
            for each in candidates
        ]
    return "\n".join(dict.fromkeys(rows))


def _guarded(field: str, separator: str) -> str:
    field = _LINE_BREAK.sub(" ", field)
    return f'"{field}"' if separator in field else field


def _counted_items(text: str, mentions: Mentions) -> str:
    counts = Counter([text[start:end] for start, end, _ in mentions])
    entities: dict[str, dict[Candidate, None]] = {name: {} for name in counts}
    for start, end, candidates in mentions:
        known = entities[text[start:end]]
        for candidate in candidates:
            known[candidate[0], candidate[1]] = None
    items = (
        _item(name, f'<count xsi:type="xsd:int">{count}</count>', entities[name])
        for name, count in counts.items()
    )
    return _xml("GetEntitiesResponse", items)


def _item(name: str, count: str, candidates: Iterable[Candidate]) -> str:
    entities = [
        f'<entity><type xsi:type="xsd:int">{candidate[0]}</type>'
        f'<identifier xsi:type="xsd:string">{xml_escaped(str(candidate[1]))}</identifier></entity>'
        for candidate in candidates
    ]
    return (
        f'<item><name xsi:type="xsd:string">{xml_escaped(name)}</name>{count}'
        f"<entities>{''.join(entities)}</entities></item>"
    )


def _xml(root: str, items: Iterable[str]) -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>'
        f"<{root} {_NAMESPACES}><items>{''.join(items)}</items></{root}>"
    )
