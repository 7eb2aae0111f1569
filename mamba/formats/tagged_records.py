"""Records whose lines each start with a field's tag, as in RIS.

rispy holds a whole file, and drops a second abstract and a record that lacks its end, in silence.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mamba.formats.columns import is_prose
from mamba.formats.references import Fields
from mamba.formats.source import InputStream


class Tagging(NamedTuple):
    #: Its groups are the tag and what stands between that and the value.
    field: re.Pattern[str]
    first: str
    last: str | None
    #: Tags of the file, and not of a record.
    outer: tuple[str, ...] = ()


def tagged_records(source: InputStream, tagging: Tagging) -> Iterator[Fields]:
    fields: dict[str, list[list[str]]] = {}
    value: list[str] = []
    gap, stray, is_found, first_text = 0, 0, False, 0
    for number, line in source.lines():
        if not line or line.isspace():
            continue
        first_text = first_text or number
        start = tagging.field.match(line)
        # An abstract may go on with "HR - 0.5", which is spaced unlike the record's tags.
        is_mark = start and start[1] in (tagging.first, tagging.last)
        if not start or (fields and len(start[2]) < gap and not is_mark):
            if fields:
                value.append(line.strip())
            elif not stray and "://" not in line and is_prose(line):  # Ovid puts links here.
                stray = number
            continue
        is_found = True
        if fields and start[1] in (tagging.first, tagging.last):
            yield _joined(fields)
            fields = {}
        if start[1] != tagging.last and start[1] not in tagging.outer:
            gap = gap if fields else len(start[2])
            fields.setdefault(start[1], []).append(value := [line[start.end() :].strip()])
    if fields:
        yield _joined(fields)
        if tagging.last:
            source.note(f"the last record has no end ({tagging.last}); the file may be cut short")
    if first_text and not is_found:
        raise source.error(first_text, f"expected records that start with {tagging.first}")
    if stray:
        source.note(f"did not read the prose outside the records, as in line {stray}")


def _joined(fields: dict[str, list[list[str]]]) -> Fields:
    return {tag: [" ".join(lines).strip() for lines in values] for tag, values in fields.items()}
