"""`/v1/lookup`: what a name can mean."""

from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta

from mamba.errors import InputError
from mamba.mentions import Entity, comma_list
from mamba.server import Handler, Outcome, Response
from mamba_api.openapi import json_reply, query_parameter

if TYPE_CHECKING:
    from mamba_api import Api


class Meaning(msgspec.Struct):
    id: str
    type: str
    name: str
    xrefs: tuple[str, ...]
    organism: Annotated[str | None, Meta(description="A gene's, such as NCBITaxon:9606.")]

    @staticmethod
    def of(entity: Entity) -> "Meaning":
        organism = f"NCBITaxon:{entity.organism}" if entity.organism else None
        return Meaning(entity.id, entity.type, entity.name, entity.xrefs, organism)


class Meanings(msgspec.Struct):
    name: str
    entities: list[Meaning]


_OPENAPI = {
    "get": {
        "summary": "The entities that a name can mean",
        "parameters": [
            query_parameter("name", "A whole name.", required=True),
            query_parameter("types", "Separated by commas. All types if absent."),
        ],
        "responses": {"200": json_reply("An unknown name has no entities.", Meanings)},
    }
}


class Lookup(Handler):
    path = "/v1/lookup"
    queue = "tag"
    openapi = _OPENAPI
    plugin: "Api"

    def start(self) -> Outcome:
        name = self.request.query.get("name")
        if name is None:
            raise InputError("give the name to look up, as in /v1/lookup?name=TP53")
        tagger = self.plugin.dictionary.tagger
        entities = tagger.lookup(name)
        if types := comma_list(*self.request.query_lists.get("types", [])):
            tagger.check_types(types)
            wanted = {each.upper() for each in types}
            entities = [entity for entity in entities if entity.type.upper() in wanted]
        return Response.json(Meanings(name, [*map(Meaning.of, entities)]))
