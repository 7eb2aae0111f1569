"""The `edits` plugin: `/v1/dictionary`, which describes, edits and reloads the dictionary."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from mamba.dictionary.live import Change, EditFields, EditFile, LiveDictionary, NoEffectError
from mamba.errors import MambaError
from mamba.formats import Shown, may_have_inline_markup
from mamba.server import Handler, HttpError, Next, Outcome, Plugin, Response
from mamba.store import NotFoundError, StoreError
from mamba_api.edit_list import EditList, ListOptions, fields_of, listed
from mamba_api.openapi import json_reply
from mamba_api.parameters import described, take

__all__ = ["Edits"]

_NEEDS_TOKEN: dict[str, Any] = {"security": [{"adminToken": []}]}


_ONE_OR_MANY = {"anyOf": [EditFields, EditFile]}


class _Shape(msgspec.Struct):
    edits: msgspec.Raw = msgspec.Raw()


class _EditOptions(msgspec.Struct):
    require_effect: Annotated[
        bool, Meta(description="If nothing would change, answer 409 and store nothing.")
    ] = False


def _as_it_reads(change: Change) -> Change:
    """An annotation's `text` takes in markup that the tagger never saw, as in `IL-1&alpha;`."""
    if not may_have_inline_markup(change.name):
        return change
    return change._replace(name=Shown.of_abstract(change.name).text)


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
            "summary": "List, search or download the edits",
            "parameters": described(ListOptions),
            "responses": {"200": json_reply("By default all, oldest first.", EditList)},
            **_NEEDS_TOKEN,
        }
    }

    def run(self, dictionary: LiveDictionary) -> Response:
        return listed(dictionary.edits(), self.request.query)


class MakeEdit(AdminHandler):
    path = "/v1/dictionary/edits"
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": {
            "summary": "Add, link, block or allow a name, or many",
            "parameters": described(_EditOptions),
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
        changes = [_as_it_reads(fields.change()) for fields in sent]
        options = take(dict(self.request.query), _EditOptions)
        try:
            outcomes = dictionary.curate(changes, require_effect=options.require_effect)
        except NoEffectError as error:
            raise HttpError(409, str(error)) from None
        edits = [fields_of(each.edit, each.warning) for each in outcomes]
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
