"""JensenLab dictionaries: entities, names, groups and stop lists, as tab-separated files."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import IO

from mamba.dictionary import jensenlab_types
from mamba.dictionary.compiler import why_skipped
from mamba.dictionary.copier import Copier
from mamba.dictionary.readers import FinishedReader, Options
from mamba.dictionary.readers.serials import SerialMap
from mamba.dictionary.records import Listed
from mamba.dictionary.source import Source
from mamba.errors import InputError
from mamba.files import without_compression
from mamba.tagger import Entity

_MAX_SERIAL = 2**32 - 1
_WARNINGS_OF_A_KIND = 20
# A serial's value starts as the offset of its entity in the spool. Once the entity is written, it
# is this flag, the position of its type in `_types`, and 32 bits of handle.
_WRITTEN = 1 << 47
_LEFT_OUT = (1 << 48) - 1


class JensenLabOptions(Options, frozen=True):
    """Each names a file, in place of the one that the source's folder holds."""

    entities: str | None = None
    names: str | None = None
    groups: str | None = None
    stopwords: str | None = None
    local_stopwords: str | None = None


def files_ending(folder: Path, ending: str) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if without_compression(path).name.lower().endswith(ending) and path.name[0] != "."
    )


def _copy(source: Source, options: JensenLabOptions, copier: Copier) -> None:
    entities = _one_file(source, options.entities, "entities")
    names = _one_file(source, options.names, "names")
    with tempfile.TemporaryFile(dir=source.workspace.scratch) as spool:
        dictionary = _Dictionary(source, copier, spool)
        dictionary.read_entities(entities)
        dictionary.copy_names(names)
        for path in _files(source, options.groups, "groups"):
            dictionary.copy_groups(path)
        for path in _files(source, options.stopwords, "global"):
            dictionary.copy_stop_list(path, columns=2)
        for path in _files(source, options.local_stopwords, "local"):
            dictionary.copy_stop_list(path, columns=3)
        dictionary.count_unreported()


def _files(source: Source, location: str | None, kind: str) -> list[Path]:
    if location:
        return [source.fetch(location)]
    if source.location is None:
        return []
    if not source.content.is_dir():
        raise InputError(f"{source.where()} is one file of a JensenLab dictionary; give its folder")
    found = files_ending(source.content, f"{kind}.tsv")
    return [source.fetch(str(path.absolute())) for path in found]


def _one_file(source: Source, location: str | None, kind: str) -> Path:
    found = _files(source, location, kind)
    if not found:
        raise InputError(f"{source.where()} has no *{kind}.tsv")
    if len(found) > 1:
        raise InputError(
            f"{source.where()} has both {found[0].name} and {found[1].name}; "
            f"move one away, or choose with a recipe's key `{kind}`"
        )
    return found[0]


class _Dictionary:
    """Entities wait in a spool file until their first names come, as the best is their own."""

    def __init__(self, source: Source, copier: Copier, spool: IO[bytes]) -> None:
        self._source = source
        self._copier = copier
        self._spool = spool
        self._serials = SerialMap()
        self._types: list[str] = []
        self._type_positions: dict[int, int] = {}
        self._faults: Counter[tuple[Path, str]] = Counter()

    def read_entities(self, path: Path) -> None:
        offset = 0
        for serial, line, cells in self._rows(path, 3):
            number, identifier = cells[1].strip(), cells[2].strip()
            if not (number.removeprefix("-").isdecimal() and len(number) < 10 and identifier):
                self._skip(path, line, "without a numeric type and an identifier")
                continue
            self._serials.add(serial, offset)
            offset += self._spool.write(f"{line}\t{number}\t{identifier}\n".encode())
        for offset in self._serials.seal():
            self._spool.seek(offset)
            line = int(self._spool.readline().split(b"\t")[0])
            self._skip(path, line, "whose serial an earlier row has")

    def copy_names(self, path: Path) -> None:
        add_name = self._copier.add_name
        for serial, group in groupby(self._rows(path, 2), itemgetter(0)):
            rows = list(group)
            value = self._written(serial, rows)
            if value is None:
                for _, line, _ in rows:
                    self._skip(path, line, "whose serial is no entity's")
            elif value != _LEFT_OUT:
                handle, type_name = value & _MAX_SERIAL, self._types[(value - _WRITTEN) >> 32]
                for _, line, cells in rows:
                    if not add_name(handle, type_name, cells[1]):
                        self._source.warn(why_skipped(cells[1]), line, path)
        for serial in self._serials.serials_below(_WRITTEN):  # Groups need no names.
            self._written(serial, [])

    def copy_groups(self, path: Path) -> None:
        for serial, line, cells in self._rows(path, 2):
            child, parent = self._serials.find(serial), self._serials.find(_serial(cells[1]))
            if child is None or parent is None:
                self._skip(path, line, "whose serial is no entity's")
            elif _LEFT_OUT not in (child[1], parent[1]):
                self._copier.add_group(child[1] & _MAX_SERIAL, parent[1] & _MAX_SERIAL)

    def copy_stop_list(self, path: Path, columns: int) -> None:
        for line, cells in self._source.rows(path):
            if len(cells) < columns or not cells[0]:
                self._skip(path, line, f"without {columns} tab-separated columns")
                continue
            blocked = cells[columns - 1].strip().lower().startswith(("t", "y", "1"))
            document_id = cells[1].strip() if columns == 3 else None
            self._copier.add_listed(Listed(cells[0], blocked, document_id))

    def count_unreported(self) -> None:
        for (path, fault), count in self._faults.items():
            if count > _WARNINGS_OF_A_KIND:
                more = count - _WARNINGS_OF_A_KIND
                self._source.warn(f"skipped {more:,} more rows {fault}", path=path)

    def _written(self, serial: int, rows: list[tuple[int, int, list[str]]]) -> int | None:
        """The serial's value, after writing its entity if these are its first names."""
        found = self._serials.find(serial)
        if found is None:
            return None
        place, value = found
        if value < _WRITTEN:
            self._spool.seek(value)
            _, digits, identifier = self._spool.readline()[:-1].decode().split("\t")
            number = int(digits)
            position = self._type_positions.get(number)
            if position is None:
                position = self._type_positions[number] = self._type_position(number)
            name = _preferred_name(rows, identifier)
            organism = jensenlab_types.organism_of(number, identifier)
            entity = Entity(identifier, self._types[position], name, (), organism, serial, "")
            handle = self._copier.add_entity(entity)
            value = _LEFT_OUT if handle is None else _WRITTEN | position << 32 | handle
            self._serials.replace(serial, place, value)
        return value

    def _type_position(self, number: int) -> int:
        name = jensenlab_types.type_name(number)
        if name not in self._types:
            self._types.append(name)
        return self._types.index(name)

    def _rows(self, path: Path, columns: int) -> Iterator[tuple[int, int, list[str]]]:
        for line, cells in self._source.rows(path):
            if len(cells) < columns:
                self._skip(path, line, f"without {columns} tab-separated columns")
            elif serial := _serial(cells[0]):
                yield serial, line, cells
            else:
                self._skip(path, line, f"without a serial from 1 to {_MAX_SERIAL}")

    def _skip(self, path: Path, line: int, fault: str) -> None:
        # People pair a few entities with all the names, so one fault can come a million times.
        self._faults[path, fault] += 1
        if self._faults[path, fault] <= _WARNINGS_OF_A_KIND:
            self._source.warn(f"skipped a row {fault}", line, path)


def _serial(cell: str) -> int:
    """The cell's serial, or 0, which no entity has."""
    try:
        serial = int(cell)
    except ValueError:
        return 0
    return serial if 0 < serial <= _MAX_SERIAL else 0


def _preferred_name(rows: list[tuple[int, int, list[str]]], identifier: str) -> str:
    """The name that a third column ranks 1, or else the first that is not the identifier."""
    first = ""
    for _, _, cells in rows:
        if len(cells) > 2 and cells[2] == "1":
            return cells[1]
        if not first and cells[1] != identifier:
            first = cells[1]
    return first or identifier


JENSENLAB = FinishedReader(_copy, JensenLabOptions)
