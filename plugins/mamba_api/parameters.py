"""Query parameters that a `Struct` declares: checking them, and describing them."""

from typing import Any, TypeVar

import msgspec

from mamba.errors import InputError

T = TypeVar("T")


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


def refuse_others(parameters: dict[str, str]) -> None:
    """Once all the known ones are taken."""
    if parameters:
        raise InputError(f"unknown parameter {next(iter(parameters))!r}")
