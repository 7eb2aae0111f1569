"""Copying a finished dictionary straight into an index, without staging it."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from mamba.dictionary.adjectives import Adjectives
from mamba.dictionary.compiler import Compiler
from mamba.dictionary.curation import Curation
from mamba.dictionary.records import Listed, Name, NamedEntity
from mamba.dictionary.staging import Staging
from mamba.tagger import NameRule
from mamba.tagger.model import Model

# Takes an entity's fields, and gives its handle, or None if a recipe leaves its type out.
AddEntity = Callable[[str, str, str, tuple[str, ...], int, int, str], int | None]


class AddName(Protocol):
    def __call__(self, handle: int, name: str, rules: NameRule, prior: int = 0, /) -> bool:
        """False if the index cannot hold the name."""


class Copier:
    """An entity that other sources of the build list too gains their names.

    Where there is nothing to change, readers get the writer's own methods: they make millions of
    calls. `number` tells the dictionaries apart where a build has several, and is otherwise None.
    """

    def __init__(
        self,
        compiler: Compiler,
        staging: Staging,
        curation: Curation,
        adjectives: Adjectives,
        number: int | None,
    ) -> None:
        self._compiler = compiler
        self._writer = compiler.writer
        self._staging = staging
        self._curation = curation
        self._adjectives = adjectives
        self._number = number
        self.add_entity: AddEntity = self._writer.add_entity
        if curation.filters or staging.size or adjectives or number is not None:
            self.add_entity = self._add_curated_entity

    def name_adder(self, own_type: str) -> AddName:
        """The function that adds the names of a type."""
        if not self._curation.filters:
            return self._writer.add_name
        return partial(self._add_curated_name, self._curation.type(own_type) or own_type)

    def add_group(self, child: int, parent: int) -> None:
        self._writer.add_group(child, parent)

    def add_model(self, model: Model) -> None:
        self._writer.add_model(model)

    def add_listed(self, entry: Listed) -> None:
        self._compiler.add(entry)

    def _add_curated_entity(
        self,
        identifier: str,
        own_type: str,
        name: str,
        xrefs: tuple[str, ...],
        organism: int,
        serial: int,
        note: str,
    ) -> int | None:
        if (type_name := self._curation.type(own_type)) is None:
            return None
        entity = NamedEntity(identifier, type_name, name, (), xrefs, organism)
        number = self._number
        if number is not None and (known := self._staging.earlier_copy(entity, number)) is not None:
            return known
        if self._staging.size and (staged := self._staging.take(type_name, identifier)):
            ids = dict.fromkeys((*xrefs, staged.id, *staged.xrefs))
            xrefs = tuple(other for other in ids if other != identifier)
            entity = entity._replace(names=staged.names, xrefs=xrefs)
        handle = self._writer.add_entity(identifier, type_name, name, xrefs, organism, serial, note)
        self._compiler.add_names(handle, self._adjectives.added_to(entity))
        if number is not None:
            self._staging.note_copy(entity, number, handle)
        return handle

    def _add_curated_name(
        self, type_name: str, handle: int, text: str, rules: NameRule, prior: int = 0
    ) -> bool:
        name = self._curation.name(Name(text, rules, prior=prior), type_name)
        return name is None or self._writer.add_name(handle, text, name.rules, name.prior)
