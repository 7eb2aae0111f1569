"""The starter's hierarchy as it is shipped: tab-separated lines, compressed with xz.

    N  id  type  name          an entity without names
    P  id  parent  parent...   an entity's direct parents
    O  id  human gene's id     a gene's human ortholog

Every id is an entity's own, in the names file or on an N line.
"""

import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path

from mamba.dictionary.records import Heading, Ortholog, Parents, Relation
from mamba.dictionary.shipped import lines_of
from mamba.errors import InputError
from mamba.files import atomic_write

_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 8 << 20, "lc": 4, "pb": 0}]


def write_relations(path: Path, records: Iterable[Relation]) -> None:
    with (
        atomic_write(path) as stream,
        lzma.LZMAFile(stream, "w", check=lzma.CHECK_SHA256, filters=_FILTERS) as lines,
    ):
        lines.writelines(("\t".join(_cells(record)) + "\n").encode() for record in records)


def read_relations(path: Path) -> Iterator[Relation]:
    for number, line in enumerate(lines_of(path), 1):
        match line.split("\t"):
            case ["P", identifier, *parents]:
                yield Parents(identifier, parents)
            case ["O", identifier, human]:
                yield Ortholog(identifier, human)
            case ["N", identifier, type_name, name]:
                yield Heading(identifier, type_name, name)
            case _:
                raise InputError(f"{path}, line {number}, is no relation; reinstall mamba-ner")


def _cells(record: Relation) -> list[str]:
    if isinstance(record, Parents):
        return ["P", record.id, *record.parents]
    return ["O" if isinstance(record, Ortholog) else "N", *record]
