"""What `/v1/annotate` is asked, whether by JSON, a form, plain text or the query string."""

from codecs import BOM_UTF8
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from mamba.errors import InputError
from mamba.mentions import MAX_ID_CHARACTERS, TAG_OPTIONS, TagOptions
from mamba.server import HttpError, Request, form_fields

MAX_DOCUMENTS = 100_000

_MAX_FORM_FIELDS = 100
_FORM = "application/x-www-form-urlencoded"

Title = Annotated[str | None, Meta(description="Offsets then count over title, one space, text.")]
Id = Annotated[
    Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)] | int | None,
    Meta(description="Selects the rules made for this document."),
]


class InputDocument(msgspec.Struct, gc=False):
    text: str
    id: Id = None
    title: Title = None


class AnnotateRequest(TagOptions, frozen=True, forbid_unknown_fields=True):
    """Either `text` or `documents`."""

    text: str | None = None
    id: Id = None
    title: Title = None
    documents: Annotated[list[InputDocument], Meta(max_length=MAX_DOCUMENTS)] | None = None


def read_annotate_request(request: Request) -> AnnotateRequest:
    """The query string gives defaults, which the body may override."""
    fields = _from_parameters(request.query_lists) if request.query_string else {}
    media_type = request.media_type
    if request.method != "POST" or not (request.body or media_type):
        asked = _checked(fields)
    elif _is_json(media_type, request.body):
        if fields:
            fields = msgspec.to_builtins(_checked(fields))
            asked = _checked(fields | request.json(dict[str, Any]), strict=True)
        else:
            asked = request.json(AnnotateRequest)
    elif media_type == _FORM:
        asked = _checked(fields | _from_form(request))
    elif media_type in ("text/plain", ""):
        asked = _checked(fields | {"text": request.text() or fields.get("text", "")})
    else:
        raise HttpError(415, f"send application/json or text/plain, not {media_type}")
    if asked.text is None:
        if asked.documents is None:
            raise InputError("give `text`, or `documents` with a `text` each")
        if asked.title is not None or asked.id is not None:
            raise InputError("with `documents`, `title` and `id` go inside each document")
    elif asked.documents is not None:
        raise InputError("give either `text` or `documents`, not both")
    return asked


def _is_json(media_type: str, body: bytes) -> bool:
    if media_type == "application/json" or media_type.endswith("+json"):
        return True
    # `curl -d` calls everything a form.
    return media_type in (_FORM, "") and body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def form_of(request: Request) -> dict[str, list[str]] | None:
    """Every value of each field, or None if the body is no form in its charset."""
    try:
        fields = form_fields(
            request.body.removeprefix(BOM_UTF8), request.charset, "strict", _MAX_FORM_FIELDS
        )
    except UnicodeError:
        return None
    form: dict[str, list[str]] = {}
    for name, value in fields or ():
        form.setdefault(name, []).append(value)
    return None if fields is None else form


def _from_form(request: Request) -> dict[str, Any]:
    form = form_of(request) or {}
    if "text" not in form:
        raise InputError(
            "the body is no UTF-8 form with a `text` field; "
            "for plain text, send 'Content-Type: text/plain'"
        )
    return _from_parameters(form)


def _from_parameters(parameters: dict[str, list[str]]) -> dict[str, Any]:
    return {
        name: TAG_OPTIONS[name].read(values) if name in TAG_OPTIONS else values[-1]
        for name, values in parameters.items()
    }


def _checked(fields: dict[str, Any], *, strict: bool = False) -> AnnotateRequest:
    try:
        return msgspec.convert(fields, AnnotateRequest, strict=strict)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
