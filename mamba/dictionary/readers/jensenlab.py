"""JensenLab dictionaries: entities, names, groups and stop lists, as tab-separated files."""

import os
import re
import tempfile
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import IO

from mamba.dictionary import jensenlab_types
from mamba.dictionary.compiler import why_skipped
from mamba.dictionary.copier import AddName, Copier
from mamba.dictionary.readers import FinishedReader, Options
from mamba.dictionary.readers.serials import SerialMap
from mamba.dictionary.records import Listed
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import without_compression
from mamba.tagger import NameRule

_MAX_SERIAL = 2**32 - 1
_TYPE_NUMBER = re.compile(r" *-?[0-9]{1,9} *")
_UNKNOWN_SERIAL = "whose serial is no entity's"
# A serial's value starts as the offset of its entity in the spool. Once the entity is written, it
# is this flag, the position of its type in `_adders`, and 32 bits of handle.
_WRITTEN = 1 << 47
_POSITION = (1 << 15) - 1
_HANDLE = (1 << 32) - 1
_LEFT_OUT = (1 << 48) - 1


class FolderOptions(Options, frozen=True):
    """Each names a file, in place of the one that the source's folder holds."""

    entities: str | None = None
    names: str | None = None
    preferred: str | None = None
    groups: str | None = None
    stopwords: str | None = None
    local_stopwords: str | None = None


def files_ending(folder: Path, ending: str) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if without_compression(path).name.lower().endswith(ending) and path.name[0] != "."
    )


def _copy(source: Vocabulary, options: FolderOptions, copier: Copier) -> bool:
    entities = _one_file(source, options.entities, "entities")
    names = _one_file(source, options.names, "names")
    with tempfile.TemporaryFile(dir=source.workspace.scratch) as spool:
        dictionary = _Dictionary(source, copier, spool)
        dictionary.read_entities(entities)
        dictionary.read_preferred(_files(source, options.preferred, "preferred"))
        has_names = dictionary.copy_names(names)
        for path in _files(source, options.groups, "groups"):
            dictionary.copy_groups(path)
        for path in _files(source, options.stopwords, "global"):
            dictionary.copy_stop_list(path, columns=2)
        for path in _files(source, options.local_stopwords, "local"):
            dictionary.copy_stop_list(path, columns=3)
    return has_names


def _files(source: Vocabulary, location: str | None, kind: str) -> list[Path]:
    if location:
        return [source.fetch(location)]
    if source.location is None:
        return []
    if not source.content.is_dir():
        raise InputError(f"{source.where()} is one file of a JensenLab dictionary; give its folder")
    found = files_ending(source.content, f"{kind}.tsv")
    return [source.fetch(str(path.absolute())) for path in found]


def _one_file(source: Vocabulary, location: str | None, kind: str) -> Path:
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
    """An entity waits in a spool file until its first names come, since one is its preferred."""

    def __init__(self, source: Vocabulary, copier: Copier, spool: IO[bytes]) -> None:
        self._source = source
        self._copier = copier
        self._spool = spool
        self._serials = SerialMap()
        # By the type's cell: its number, its name, and the upper bits of its entities' values.
        self._types: dict[str, tuple[int, str, int]] = {}
        self._adders: list[AddName] = []
        self._positions: dict[str, int] = {}
        self._preferred: SerialMap | None = None  # Offsets in the spool.

    def read_entities(self, path: Path) -> None:
        add, write, types = self._serials.add, self._spool.write, self._types
        offset = 0
        for line, cells in enumerate(self._source.cells(path), 1):
            if (
                len(cells) > 2
                and (serial := _serial(cells[0]))
                and (cells[1] in types or self._learn_type(cells[1]))
                and (identifier := cells[2].strip())
            ):
                add(serial, offset)
                offset += write(f"{line}\t{cells[1]}\t{identifier}\n".encode())
            elif "".join(cells).strip():
                self._skip(path, line, "without a 32-bit serial, a type number and an identifier")
        for offset in self._serials.seal():
            self._spool.seek(offset)
            line = int(self._spool.readline().split(b"\t")[0])
            self._skip(path, line, "whose serial an earlier row has")

    def read_preferred(self, paths: list[Path]) -> None:
        if not paths:
            return
        self._preferred, offset = SerialMap(), self._spool.seek(0, os.SEEK_END)
        for path in paths:
            for line, cells in self._source.rows(path):
                name = cells[1].strip() if len(cells) > 1 else ""
                if (serial := _serial(cells[0])) and name and not any(cells[2:]):
                    self._preferred.add(serial, offset)
                    offset += self._spool.write(f"{name}\n".encode())
                else:
                    self._skip(path, line, "without just a serial and a name")
        if repeats := sum(1 for _ in self._preferred.seal()):
            self._source.leave_out("preferred names of a serial that has one already", repeats)

    def copy_names(self, path: Path) -> bool:
        has_names, plain, line = False, NameRule.NONE, 0
        for digits, group in groupby(self._source.cells(path), itemgetter(0)):
            rows = list(group)
            value = self._written(_serial(digits), rows)
            if value == _LEFT_OUT:
                line += len(rows)
            elif value is None:
                for cells in rows:
                    line += 1
                    if "".join(cells).strip():
                        self._skip(path, line, _UNKNOWN_SERIAL)
            else:
                has_names = True
                handle, add_name = value & _HANDLE, self._adders[value >> 32 & _POSITION]
                for cells in rows:
                    line += 1
                    if len(cells) < 2:
                        self._skip(path, line, "without a name")
                    elif not add_name(handle, cells[1], plain):
                        self._source.warn(why_skipped(cells[1]), line, path)
        for serial in self._serials.serials_below(_WRITTEN):  # Groups need no names.
            self._written(serial, [])
        return has_names

    def copy_groups(self, path: Path) -> None:
        for line, cells in self._source.rows(path):
            child = self._serials.find(_serial(cells[0]))
            parent = self._serials.find(_serial(cells[1])) if len(cells) > 1 else None
            if child is None or parent is None:
                self._skip(path, line, _UNKNOWN_SERIAL)
            elif _LEFT_OUT not in (child[1], parent[1]):
                self._copier.add_group(child[1] & _HANDLE, parent[1] & _HANDLE)

    def copy_stop_list(self, path: Path, columns: int) -> None:
        for line, cells in self._source.rows(path):
            if len(cells) < columns or not cells[0]:
                self._skip(path, line, f"without {columns} tab-separated columns")
                continue
            blocked = cells[columns - 1].strip().lower().startswith(("t", "y", "1"))
            document_id = cells[1].strip() if columns == 3 else None
            self._copier.add_listed(Listed(cells[0], blocked, document_id))

    def _written(self, serial: int, rows: list[list[str]]) -> int | None:
        """The serial's value, after writing its entity if these are its first names."""
        found = self._serials.find(serial)
        if found is None:
            return None
        place, value = found
        if value < _WRITTEN:
            self._spool.seek(value)
            _, digits, identifier = self._spool.readline().decode()[:-1].split("\t")
            number, type_name, flags = self._types[digits]
            name = self._listed_as_preferred(serial) or _preferred_name(rows, identifier)
            organism = jensenlab_types.organism_of(number, identifier)
            handle = self._copier.add_entity(identifier, type_name, name, (), organism, serial, "")
            value = _LEFT_OUT if handle is None else flags | handle
            self._serials.replace(serial, place, value)
        return value

    def _listed_as_preferred(self, serial: int) -> str:
        if not (found := self._preferred and self._preferred.find(serial)):
            return ""
        self._spool.seek(found[1])
        return self._spool.readline().decode()[:-1]

    def _learn_type(self, digits: str) -> bool:
        if not _TYPE_NUMBER.fullmatch(digits):
            return False
        name = jensenlab_types.type_name(int(digits))
        position = self._positions.setdefault(name, len(self._adders))
        if position == len(self._adders):
            self._adders.append(self._copier.name_adder(name))
        self._types[digits] = int(digits), name, _WRITTEN | position << 32
        return True

    def _skip(self, path: Path, line: int, fault: str) -> None:
        self._source.skip(f"row {fault}", line, path)


def _serial(cell: str) -> int:
    """The cell's serial, or 0, which no entity has."""
    try:
        serial = int(cell)
    except ValueError:
        return 0
    return serial if 0 < serial <= _MAX_SERIAL else 0


def _preferred_name(rows: list[list[str]], identifier: str) -> str:
    """The name that a third column ranks 1, or else the first that is not the identifier."""
    first = ""
    for cells in rows:
        if len(cells) > 2 and cells[2] == "1":
            return cells[1]
        if not first and len(cells) > 1 and cells[1] != identifier:
            first = cells[1]
    return first or identifier


JENSENLAB = FinishedReader(_copy, FolderOptions)
