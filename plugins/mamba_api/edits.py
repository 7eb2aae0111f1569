"""The `edits` plugin: `/v1/dictionary`, which describes, edits and reloads the dictionary."""

from typing import Any

import msgspec

from mamba.dictionary.live import Edit, EditFields, EditFile, LiveDictionary
from mamba.errors import MambaError
from mamba.server import Handler, HttpError, Next, Outcome, Plugin, Response
from mamba.store import NotFoundError, StoreError
from mamba_api.openapi import json_reply

__all__ = ["Edits"]

_NEEDS_TOKEN: dict[str, Any] = {"security": [{"adminToken": []}]}


_ONE_OR_MANY = {"anyOf": [EditFields, EditFile]}


class _Shape(msgspec.Struct):
    edits: msgspec.Raw = msgspec.Raw()


def _stored(edit: Edit, warning: str | None = None) -> EditFields:
    fields = edit.change._asdict()
    return EditFields(**fields, id=edit.id, created=edit.created, warning=warning)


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
            "responses": {"200": json_reply("All edits.", EditFile)},
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        return Response.json(EditFile([_stored(edit) for edit in dictionary.edits()]))


class MakeEdit(AdminHandler):
    path = "/v1/dictionary/edits"
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": {
            "summary": "Add, link, block or allow a name, or many",
            "requestBody": {
                "required": True,
                "content": {"application/json": {"schema": _ONE_OR_MANY}},
            },
            "responses": {
                "201": json_reply("It is in force.", _ONE_OR_MANY),
            },
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        is_bulk = bool(self.request.json(_Shape).edits)
        sent = self.request.json(EditFile).edits if is_bulk else [self.request.json(EditFields)]
        outcomes = dictionary.curate([fields.change() for fields in sent])
        edits = [_stored(each.edit, each.warning) for each in outcomes]
        return Response.json(EditFile(edits) if is_bulk else edits[0], status=201)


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
