"""`/v1/entities`: many entities at once, by their ids or by what someone typed."""

import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import asdict

from mamba.budget import hold
from mamba.errors import InputError, LimitError
from mamba.live import id_spellings
from mamba.server import Handler, Next, Outcome, Priority, Response
from mamba.tagger import LONGEST_GROUNDED_NAME, IndexTagger
from mamba_api.lookup import Meaning
from mamba_api.openapi import operation, query_parameter

if TYPE_CHECKING:
    from mamba_api import Api

_MOST_IDS, _MOST_FOUND, _FEW_IDS = 10_000, 20, 200
_SECONDS_IN_A_TURN = 0.01
_BYTES_PER_ID = 1500


class EntitiesRequest(msgspec.Struct, forbid_unknown_fields=True):
    ids: Annotated[
        list[Annotated[str, Meta(max_length=1000)]],
        Meta(description=f"At most {_MOST_IDS:,}.", examples=[["NCBIGene:7157"]]),
    ]
    under: Annotated[
        tuple[str, ...], Meta(description="Keep only entities at or below these ids.")
    ] = ()


class Placed(Meaning):
    parents: list[str]


class EntitiesById(msgspec.Struct):
    entities: Annotated[dict[str, Placed], Meta(description="An unknown id is left out.")]


class Found(Meaning):
    matched: Annotated[str, Meta(description="The id, cross-reference or listed name found.")]


class FoundEntities(msgspec.Struct):
    entities: Annotated[list[Found], Meta(description="Best first.")]


def _has_table_of_ids(tagger: IndexTagger) -> bool:
    """If not, to find any number of ids reads the whole index."""
    return bool(tagger.index.info["format_version"] > 1)


def _handles(tagger: IndexTagger, ids: Iterable[str]) -> Iterator[tuple[str, list[int]]]:
    """Each id, with the entities that have it as their own, or else as a cross-reference."""
    if _has_table_of_ids(tagger):
        yield from ((id, tagger.hierarchy.find(id)) for id in ids)
        return
    own: dict[str, list[int]] = {id: [] for id in ids}
    referring: dict[str, list[int]] = {id: [] for id in own}
    for handle, entity in tagger.index.find_entities(own):
        for id in own.keys() & {entity.id, *entity.xrefs}:
            (own if id == entity.id else referring)[id].append(handle)
    yield from ((id, own[id] or referring[id]) for id in own)


class _CatalogHandler(Handler):
    path = "/v1/entities"
    plugin: "Api"

    def start(self) -> Outcome:
        self.tagger = self.plugin.dictionary.tagger
        is_small = self.parse()
        if not _has_table_of_ids(self.tagger):
            return Next("download", self.answer, lane="entities")
        return Next("tag", self.answer, Priority.INTERACTIVE if is_small else Priority.BULK)

    def parse(self) -> bool:
        """Whether the request is a small one."""
        raise NotImplementedError

    def answer(self) -> Outcome:
        raise NotImplementedError


class ManyEntities(_CatalogHandler):
    methods = ("POST",)
    openapi = {  # noqa: RUF012
        "post": operation("The entities with these ids", EntitiesById, body=EntitiesRequest)
    }

    def parse(self) -> bool:
        self._asked = asked = self.request.json(EntitiesRequest)
        if len(asked.ids) > _MOST_IDS:
            raise LimitError(f"`ids` takes at most {_MOST_IDS:,}; send them in parts")
        hold("the entities", _BYTES_PER_ID * len(asked.ids))
        self._pending = _handles(self.tagger, asked.ids)
        self._found: dict[str, Placed] = {}
        return len(asked.ids) <= _FEW_IDS

    def answer(self) -> Outcome:
        """A long list takes turns with other requests."""
        under = self._asked.under
        subtrees = self.tagger.hierarchy.subtrees(under) if under else None
        end = time.monotonic() + _SECONDS_IN_A_TURN
        for id, handles in self._pending:
            if wanted := [each for each in handles if subtrees is None or subtrees[each]]:
                self._found[id] = self._placed(wanted[0])
            if time.monotonic() > end:
                return Next("tag", self.answer, Priority.BULK)
        return Response.json(EntitiesById(self._found))

    def _placed(self, handle: int) -> Placed:
        read = self.tagger.read_entity
        parents = [read(each).id for each in self.tagger.index.parents(handle)]
        return Placed(**asdict(Meaning.of(read(handle))), parents=parents)


class SearchEntities(_CatalogHandler):
    openapi = {  # noqa: RUF012
        "get": operation(
            "Search by name, id or cross-reference",
            FoundEntities,
            query_parameter(
                "q", "An id may lack its prefix, and a name have typos.", required=True
            ),
        )
    }

    def parse(self) -> bool:
        self._typed = self.request.query.get("q", "").strip()
        if not self._typed:
            raise InputError("give what to search for, as in /v1/entities?q=TP53")
        if len(self._typed) > LONGEST_GROUNDED_NAME:
            raise LimitError(f"`q` has over {LONGEST_GROUNDED_NAME:,} characters")
        return True

    def answer(self) -> Outcome:
        tagger, typed = self.tagger, self._typed
        by_name = [(it.id, it.type, it.matched) for it in tagger.ground(typed, limit=_MOST_FOUND)]
        # Also the meanings that an edit has taken from the name, as a curator may want one back.
        listed = tagger.lookup(typed)[:_MOST_FOUND]
        by_name += [(entity.id, entity.type, typed) for entity in listed]
        spelt = id_spellings(typed)
        handles = dict(_handles(tagger, [typed, *spelt, *(id for id, _, _ in by_name)]))
        # An id as it stands comes first. TP53 is a name before it is anybody's id without a prefix.
        by_spelling = [(id, "", id) for id in spelt]
        is_listed = bool(listed) and not typed.isdecimal()
        guesses = by_name + by_spelling if is_listed else by_spelling + by_name
        found: dict[int, Found] = {}
        for id, type, matched in [(typed, "", typed), *guesses]:
            for handle in handles[id][:_MOST_FOUND]:
                meaning = Meaning.of(tagger.read_entity(handle))
                if type in ("", meaning.type):
                    found.setdefault(handle, Found(**asdict(meaning), matched=matched))
        return Response.json(FoundEntities([*found.values()][:_MOST_FOUND]))
