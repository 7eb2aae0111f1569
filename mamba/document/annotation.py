"""A stand-off annotation, and the entity annotations that the tagger's matches become."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from mamba.budget import hold
from mamba.mentions import Match

# The conventional names of the layers that the built-in steps and formats use.
ENTITIES = "entities"
SENTENCES = "sentences"
#: With its features, and its place in a layer's index.
BYTES_PER_ANNOTATION = 500
_BYTES_PER_ID = 8


class Annotation(msgspec.Struct, frozen=True):
    """The code points `text[start:end]`, with a declared type and values for its features."""

    start: int
    end: int
    type: str = "Annotation"
    features: dict[str, Any] = {}

    def __getitem__(self, feature: str) -> Any:
        return self.features[feature]

    def __hash__(self) -> int:
        return hash((self.start, self.end, self.type))

    def references(self) -> Iterator[tuple[str, "Annotation"]]:
        """The annotations that this one refers to, each with its feature's name."""
        for feature, value in self.features.items():
            for item in value if isinstance(value, list | tuple) else (value,):
                if isinstance(item, Annotation):
                    yield feature, item


def entity(
    start: int,
    end: int,
    class_: str,
    ids: Iterable[str] = (),
    name: str = "",
    score: float | None = None,
) -> Annotation:
    """An annotation of the built-in type `Entity`."""
    features: dict[str, Any] = {"class": class_, "ids": tuple(ids), "name": name}
    if score is not None:
        features["score"] = score
    return Annotation(start, end, "Entity", features)


def entities_of(matches: Iterable[Match | tuple[Any, ...]]) -> list[Annotation]:
    """The tagger's matches, or the tuples of `mentions`, as annotations."""
    found = (each if isinstance(each, Match) else Match(*each) for each in matches)
    entities = []
    for match in found:
        hold("the annotations", BYTES_PER_ANNOTATION + _BYTES_PER_ID * len(match.ids))
        entities.append(
            entity(match.start, match.end, match.type, match.ids, match.name, match.score)
        )
    return entities


def with_references(annotations: Iterable[Annotation]) -> list[Annotation]:
    """These annotations and all that they lead to, each once. Cycles and long chains are fine."""
    found = list({id(annotation): annotation for annotation in annotations}.values())
    seen = set(map(id, found))
    for annotation in found:
        for _, target in annotation.references():
            if id(target) not in seen:
                seen.add(id(target))
                found.append(target)
    return found
