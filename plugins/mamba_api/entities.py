"""`/v1/entities`: an entity by its id, and what lies above and below it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta

from mamba.budget import hold
from mamba.errors import InputError
from mamba.server import Handler, HttpError, Outcome, Response
from mamba.tagger import IndexTagger
from mamba_api.lookup import Meaning
from mamba_api.openapi import operation, query_parameter

if TYPE_CHECKING:
    from mamba_api import Api

_USUAL_PAGE, _LARGEST_PAGE, _FARTHEST_OFFSET = 1000, 10_000, 400_000
_BYTES_PER_RELATIVE = 150


class Described(Meaning):
    parents: list[str]
    ortholog: Annotated[str | None, Meta(description="A gene's human ortholog.")]


class Relatives(msgspec.Struct):
    id: str
    entities: Annotated[list[Meaning], Meta(description="Nearest first.")]
    next_offset: Annotated[int | None, Meta(description="Null on the last page.")]


class _Page(msgspec.Struct):
    offset: Annotated[int, Meta(ge=0, le=_FARTHEST_OFFSET)] = 0
    limit: Annotated[int, Meta(ge=1, le=_LARGEST_PAGE)] = _USUAL_PAGE


_PAGE_PARAMETERS = (
    query_parameter("offset", "How many to pass over.", "integer", maximum=_FARTHEST_OFFSET),
    query_parameter("limit", f"{_USUAL_PAGE:,} if absent.", "integer", maximum=_LARGEST_PAGE),
)


class _EntityHandler(Handler):
    queue = "tag"
    plugin: "Api"

    def start(self) -> Outcome:
        tagger = self.plugin.dictionary.tagger
        try:
            handles = tagger.hierarchy.require(self.request.params["id"])
        except InputError as error:
            raise HttpError(404, str(error)) from None
        return Response.json(self.describe(tagger, handles))

    def describe(self, tagger: IndexTagger, handles: Sequence[int]) -> object:
        raise NotImplementedError

    def page(self, tagger: IndexTagger, id: str, relatives: Iterator[int]) -> Relatives:
        try:
            page = msgspec.convert(dict(self.request.query), _Page, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$.", "`")) from None
        end = page.offset + page.limit
        hold("the relatives", end * _BYTES_PER_RELATIVE)
        entities = map(tagger.read_entity, islice(relatives, page.offset, end))
        meanings = [*map(Meaning.of, entities)]
        return Relatives(id, meanings, None if next(relatives, None) is None else end)


class EntityById(_EntityHandler):
    path = "/v1/entities/{id}"
    openapi = {"get": operation("The entity with an id or cross-reference", Described)}  # noqa: RUF012

    def describe(self, tagger: IndexTagger, handles: Sequence[int]) -> Described:
        entity = tagger.read_entity(handles[0])
        parents = [tagger.read_entity(each).id for each in tagger.index.parents(handles[0])]
        human = tagger.ortholog(entity.id)
        known = msgspec.structs.asdict(Meaning.of(entity))
        return Described(**known, parents=parents, ortholog=human.id if human else None)


class Ancestors(_EntityHandler):
    path = "/v1/entities/{id}/ancestors"
    openapi = {"get": operation("What an entity lies under", Relatives, *_PAGE_PARAMETERS)}  # noqa: RUF012

    def describe(self, tagger: IndexTagger, handles: Sequence[int]) -> Relatives:
        id = tagger.read_entity(handles[0]).id
        return self.page(tagger, id, tagger.hierarchy.ancestors(handles))


class Descendants(_EntityHandler):
    path = "/v1/entities/{id}/descendants"
    openapi = {"get": operation("What lies under an entity", Relatives, *_PAGE_PARAMETERS)}  # noqa: RUF012

    def describe(self, tagger: IndexTagger, handles: Sequence[int]) -> Relatives:
        id = tagger.read_entity(handles[0]).id
        return self.page(tagger, id, tagger.hierarchy.descendants(handles))


ENTITY_ROUTES = (EntityById, Ancestors, Descendants)
