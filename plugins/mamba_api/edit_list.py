"""The list of edits as it was asked for: searched, a page of it, and in JSON or as a table."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from mamba.budget import hold
from mamba.dictionary.live import Change, Edit, EditFields
from mamba.formats import TableWriter, get_writer
from mamba.server import Response
from mamba_api.parameters import take

_COLUMNS = ("id", "created", *Change._fields)
_BYTES_PER_EDIT, _BYTES_PER_CHARACTER = 600, 10


class ListOptions(msgspec.Struct):
    q: Annotated[
        str, Meta(max_length=1000, description="Words that an edit must all have, in any case.")
    ] = ""
    order: Literal["oldest", "newest"] = "oldest"
    offset: Annotated[int, Meta(ge=0, description="How many to pass over.")] = 0
    limit: Annotated[int, Meta(ge=0, description="By default, or with 0, all.")] = 0
    to: Literal["json", "csv", "tsv"] = "json"


class EditList(msgspec.Struct, omit_defaults=True):
    edits: list[EditFields]
    total: Annotated[int | None, Meta(description="With `limit`: how many fit `q`.")] = None


def fields_of(edit: Edit, warning: str | None = None) -> EditFields:
    return EditFields(**edit.change._asdict(), id=edit.id, created=edit.created, warning=warning)


def listed(edits: Sequence[Edit], query: Mapping[str, str]) -> Response:
    """`edits` are oldest first."""
    options = take(dict(query), ListOptions)
    if words := options.q.casefold().split():
        edits = [edit for edit in edits if all(map(_searchable(edit).__contains__, words))]
    ordered = edits[::-1] if options.order == "newest" else edits
    page = ordered[options.offset :][: options.limit or None]
    characters = sum(len(_searchable(edit)) for edit in page)
    hold("the edits", _BYTES_PER_EDIT * len(page) + _BYTES_PER_CHARACTER * characters)
    if options.to == "json":
        total = len(edits) if options.limit else None
        return Response.json(EditList([*map(fields_of, page)], total))
    table = get_writer(options.to)
    assert isinstance(table, TableWriter)
    return Response(b"".join(map(table.line, [_COLUMNS, *map(_row, page)])), table.media_type)


def _searchable(edit: Edit) -> str:
    texts = (field for field in edit.change if isinstance(field, str))
    return " ".join(texts).casefold()


def _row(edit: Edit) -> list[str]:
    cells = (edit.id, edit.created, *edit.change)
    return ["true" if cell is True else str(cell or "") for cell in cells]
