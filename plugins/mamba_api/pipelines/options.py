"""The query parameters of the routes that take documents."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from mamba.formats import BIOC_OFFSETS, READ_FORMATS, WRITE_FORMATS, ReadOptions
from mamba.mentions import comma_list
from mamba.server import Request

#: For OpenAPI.
FILE_BODY = {"content": {"text/plain": {"schema": {"type": "string"}, "example": "TP53 in asthma"}}}


def _one_of(names: tuple[str, ...], description: str) -> Meta:
    return Meta(description=description, extra_json_schema={"enum": list(names)})


class ReadingOptions(msgspec.Struct):
    source_format: Annotated[
        str, _one_of(READ_FORMATS, "By default, detected from `name`, media type and body.")
    ] = field(name="from", default="")
    name: Annotated[str, Meta(description="The file's name, which a plain text takes as id.")] = ""
    id_column: str = ""
    text_columns: Annotated[str, Meta(description="Separated by commas.")] = ""
    encoding: Annotated[str, Meta(description="Of text that is not UTF-8.")] = ""
    bioc_offsets: Literal["code-points", "bytes"] = "code-points"

    @property
    def format(self) -> str | None:
        return self.source_format.lower() or None

    def for_reader(self, max_bytes: int, *, annotations: bool = False) -> ReadOptions:
        return ReadOptions(
            id_column=self.id_column or None,
            text_columns=tuple(comma_list(self.text_columns)),
            bioc_offsets=BIOC_OFFSETS[self.bioc_offsets],
            annotations=annotations,
            max_bytes=max_bytes,
            encoding=self.encoding or None,
        )


class FormatOptions(ReadingOptions):
    to: Annotated[str, _one_of(WRITE_FORMATS, "By default, jsonl.")] = ""
    on_error: Annotated[
        Literal["stop", "skip"], Meta(description="What to do when a document fails.")
    ] = "stop"


def parameters_of(request: Request) -> dict[str, str]:
    """`text_columns=A&text_columns=B` is `text_columns=A,B`."""
    columns = request.query_lists.get("text_columns")
    return request.query | ({"text_columns": ",".join(columns)} if columns else {})
