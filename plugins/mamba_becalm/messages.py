"""A BeCalm request as it is on the wire, where PHP writes an empty object as `[]`."""

from functools import lru_cache
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, field

from mamba.errors import InputError

Empty = Annotated[list[Any], Meta(max_length=0)] | None
Flag = bool | int | str | None
Scalar = str | int

S = TypeVar("S", bound=Struct)

# A request names its source up to 100,000 times, and one copy will do.
_shared = lru_cache(maxsize=64)(str)
_LONGEST_SHARED = 100


class Incomplete(InputError):
    """The protocol has an error code of its own for a missing parameter."""


class ServerEntry(Struct):
    url: str
    key: str = "abstracts"


class CustomParameters(Struct):
    apikey: Scalar | None = None
    apiurl: str | None = None
    servers: Annotated[dict[str, ServerEntry], Meta(max_length=1000)] | Empty = None
    format: str | None = None
    disambiguate: Flag = None
    utf8: Flag = None
    cache: Flag = None


class DocumentEntry(Struct, gc=False):
    document_id: Annotated[str, Meta(max_length=1000)] | int
    source: str | None = None
    #: A document that brings its `text` is not fetched. `abstractText` is another name for it.
    text: str | None = None
    title: str | None = None
    abstract: str | None = field(default=None, name="abstractText")

    def __post_init__(self) -> None:
        if self.source and len(self.source) <= _LONGEST_SHARED:
            self.source = _shared(self.source)


class Parameters(Struct):
    communication_id: Scalar | None = None
    documents: list[DocumentEntry] | None = None
    types: Annotated[list[str], Meta(max_length=1000)] | None = None
    expired: Any = None


class Message(Struct):
    method: str | None = None
    becalm_key: Scalar | None = None
    custom_parameters: CustomParameters | Empty = None
    parameters: Parameters | Empty = None


def or_default(value: S | Empty, shape: type[S]) -> S:
    return value if isinstance(value, shape) else shape()


def is_set(flag: Flag, default: bool) -> bool:
    if isinstance(flag, str):
        return flag.strip().lower() not in ("false", "0", "no", "off", "")
    return default if flag is None else bool(flag)


def spelt(name: str) -> str:
    """Names of types and sources ignore case, and a space is an underscore."""
    return name.strip().upper().replace(" ", "_")
