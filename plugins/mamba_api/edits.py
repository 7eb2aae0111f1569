"""The `edits` plugin: `/v1/dictionary`, which describes, edits and reloads the dictionary."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from mamba.dictionary.live import Change, Edit, LiveDictionary
from mamba.errors import MambaError
from mamba.server import Handler, HttpError, Next, Outcome, Plugin, Response
from mamba.store import Action, NotFoundError, StoreError
from mamba_api.openapi import json_reply

__all__ = ["Edits"]

_NEEDS_TOKEN: dict[str, Any] = {"security": [{"adminToken": []}]}


class NewEdit(msgspec.Struct, forbid_unknown_fields=True):
    action: Action
    name: str
    entity_id: Annotated[str | None, Meta(description="For add: the name's entity.")] = None
    type: Annotated[str | None, Meta(description="For add, if the entity is new.")] = None
    organism: Annotated[int, Meta(description="For add: a new gene's taxon number.")] = 0
    document_id: Annotated[str | None, Meta(description="Block or allow only there.")] = None


class StoredEdit(NewEdit, kw_only=True, omit_defaults=True):
    id: int
    created: str
    warning: Annotated[str | None, Meta(description="Why the edit has no effect yet.")] = None


class EditList(msgspec.Struct):
    edits: list[StoredEdit]


def _stored(edit: Edit) -> StoredEdit:
    return StoredEdit(*edit.change, id=edit.id, created=edit.created)


def _description(dictionary: LiveDictionary) -> Response:
    tagger = dictionary.tagger
    return Response.json({**tagger.index.info, "fingerprint": tagger.fingerprint})


class Describe(Handler):
    path = "/v1/dictionary"
    openapi = {  # noqa: RUF012
        "get": {
            "summary": "The loaded dictionary: its sources, types and sizes",
            "responses": {"200": json_reply("As `dict info --json` prints.", {"type": "object"})},
        }
    }
    plugin: "Edits"

    def start(self) -> Outcome:
        return _description(self.plugin.dictionary)


class AdminHandler(Handler):
    """Checks the token, and then calls `run` on a worker."""

    plugin: "Edits"

    def start(self) -> Outcome:
        self.server.require_admin(self.request)
        # A change can take seconds, so it stays off the workers that tagging needs.
        return Next("download", self._run, lane="dictionary")

    def _run(self) -> Response:
        try:
            return self.run(self.plugin.dictionary)
        except NotFoundError as error:
            raise HttpError(404, str(error)) from None
        except StoreError as error:
            raise HttpError(503, str(error)) from None

    def run(self, dictionary: LiveDictionary) -> Response:
        raise NotImplementedError


class ListEdits(AdminHandler):
    path = "/v1/dictionary/edits"
    openapi = {  # noqa: RUF012
        "get": {
            "summary": "The edits, oldest first",
            "responses": {"200": json_reply("All edits.", EditList)},
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        return Response.json(EditList([_stored(edit) for edit in dictionary.edits()]))


class MakeEdit(AdminHandler):
    path = "/v1/dictionary/edits"
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": {
            "summary": "Add, block or allow a name",
            "requestBody": {"required": True, "content": {"application/json": {"schema": NewEdit}}},
            "responses": {"201": json_reply("It is in force.", StoredEdit)},
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        [edit] = dictionary.edit(Change(*msgspec.structs.astuple(self.request.json(NewEdit))))
        reply = _stored(edit)
        reply.warning = _why_without_effect(dictionary, edit.change)
        return Response.json(reply, status=201)


def _why_without_effect(dictionary: LiveDictionary, change: Change) -> str | None:
    if change.action == "block":
        return None
    matches = dictionary.tagger.tag(change.name, document_id=change.document_id)
    if any(match.text == change.name for match in matches):
        return None
    if change.action == "add":
        return f"a block list or built-in rule hides {change.name!r}; allow it too"
    return f"{change.name!r} is not a name in the dictionary; add it too"


class UndoEdit(AdminHandler):
    path = "/v1/dictionary/edits/{id}"
    methods = ("DELETE",)
    openapi = {  # noqa: RUF012
        "delete": {
            "summary": "Undo an edit",
            "responses": {"204": {"description": "It is undone."}},
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        try:
            edit_id = int(self.request.params["id"])
        except ValueError:
            raise NotFoundError("an edit's id is a number") from None
        dictionary.undo(edit_id)
        return Response(status=204)


class Reload(AdminHandler):
    path = "/v1/dictionary/reload"
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": {
            "summary": "Open the index file again",
            "responses": {"200": json_reply("The new dictionary.", {"type": "object"})},
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        try:
            dictionary.reload()
        except MambaError as error:
            if not dictionary.is_whole:
                raise HttpError(503, f"there is no whole dictionary: {error}") from None
            raise HttpError(409, f"the old dictionary still serves, because {error}") from None
        return _description(dictionary)


class Edits(Plugin):
    name = "edits"
    handlers = (Describe, ListEdits, MakeEdit, UndoEdit, Reload)

    def preload(self) -> None:
        self.dictionary = self.server.require("dictionary", LiveDictionary)
