"""Lays a curator's changes over a tagger, as a small second index."""

import io
from collections.abc import Iterable, Sequence

from mamba.errors import InputError
from mamba.mentions import Entity
from mamba.store.edits import Change
from mamba.tagger import Index, IndexTagger, IndexWriter, NameRule

_MAX_EDIT_LENGTH = 1000
# The entities that have one id as their own or as a cross-reference, with their handles.
_Candidates = list[tuple[int, Entity]]


class Editor:
    def __init__(self, base: IndexTagger) -> None:
        self._base = base
        # Finding an id reads the whole index, so each is looked for once.
        self._found: dict[str, _Candidates] = {}

    def checked(self, changes: Iterable[Change], earlier: Sequence[Change]) -> list[Change]:
        """The changes as they are to be stored. Raises `InputError` if one is unusable."""
        changes = [_checked_fields(change) for change in changes]
        self._find(changes)
        types = {change.entity_id: change.type for change in earlier}
        return [
            self._with_type(change, types.get(change.entity_id))
            if change.action == "add"
            else change
            for change in changes
        ]

    def _with_type(self, change: Change, earlier_type: str | None) -> Change:
        if change.type:
            self._base.check_types([change.type])
            spellings = {name.upper(): name for name in self._base.index.type_names}
            return change._replace(type=spellings[change.type.strip().upper()])
        entities = [entity for _, entity in self._found[change.entity_id or ""]]
        entities = [entity for entity in entities if entity.id == change.entity_id] or entities
        if len(ids := {entity.id for entity in entities}) > 1:
            examples = " and ".join(sorted(ids)[:2])
            raise InputError(
                f"{change.entity_id} is a cross-reference of {len(ids)} entities, "
                f"such as {examples}; give the id of one"
            )
        if change.organism and entities and all(e.organism != change.organism for e in entities):
            raise InputError(f"{change.entity_id} is not of the organism {change.organism}")
        types = {entity.type for entity in entities}
        if len(types) == 1 or (earlier_type and not types):
            return change._replace(type=types.pop() if types else earlier_type)
        cause = "has several types" if types else "is not in the dictionary"
        raise InputError(f"{change.entity_id} {cause}, so give its type")

    def apply(self, changes: Sequence[Change]) -> IndexTagger:
        if not changes:
            return self._base
        self._find(changes)
        # In memory, since a server must start on a full disk.
        stream, index = io.BytesIO(), self._base.index
        with IndexWriter(stream, index.profile, edits_to=index) as writer:
            self._write(changes, writer)
        return self._base.with_edits(Index(stream))

    def _write(self, changes: Sequence[Change], writer: IndexWriter) -> None:
        # Later changes also find the entities that earlier ones made.
        known = {entity_id: list(found) for entity_id, found in self._found.items()}
        for change in changes:
            if change.action == "add":
                self._add_name(change, writer, known[change.entity_id or ""])
            elif change.action == "block":
                writer.block(change.name, change.document_id)
            else:
                writer.allow(change.name, change.document_id)

    def _add_name(self, change: Change, writer: IndexWriter, candidates: _Candidates) -> None:
        entity = Entity(change.entity_id or "", change.type or "", change.name, (), change.organism)
        handle = _handle(entity, candidates)
        if handle is None:
            handle = writer.add_entity(*entity)
            candidates.append((handle, entity))
        writer.add_name(handle, change.name)
        if self._base.index.profile == "mamba":
            # Imported here, so that a server without edits starts sooner.
            from mamba.dictionary.respellings import respellings

            for respelling in respellings(change.name, entity.type):
                writer.add_name(handle, respelling, NameRule.FALLBACK)

    def _find(self, changes: Iterable[Change]) -> None:
        ids = {change.entity_id for change in changes if change.entity_id} - self._found.keys()
        found: dict[str, _Candidates] = {entity_id: [] for entity_id in ids}
        for handle, entity in self._base.index.find_entities(ids):
            for entity_id in ids.intersection((entity.id, *entity.xrefs)):
                found[entity_id].append((handle, entity))
        self._found |= found


def _handle(wanted: Entity, candidates: _Candidates) -> int | None:
    """The entity with the wanted id, or else the only one that has it as a cross-reference."""
    fitting = {
        handle: entity.id
        for handle, entity in candidates
        if entity.type == wanted.type and wanted.organism in (0, entity.organism)
    }
    if len(fitting) == 1:
        return next(iter(fitting))
    return next((handle for handle, own_id in fitting.items() if own_id == wanted.id), None)


def _checked_fields(change: Change) -> Change:
    change = change._replace(
        name=change.name.strip(),
        entity_id=(change.entity_id or "").strip() or None,
        document_id=(change.document_id or "").strip() or None,
    )
    for field in (change.name, change.entity_id or "", change.document_id or ""):
        if len(field) > _MAX_EDIT_LENGTH:
            raise InputError(f"a name or id may have at most {_MAX_EDIT_LENGTH:,} characters")
        if field.encode(errors="replace").decode() != field:
            raise InputError("a name or id holds half a surrogate pair")
    if not any(character.isalnum() for character in change.name):
        raise InputError(f"the name {change.name!r} has no letter or digit")
    if not 0 <= change.organism < 1 << 32:
        raise InputError(f"{change.organism} is not a taxon number")
    if change.action == "add":
        if not change.entity_id:
            raise InputError("to add a name, give the id of its entity")
        if change.document_id:
            raise InputError("a name is added for all documents, so give no document")
    elif change.entity_id or change.type or change.organism:
        raise InputError(f"{change.action} applies to a text, so give no entity, type or organism")
    return change
