"""Telling a curator when an edit will not do what they expect."""

from collections import defaultdict
from collections.abc import Sequence

from mamba.dictionary.edits import NAMING
from mamba.errors import InputError
from mamba.live.editor import Editor
from mamba.mentions import Entity
from mamba.store.edits import Change
from mamba.tagger import IndexTagger, fold

_EXAMPLES = 3


class NoEffectError(InputError):
    """An edit was not stored, as it would change nothing."""


def refuse_lookalikes(editor: Editor, changes: Sequence[Change], earlier: Sequence[Change]) -> None:
    """A new entity whose id is a known name or a mistyped id is almost always a slip."""
    made = {change.entity_id for change in earlier}
    ids = {(change.entity_id or "").strip() for change in changes} - made - {""}
    lookalikes = editor.lookalikes(ids)
    for change in changes:
        entity_id, wanted = (change.entity_id or "").strip(), (change.type or "").strip().upper()
        entities = lookalikes.get(entity_id, ())
        # A user's own numbers need not have to do with ours.
        fitting = [
            e for e in entities if not entity_id.isdecimal() or wanted in ("", e.type.upper())
        ]
        if fitting:
            listed = ", ".join(f"{e.id} ({e.name})" for e in [*dict.fromkeys(fitting)][:_EXAMPLES])
            raise InputError(
                f"no entity has the id {entity_id!r}, but it looks like {listed}. Give that id,"
                " or one with a prefix of your own for a new entity, such as local:1"
            )


def refuse_contradictions(
    editor: Editor, changes: Sequence[Change], earlier: Sequence[Change]
) -> None:
    """A type or an organism that does not go with the id would make a second entity of that id."""
    made: defaultdict[str, list[Entity]] = defaultdict(list)
    for place, change in enumerate([*earlier, *changes]):
        if not (entity_id := change.entity_id):
            continue
        known = editor.entities(entity_id) + made[entity_id]
        fitting = [
            entity
            for entity in known
            if entity.type == change.type and change.organism in (0, entity.organism)
        ]
        if len(fitting) == 1 or any(entity.id == entity_id for entity in fitting):
            continue
        if known and place >= len(earlier):
            raise InputError(_contradiction(change, known, fitting))
        if change.action in NAMING:
            made[entity_id] += [
                Entity(entity_id, change.type or "", change.name, (), change.organism)
            ]


def _contradiction(change: Change, known: list[Entity], fitting: list[Entity]) -> str:
    if fitting:
        examples = " and ".join(sorted(entity.id for entity in fitting)[:2])
        return f"{change.entity_id} is a cross-reference of {examples}; give the id of one"
    if any(entity.type == change.type for entity in known):
        return f"{change.entity_id} is not of the organism {change.organism}"
    return (
        f"{change.entity_id} is {known[0].name}, of the type {known[0].type} and not {change.type};"
        " leave the type out, or give a new entity an id of your own, such as local:1"
    )


def without_repeats(
    changes: Sequence[Change], earlier: Sequence[Change]
) -> tuple[list[Change], list[tuple[int, bool]]]:
    """Those to store after `earlier`. For each change, its place then, and whether it repeats."""
    # By name, the places of what nothing can have overruled: the last change, or the last blocks.
    standing: dict[str, dict[Change, int]] = {}
    fresh, places, count = [], [], 0
    for number, change in enumerate([*earlier, *changes]):
        same_name = standing.setdefault(fold(change.name), {})
        is_new = number >= len(earlier)
        if is_new and change in same_name:
            places.append((same_name[change], True))
            continue
        if same_name and not change.action == next(iter(same_name)).action == "block":
            same_name.clear()
        same_name[change] = count
        if is_new:
            fresh.append(change)
            places.append((count, False))
        count += 1
    return fresh, places


def why_without_effect(change: Change, before: IndexTagger, after: IndexTagger) -> str | None:
    name = change.name
    old, new = _meanings(before, change), _meanings(after, change)
    if change.action == "block":
        if old != new or (change.ignore_case and before.lookup(name)):
            return None
        if not before.lookup(name):
            return f"{name!r} is no name in the dictionary, so only an abbreviation can be blocked"
        if change.entity_id or change.type:
            return f"{name!r} by itself does not match as {change.entity_id or change.type} anyway"
        return f"{name!r} by itself does not match anyway; with ignore_case, other spellings do not"
    if not new:
        if change.action in NAMING:
            return f"a block list or built-in rule hides {name!r}; allow it too"
        return f"{name!r} is not a name in the dictionary; add it too"
    if old == new and (change.action == "allow" or len(before.lookup(name)) == 1):
        return f"{name!r} already matches as {', '.join(id_ for _, id_ in new)}"
    return None


def _meanings(tagger: IndexTagger, change: Change) -> list[tuple[str, str]]:
    """Of every type, also those that a likelier one would hide."""
    types = [change.type] if change.action == "block" and change.type else [None, *tagger.types]
    found = (
        (match.type, entity_id)
        for type_ in types
        for match in tagger.tag(change.name, type_, document_id=change.document_id)
        if fold(match.text) == fold(change.name)
        for entity_id in match.ids
    )
    return list(dict.fromkeys(found))
