"""Copying a finished dictionary straight into an index, without staging it."""

from mamba.dictionary.compiler import Compiler
from mamba.dictionary.curation import Curation
from mamba.dictionary.records import Listed, Name
from mamba.dictionary.staging import Staging
from mamba.tagger import Entity, NameRule


class Copier:
    """An entity that other sources of the build list under the same id gains their names."""

    def __init__(self, compiler: Compiler, staging: Staging, curation: Curation) -> None:
        self._compiler = compiler
        self._writer = compiler.writer
        self._staging = staging
        self._curation = curation

    def add_entity(self, entity: Entity) -> int | None:
        """The entity's handle, or None if a recipe leaves its type out."""
        identifier, own_type, name, xrefs, organism, serial, note = entity
        if (type_name := self._curation.type(own_type)) is None:
            return None
        staged = self._staging.take(type_name, identifier) if self._staging.size else None
        if staged:
            xrefs = tuple(dict.fromkeys((*xrefs, *staged.xrefs)))
        handle = self._writer.add_entity(identifier, type_name, name, xrefs, organism, serial, note)
        if staged:
            self._compiler.add_names(handle, staged)
        return handle

    def add_name(
        self, handle: int, own_type: str, text: str, rules: NameRule = NameRule.NONE
    ) -> bool:
        """False if the index cannot hold the name."""
        if self._curation.filters:
            name = self._curation.name(Name(text, rules), self._curation.type(own_type) or own_type)
            if name is None:
                return True
            rules = name.rules
        added = self._writer.add_name(handle, text, rules)
        self._compiler.has_names |= added
        return added

    def add_group(self, child: int, parent: int) -> None:
        self._writer.add_group(child, parent)

    def add_listed(self, entry: Listed) -> None:
        self._compiler.add(entry)
