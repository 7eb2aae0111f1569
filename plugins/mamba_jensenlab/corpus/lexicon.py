"""The names and lists that a script has given the Python class, compiled when they are needed."""

import logging
import re
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mamba.dictionary import organism_of, type_name
from mamba.errors import InputError
from mamba.files import StrPath, open_text
from mamba.mentions import Entity
from mamba.tagger import Index, IndexTagger, IndexWriter
from mamba_jensenlab.corpus.dictionary import open_dictionary

_log = logging.getLogger(__name__)

_SKIPPED = "%s, line %d: skipped a row %s"
_UNDECODED = re.compile("[\udc80-\udcff]")

_Names = dict[tuple[str, Entity], None]


class Lexicon:
    """The first dictionary is an index of its own. All else is one layer of edits over it."""

    def __init__(self) -> None:
        self._loaded: list[IndexTagger] = []
        self._added: defaultdict[str, _Names] = defaultdict(dict)  # By their letters.
        self._lists: dict[tuple[str, str | None], bool] = {}
        self._tagger: IndexTagger | None = None
        self._lock = threading.Lock()

    def load_names(self, entities: StrPath, names: StrPath) -> None:
        loaded = open_dictionary(entities=entities, names=names)
        with self._lock:
            self._loaded.append(loaded)
            self._tagger = None

    def load_list(self, path: StrPath, *, per_document: bool) -> None:
        columns = 3 if per_document else 2
        entries = {}
        with open_text(path, errors="surrogateescape") as stream:
            for number, line in enumerate(stream, 1):
                cells = line.rstrip("\n").split("\t")
                if _UNDECODED.search(line):
                    if "\0" in line:  # As all of UTF-16 has.
                        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8")
                    _log.warning(_SKIPPED, path, number, "with bytes that are not UTF-8")
                elif len(cells) >= columns:
                    flag = cells[columns - 1].strip().lower()
                    document_id = cells[1].strip() if per_document else None
                    entries[cells[0], document_id] = flag.startswith(("t", "y", "1"))
                elif line.strip():
                    _log.warning(_SKIPPED, path, number, f"without {columns} tab-separated columns")
        with self._lock:
            self._lists |= entries
            self._tagger = None

    def add_name(self, name: str, entity: Entity) -> None:
        with self._lock:
            self._added[_letters(name)][name, entity] = None
            self._tagger = None

    def set_blocked(self, text: str, document_id: str | None, blocked: bool) -> None:
        with self._lock:
            self._lists[text, document_id] = blocked
            self._tagger = None

    def listing(self, text: str, document_id: str) -> bool | None:
        """Whether a list blocks the text, or None if none has it."""
        return self._lists.get((text, document_id), self._lists.get((text, None)))

    def taggers_for(self, name: str) -> list[IndexTagger]:
        """Between them, they know all that the name means.

        Scripts look each name up before they add it, so this never compiles all the edits.
        """
        with self._lock:
            if self._tagger:
                return [self._tagger]
            alike = self._added.get(_letters(name))
            added = [_compiled(None, partial(_write_names, alike))] if alike else []
            return self._loaded + added

    def tagger(self) -> IndexTagger:
        with self._lock:
            if self._tagger is None:
                base = self._loaded[0] if self._loaded else None
                is_edited = self._loaded[1:] or self._added or self._lists
                self._tagger = base if base and not is_edited else _compiled(base, self._write)
            return self._tagger

    def _write(self, writer: IndexWriter) -> None:
        for other in self._loaded[1:]:
            handles = {old: writer.add_entity(*entity) for old, entity in other.index.entities()}
            for old, name, *_ in other.index.names():
                writer.add_name(handles[old], name)
        _write_names({each: None for names in self._added.values() for each in names}, writer)
        for (text, document_id), blocked in self._lists.items():
            (writer.block if blocked else writer.allow)(text, document_id)


def _compiled(base: IndexTagger | None, write: Callable[[IndexWriter], None]) -> IndexTagger:
    # The mapping outlives the file.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edits.mdx")
        with IndexWriter(path, "jensenlab", edits_to=base.index if base else None) as writer:
            write(writer)
        return base.with_edits(Index(path)) if base else IndexTagger(path)


def _write_names(names: _Names, writer: IndexWriter) -> None:
    handles: dict[Entity, int] = {}
    for name, entity in names:
        if entity not in handles:
            handles[entity] = writer.add_entity(*entity)
        writer.add_name(handles[entity], name)


def entity_of(entity_type: int, identifier: str, serial: int) -> Entity:
    organism = organism_of(entity_type, identifier)
    return Entity(identifier, type_name(entity_type), identifier, (), organism, serial)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
