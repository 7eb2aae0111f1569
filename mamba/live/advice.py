"""Telling a curator when an edit will not do what they expect."""

from collections.abc import Sequence

from mamba.dictionary.edits import NAMING
from mamba.errors import InputError
from mamba.live.editor import Editor
from mamba.store.edits import Change
from mamba.tagger import IndexTagger, fold

_EXAMPLES = 3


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
