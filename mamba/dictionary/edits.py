"""A curator's changes: their form in JSON, and writing them into an index."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from mamba.errors import InputError
from mamba.mentions import Entity
from mamba.store.edits import Action, Change
from mamba.tagger import IndexWriter, NameRule, fold
from mamba.tagger.layout import Restraint, Section

_MAX_EDIT_LENGTH = 1000
NAMING = ("add", "link")
#: The entities that have one id as their own or as a cross-reference, with their handles.
Candidates = list[tuple[int, Entity]]


class EditFields(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    action: Action
    name: str
    entity_id: Annotated[str | None, Meta(description="The entity to give or to deny it.")] = None
    type: Annotated[str | None, Meta(description="Of a new entity, or the type to block.")] = None
    organism: Annotated[int, Meta(description="A new gene's taxon number.")] = 0
    document_id: Annotated[str | None, Meta(description="Block or allow only there.")] = None
    ignore_case: Annotated[bool, Meta(description="Block it in any letter case.")] = False
    # So that a server's list of edits can be sent to another, or built in, as it is.
    id: int | None = None
    created: str | None = None
    warning: Annotated[str | None, Meta(description="Why it changes nothing.")] = None

    def change(self) -> Change:
        return Change(*(getattr(self, name) for name in Change._fields))


class EditFile(msgspec.Struct):
    edits: list[EditFields]


def write_changes(
    changes: Sequence[Change], writer: IndexWriter, found: dict[str, Candidates], *, respell: bool
) -> None:
    """`found` has the candidates of each `entity_id`."""
    # Later changes also find the entities that earlier ones made.
    known = defaultdict(list, {entity_id: list(each) for entity_id, each in found.items()})
    restrictions: defaultdict[str, list[tuple[Change, int]]] = defaultdict(list)
    allowed: defaultdict[str, list[str]] = defaultdict(list)
    for change in changes:
        name, key, candidates = change.name, fold(change.name), known[change.entity_id or ""]
        # The later edit holds.
        earlier = restrictions[key]
        earlier[:] = [each for each in earlier if not _overrules(change, each[0])]
        if change.action in NAMING:
            handle = _add_name(change, writer, candidates, respell)
            if change.action == "link" or any(each.action == "link" for each, _ in earlier):
                earlier.append((change._replace(action="link"), handle))
        if change.action in ("allow", "link"):
            writer.allow(name, change.document_id)
            allowed[key] += [] if change.document_id else [name]
        elif change.action == "block" and (change.entity_id or change.type):
            earlier += [(change, handle) for handle in _denied(change, candidates)]
        elif change.action == "block":
            for text in (name, *(allowed[key] if change.ignore_case else ())):
                writer.block(text, change.document_id)
            earlier += [(change, 0)] * change.ignore_case
    for change, handle in (each for group in restrictions.values() for each in group):
        if not change.type or writer.has_type(change.type):
            any_case = change.ignore_case or change.action == "link"
            writer.restrict(change.name, _restraint(change), handle, change.type or "", any_case)


def _overrules(later: Change, earlier: Change) -> bool:
    """Of two changes whose names fold alike."""
    if later.name != earlier.name or later.document_id or later.action == "block":
        return False
    if earlier.action == "link":
        return later.action == "link"
    if later.action == "add":
        return later.entity_id == earlier.entity_id
    return bool(earlier.entity_id or earlier.type) or later.action == "allow"


def _restraint(change: Change) -> Restraint:
    if change.action == "link":
        return Restraint.ONLY_ENTITY
    if change.entity_id:
        return Restraint.NOT_ENTITY
    return Restraint.NOT_TYPE if change.type else Restraint.NOTHING


def _denied(change: Change, candidates: Candidates) -> list[int]:
    if not change.entity_id:
        return [0]
    handle = _handle(_entity_of(change), candidates)
    return [] if handle is None else [handle]


def _entity_of(change: Change) -> Entity:
    return Entity(change.entity_id or "", change.type or "", change.name, (), change.organism)


def _add_name(change: Change, writer: IndexWriter, candidates: Candidates, respell: bool) -> int:
    entity = _entity_of(change)
    handle = _handle(entity, candidates)
    if handle is None:
        handle = writer.add_entity(*entity)
        candidates.append((handle, entity))
    writer.add_name(handle, change.name, NameRule.OWN)
    if respell:
        # Imported here, so that a server without edits starts sooner.
        from mamba.dictionary.respellings import respellings

        for respelling in respellings(change.name, entity.type):
            writer.add_name(handle, respelling, NameRule.OWN | NameRule.FALLBACK)
    return handle


def _handle(wanted: Entity, candidates: Candidates) -> int | None:
    """The entity with the wanted id, or else the only one that has it as a cross-reference."""
    fitting = {
        handle: entity.id
        for handle, entity in candidates
        if entity.type == wanted.type and wanted.organism in (0, entity.organism)
    }
    if len(fitting) == 1:
        return next(iter(fitting))
    return next((handle for handle, own_id in fitting.items() if own_id == wanted.id), None)


def checked_fields(change: Change) -> Change:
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
    is_limited = change.entity_id or change.type or change.ignore_case
    if change.ignore_case and change.action != "block":
        raise InputError("ignore_case goes with block")
    if change.action in NAMING:
        if not change.entity_id:
            raise InputError(f"to {change.action} a name, give the id of its entity")
        if change.document_id:
            raise InputError("a name is added for all documents, so give no document")
    elif change.organism or (change.action == "allow" and is_limited):
        raise InputError(f"{change.action} applies to a text, so give no entity, type or organism")
    elif is_limited and change.document_id:
        raise InputError("a block for one document is of exactly its text, so give nothing more")
    return change


def with_types(
    changes: Iterable[Change], earlier: Iterable[Change], found: dict[str, Candidates]
) -> list[Change]:
    """Each change that names an entity, with that entity's type."""
    made = {
        change.entity_id: change.type
        for change in earlier
        if change.action in NAMING and change.type
    }
    typed = []
    for change in changes:
        if change.entity_id:
            candidates = found.get(change.entity_id, [])
            if change.action == "block" and not candidates and change.entity_id not in made:
                raise InputError(f"{change.entity_id} is not in the dictionary")
            if not change.type:
                change = change._replace(
                    type=_type_of(change, candidates, made.get(change.entity_id))
                )
            made.setdefault(change.entity_id, change.type or "")
        typed.append(change)
    return typed


def _type_of(change: Change, candidates: Candidates, earlier_type: str | None) -> str:
    entities = [entity for _, entity in candidates]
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
    if len(types) == 1:
        return types.pop()
    if earlier_type and not types:
        return earlier_type
    cause = "has several types" if types else "is not in the dictionary"
    raise InputError(f"{change.entity_id} {cause}, so give its type")


class BuiltInEdits:
    """Watches a build for the entities that some changes name, and then writes the changes."""

    def __init__(self, changes: Sequence[Change], writer: IndexWriter) -> None:
        self._changes = changes
        self._writer = writer
        self._found: dict[str, Candidates] = {c.entity_id: [] for c in changes if c.entity_id}
        if self._found:
            writer.on_entity = self._note

    def write(self, *, respell: bool) -> None:
        if not self._changes:
            return
        self._writer.on_entity = None
        changes = with_types(self._changes, self._changes, self._found)
        write_changes(changes, self._writer, self._found, respell=respell)
        stored = EditFile([EditFields(*change) for change in changes])
        self._writer.add_section(Section.EDITS, msgspec.json.encode(stored))

    def _note(self, handle: int, entity: Entity) -> None:
        for entity_id in (entity.id, *entity.xrefs):
            if entity_id in self._found:
                self._found[entity_id].append((handle, entity))
