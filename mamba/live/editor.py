"""Lays a curator's changes over a tagger, as a small second index."""

import io
from collections.abc import Iterable, Sequence

from mamba.dictionary.edits import Candidates, checked_fields, with_types, write_changes
from mamba.errors import InputError
from mamba.live.ids import id_spellings
from mamba.mentions import Entity
from mamba.store.edits import Change
from mamba.tagger import Index, IndexTagger, IndexWriter


class Editor:
    def __init__(self, base: IndexTagger) -> None:
        self._base = base
        # Finding an id reads the whole index, so each is looked for once.
        self._found: dict[str, Candidates] = {}

    def checked(self, changes: Iterable[Change], earlier: Sequence[Change]) -> list[Change]:
        """The changes as they are to be stored. Raises `InputError` if one is unusable."""
        changes = [self._with_known_type(checked_fields(change)) for change in changes]
        if self._base.index.profile != "mamba" and any(map(_restricts, changes)):
            raise InputError("the JensenLab profile has no link, and blocks only an exact text")
        self._find(change.entity_id for change in changes)
        return with_types(changes, earlier, self._found)

    def apply(self, changes: Sequence[Change]) -> IndexTagger:
        if not changes:
            return self._base
        self._find(change.entity_id for change in changes)
        # In memory, since a server must start on a full disk.
        stream, index = io.BytesIO(), self._base.index
        with IndexWriter(stream, index.profile, edits_to=index) as writer:
            write_changes(changes, writer, self._found, respell=index.profile == "mamba")
        return self._base.with_edits(Index(stream))

    def lookalikes(self, ids: Iterable[str]) -> dict[str, list[Entity]]:
        """For each id that no entity has, those that it may be meant for: `TP53`, `7157`."""
        spellings = {entity_id: id_spellings(entity_id) for entity_id in ids}
        self._find(each for entity_id, others in spellings.items() for each in (entity_id, *others))
        return {
            entity_id: [entity for each in others for _, entity in self._found[each]]
            + self._base.lookup(entity_id)
            for entity_id, others in spellings.items()
            if not self._found[entity_id]
        }

    def entities(self, entity_id: str) -> list[Entity]:
        """Those of the index that have this as their id or as a cross-reference."""
        self._find([entity_id])
        return [entity for _, entity in self._found[entity_id]]

    def _with_known_type(self, change: Change) -> Change:
        if not change.type:
            return change
        self._base.check_types([change.type])
        spellings = {name.upper(): name for name in self._base.index.type_names}
        return change._replace(type=spellings.get(change.type.strip().upper(), change.type))

    def _find(self, wanted: Iterable[str | None]) -> None:
        ids = {entity_id for entity_id in wanted if entity_id} - self._found.keys()
        found: dict[str, Candidates] = {entity_id: [] for entity_id in ids}
        for handle, entity in self._base.index.find_entities(ids):
            for entity_id in ids.intersection((entity.id, *entity.xrefs)):
                found[entity_id].append((handle, entity))
        self._found |= found


def _restricts(change: Change) -> bool:
    is_limited = change.entity_id or change.type or change.ignore_case
    return change.action == "link" or (change.action == "block" and bool(is_limited))
