"""The starter as it is shipped: records before respellings, one a line, compressed with xz.

The first line is JSON: the format, its version and the sources. The others are tab-separated:

    D  text  type                                            a dropped name
    L  text  1 to block or 0 to allow  document id           an entry of a list
    C  id  type  name  organism  xrefs  note  name  name...  an entity

Each name starts with two hex digits, for its rules and its prior, and is empty after
them if it is the preferred name.
"""

import json
import lzma
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from mamba.dictionary.records import Dropped, Entry, Listed, Name, NamedEntity
from mamba.dictionary.shipped import lines_of
from mamba.errors import InputError
from mamba.files import atomic_write
from mamba.tagger import NameRule

_FORMAT = "mamba-names"
_VERSION = 2
_AS_GIVEN = 8  # In place of NameRule.OWN, which no name of the starter has.
_CONDITIONS = {
    f"{bits:x}{prior:x}": (NameRule(bits & ~_AS_GIVEN), bits >= _AS_GIVEN, prior)
    for bits in range(16)
    for prior in range(16)
}
# Text has no alignment for the position bits to exploit. Reading needs the dictionary's 32 MB.
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 32 << 20, "lc": 4, "pb": 0}]
# A named tuple's own constructor takes twice as long, and the starter has two million.
_new = tuple.__new__


def write_names(path: Path, records: Iterable[Entry], sources: Sequence[Mapping[str, Any]]) -> None:
    header = {"format": _FORMAT, "version": _VERSION, "sources": list(sources)}
    with (
        atomic_write(path) as stream,
        lzma.LZMAFile(stream, "w", check=lzma.CHECK_SHA256, filters=_FILTERS) as lines,
    ):
        lines.write(f"{json.dumps(header)}\n".encode())
        lines.writelines(("\t".join(_cells(record)) + "\n").encode() for record in records)


@contextmanager
def read_names(path: Path) -> Iterator[tuple[Iterator[Entry], list[dict[str, Any]]]]:
    """The records, and the sources that they came from."""
    with closing(lines_of(path)) as lines:
        header = json.loads(next(lines, ""))
        if (header.get("format"), header.get("version")) != (_FORMAT, _VERSION):
            raise InputError(
                f"{path} has version {header.get('version')} of the names format, "
                f"and this release reads version {_VERSION}; reinstall mamba-ner"
            )
        yield map(_record, lines), header["sources"]


def _cells(record: Entry) -> list[str]:
    match record:
        case Dropped(text, type_name):
            return ["D", text, type_name]
        case Listed(text, blocked, document_id):
            return ["L", text, str(int(blocked)), document_id or ""]
        case NamedEntity(identifier, type_name, preferred, names, xrefs, organism, note):
            cells = ["C", identifier, type_name, preferred, str(organism), " ".join(xrefs), note]
            for text, rules, as_given, prior in names:
                digits = f"{rules.value | as_given * _AS_GIVEN:x}{prior:x}"
                cells.append(digits if text == preferred else digits + text)
            return cells
    raise InputError("edits can only be compiled into an index")


def _record(line: str) -> Entry:
    cells = line.split("\t")
    if cells[0] == "D":
        return Dropped(*cells[1:])
    if cells[0] == "L":
        return Listed(cells[1], cells[2] == "1", cells[3] or None)
    _, identifier, type_name, preferred, organism, xrefs, note = cells[:7]
    names = []
    for cell in cells[7:]:
        rules, as_given, prior = _CONDITIONS[cell[:2]]
        names.append(_new(Name, (cell[2:] or preferred, rules, as_given, prior)))
    fields = identifier, type_name, preferred, names, xrefs.split(), int(organism), note
    return _new(NamedEntity, fields)
