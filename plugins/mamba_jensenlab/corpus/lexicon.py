"""The names and lists that a script has given the Python class, compiled when they are needed."""

import logging
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

from mamba.dictionary.jensenlab_types import organism_of, type_name
from mamba.files import StrPath, open_text
from mamba.tagger import Entity, Index, IndexTagger, IndexWriter
from mamba_jensenlab.corpus.dictionary import compiled_index

_log = logging.getLogger(__name__)


class Lexicon:
    """The first dictionary is an index of its own. All else is one layer of edits over it."""

    def __init__(self) -> None:
        self._loaded: list[IndexTagger] = []
        self._added: defaultdict[Entity, set[str]] = defaultdict(set)
        self._lists: dict[tuple[str, str | None], bool] = {}
        self._tagger: IndexTagger | None = None
        self._lock = threading.Lock()

    def load_names(self, entities: StrPath, names: StrPath) -> None:
        loaded = IndexTagger(compiled_index(entities, names))
        with self._lock:
            self._loaded.append(loaded)
            self._tagger = None

    def load_list(self, path: StrPath, *, per_document: bool) -> None:
        columns = 3 if per_document else 2
        entries = {}
        with open_text(path) as stream:
            for number, line in enumerate(stream, 1):
                cells = line.rstrip("\n").split("\t")
                if len(cells) >= columns:
                    flag = cells[columns - 1].strip().lower()
                    document_id = cells[1].strip() if per_document else None
                    entries[cells[0], document_id] = flag.startswith(("t", "y", "1"))
                elif line.strip():
                    _log.warning(
                        "%s, line %d: skipped a row without %d tab-separated columns",
                        path,
                        number,
                        columns,
                    )
        with self._lock:
            self._lists |= entries
            self._tagger = None

    def add_name(self, name: str, entity: Entity) -> None:
        with self._lock:
            self._added[entity].add(name)
            self._tagger = None

    def set_blocked(self, text: str, document_id: str | None, blocked: bool) -> None:
        with self._lock:
            self._lists[text, document_id] = blocked
            self._tagger = None

    def listing(self, text: str, document_id: str) -> bool | None:
        """Whether a list blocks the text, or None if none has it."""
        return self._lists.get((text, document_id), self._lists.get((text, None)))

    def taggers_for(self, name: str, entity: Entity) -> list[IndexTagger]:
        """Those that can say whether the entity has this name.

        Scripts check each name before they add it, so this seldom compiles.
        """
        with self._lock:
            alike = _letters(name) in map(_letters, self._added.get(entity, ()))
        return [self.tagger()] if alike else self._loaded

    def tagger(self) -> IndexTagger:
        with self._lock:
            if self._tagger is None:
                self._tagger = self._compiled()
            return self._tagger

    def _compiled(self) -> IndexTagger:
        base = self._loaded[0] if self._loaded else None
        if base and not (self._loaded[1:] or self._added or self._lists):
            return base
        # The mapping outlives the file.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "edits.mdx")
            with IndexWriter(path, "jensenlab", edits_to=base.index if base else None) as writer:
                self._write(writer)
            return base.with_edits(Index(path)) if base else IndexTagger(path)

    def _write(self, writer: IndexWriter) -> None:
        for other in self._loaded[1:]:
            handles = {old: writer.add_entity(*entity) for old, entity in other.index.entities()}
            for old, name, _ in other.index.names():
                writer.add_name(handles[old], name)
        for entity, names in self._added.items():
            handle = writer.add_entity(*entity)
            for name in names:
                writer.add_name(handle, name)
        for (text, document_id), blocked in self._lists.items():
            (writer.block if blocked else writer.allow)(text, document_id)


def entity_of(entity_type: int, identifier: str, serial: int) -> Entity:
    organism = organism_of(entity_type, identifier)
    return Entity(identifier, type_name(entity_type), identifier, (), organism, serial)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
