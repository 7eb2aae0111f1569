"""The query parameters of the routes that take documents."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, field

from mamba.errors import InputError
from mamba.formats import READ_FORMATS, WRITE_FORMATS
from mamba.server import Request

T = TypeVar("T")


def _one_of(names: tuple[str, ...], description: str) -> Meta:
    return Meta(description=description, extra_json_schema={"enum": list(names)})


class FormatOptions(msgspec.Struct):
    source_format: Annotated[
        str, _one_of(READ_FORMATS, "By default, detected from `name`, media type and body.")
    ] = field(name="from", default="")
    to: Annotated[str, _one_of(WRITE_FORMATS, "By default, jsonl.")] = ""
    name: Annotated[str, Meta(description="The file's name, which a plain text takes as id.")] = ""
    id_column: str = ""
    text_columns: Annotated[str, Meta(description="Separated by commas.")] = ""
    encoding: Annotated[str, Meta(description="Of text that is not UTF-8.")] = ""
    bioc_offsets: Literal["code-points", "bytes"] = "code-points"
    on_error: Annotated[
        Literal["stop", "skip"], Meta(description="What to do when a document fails.")
    ] = "stop"


def parameters_of(request: Request) -> dict[str, str]:
    """`text_columns=A&text_columns=B` is `text_columns=A,B`."""
    columns = request.query_lists.get("text_columns")
    return request.query | ({"text_columns": ",".join(columns)} if columns else {})


def take(parameters: dict[str, str], shape: type[T]) -> T:
    """Check the parameters that are fields of `shape`, and remove them."""
    names = [known.encode_name for known in msgspec.structs.fields(shape)]  # type: ignore[arg-type]
    taken = {name: parameters.pop(name) for name in names if name in parameters}
    try:
        return msgspec.convert(taken, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None


def described(*shapes: type) -> list[dict[str, Any]]:
    """As OpenAPI parameters."""
    schemas = msgspec.json.schema_components(shapes)[1].values()
    return [
        {"name": name, "in": "query", "schema": {k: v for k, v in schema.items() if v != ""}}
        for each in schemas
        for name, schema in each["properties"].items()
    ]
