"""`/openapi.json`, put together from what each handler says of itself."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from mamba import __version__
from mamba.mentions import TAG_OPTIONS, TagOption
from mamba.server import Handler, Outcome, Response

_METHODS = ("get", "head", "post", "put", "patch", "delete", "options")


class Problem(msgspec.Struct):
    """RFC 9457."""

    type: str
    title: str
    status: int
    detail: str


_ERRORS = {
    "description": "`detail` names the cause. 429 and 503 come with `Retry-After`.",
    "content": {"application/problem+json": {"schema": Problem}},
}


def json_reply(description: str, schema: object) -> dict[str, object]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def query_parameter(
    name: str, description: str, kind: str = "string", *, required: bool = False, **bounds: object
) -> dict[str, object]:
    return {
        "name": name,
        "in": "query",
        "description": description,
        "required": required,
        "schema": {"type": kind, **bounds},
    }


def _tag_parameter(option: TagOption) -> dict[str, object]:
    schema = {"type": "string"} if option.is_list else msgspec.json.schema(option.kind)
    return query_parameter(option.name, option.hint) | {"schema": schema}


#: The tagging options, as a query string spells them.
TAG_PARAMETERS = [*map(_tag_parameter, TAG_OPTIONS.values())]


def operation(
    summary: str,
    reply: object,
    *parameters: object,
    body: object = None,
    status: int = 200,
    media_type: str = "application/json",
) -> dict[str, object]:
    """`reply` and `body` are schemas, or None if there is no such content."""
    content = {"content": {media_type: {"schema": reply}}} if reply else {}
    request = {"required": True, "content": {"application/json": {"schema": body}}}
    return {
        "summary": summary,
        "parameters": parameters,
        **({"requestBody": request} if body else {}),
        "responses": {str(status): {"description": summary, **content}},
    }


class OpenApi(Handler):
    path = "/openapi.json"
    openapi = {"get": operation("This description", {"type": "object"})}  # noqa: RUF012

    def start(self) -> Outcome:
        return Response(_document(self.server.handlers), "application/json")


def _document(handlers: Iterable[type[Handler]]) -> bytes:
    paths: dict[str, dict[str, Any]] = {}
    for handler in handlers:
        path = handler.path or (handler.segment and f"/{handler.segment}")
        if path and handler.openapi:
            paths.setdefault(path, {}).update(_completed(handler, path))

    shapes: list[type] = []
    msgspec.to_builtins(paths, enc_hook=shapes.append)
    references, schemas = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    document = {
        "openapi": "3.1.0",
        "info": {"title": "mamba-ner", "version": __version__},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"adminToken": {"type": "http", "scheme": "bearer"}},
        },
    }
    reference_to = dict(zip(shapes, references, strict=True))
    return msgspec.json.encode(document, enc_hook=reference_to.__getitem__)


def _completed(handler: type[Handler], path: str) -> Mapping[str, Any]:
    """The handler's path item, with the error responses and any path parameter that it omits."""
    item = dict(handler.openapi)
    errors = _ERRORS if handler.render_error is Handler.render_error else {"description": "Error."}
    for method in item.keys() & _METHODS:
        given = item[method]
        parameters = list(given.get("parameters", ()))
        declared = {each.get("name") for each in (*parameters, *item.get("parameters", ()))}
        parameters += [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in re.findall(r"\{(\w+)\}", path)
            if name not in declared
        ]
        responses = {"4XX": errors, "5XX": errors, **given.get("responses", {})}
        named = {"operationId": _operation_id(method, path), **given}
        item[method] = {**named, "parameters": parameters, "responses": responses}
    return item


def _operation_id(method: str, path: str) -> str:
    """`getJobsByIdResult`. Generated clients name their methods after it, so it must not change."""
    words = re.findall(r"[^\W_]+", path.removeprefix("/v1").replace("{", "by-"))
    return method + "".join(word[0].upper() + word[1:] for word in words)
