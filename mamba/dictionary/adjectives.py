"""The further names that a recipe lists for entities: `hepatic` for the liver."""

from mamba.dictionary.records import Name, NamedEntity
from mamba.tagger import NameRule


class Adjectives:
    """Each is listed under its entity's id, preferred name or a cross-reference."""

    def __init__(self) -> None:
        self._names: dict[str, list[Name]] = {}
        self.unused: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._names)

    def add(self, entity: str, text: str) -> None:
        self._names.setdefault(entity, []).append(Name(text, NameRule.FALLBACK, as_given=True))
        self.unused.add(entity)

    def added_to(self, entity: NamedEntity) -> NamedEntity:
        for key in (entity.id, entity.name, *entity.xrefs):
            if key in self._names:
                self.unused.discard(key)
                entity = entity._replace(names=[*entity.names, *self._names[key]])
        return entity
