"""The further names that a recipe lists for entities: `hepatic` for the liver."""

from mamba.dictionary.records import Concept, Name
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

    def added_to(self, concept: Concept) -> Concept:
        for key in (concept.id, concept.name, *concept.xrefs):
            if key in self._names:
                self.unused.discard(key)
                concept = concept._replace(names=[*concept.names, *self._names[key]])
        return concept
