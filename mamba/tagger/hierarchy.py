"""Entities by id, and what lies above and below them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from mamba.errors import InputError
from mamba.mentions import Entity
from mamba.tagger.index import Index
from mamba.tagger.layout import EDIT_LAYER

_REMEMBERED_ENTITIES = 1 << 14
_REMEMBERED_ROOT_LISTS = 8
_MOST_ROOTS = 1000


class Hierarchy:
    """Works on handles. Only the first layer has relations; a curator's edits have none."""

    def __init__(self, layers: Sequence[Index]) -> None:
        self._layers = layers
        self._index = layers[0]
        self._subtrees: dict[tuple[str, ...], Subtrees] = {}

    def find(self, id: str) -> list[int]:
        """The entities with this id or, if there is none, with this cross-reference."""
        id = id.strip()
        found = [
            (handle | EDIT_LAYER * number, entity.id == id)
            for number, layer in enumerate(self._layers)
            for handle, entity in layer.find_entities([id])
        ]
        return [handle for handle, is_own in found if is_own] or [handle for handle, _ in found]

    def require(self, id: str) -> list[int]:
        if found := self.find(id):
            return found
        raise InputError(
            f"no entity has the id {id!r:.80}; an id looks like MESH:D002318, "
            "and a look-up of a name gives its ids"
        )

    def ancestors(self, handles: Sequence[int]) -> Iterator[int]:
        return _breadth_first(handles, self._index.parents)

    def descendants(self, handles: Sequence[int]) -> Iterator[int]:
        return _breadth_first(handles, self._index.children)

    def subtrees(self, ids: tuple[str, ...]) -> "Subtrees":
        if (known := self._subtrees.get(ids)) is None:
            if len(ids) > _MOST_ROOTS:
                raise InputError(f"`under` takes at most {_MOST_ROOTS:,} ids")
            if len(self._subtrees) >= _REMEMBERED_ROOT_LISTS:
                self._subtrees.clear()
            roots = frozenset(handle for id in ids for handle in self.require(id))
            known = self._subtrees[ids] = Subtrees(self, roots)
        return known


class Subtrees(dict[int, bool]):
    """Whether an entity is at or below one of the roots. It looks upward, and remembers."""

    def __init__(self, hierarchy: Hierarchy, roots: frozenset[int]) -> None:
        self._hierarchy = hierarchy
        self._roots = roots

    def __missing__(self, handle: int) -> bool:
        if len(self) >= _REMEMBERED_ENTITIES:
            self.clear()
        above = self._hierarchy.ancestors([handle])
        is_under = self[handle] = handle in self._roots or not self._roots.isdisjoint(above)
        return is_under

    def with_terms(self, terms: dict[int, Entity]) -> Callable[[int], bool]:
        """A caller's term lies where the dictionary's entity with its id does."""

        def holds(handle: int) -> bool:
            if handle not in terms:
                return self[handle]
            return any(map(self.__getitem__, self._hierarchy.find(terms[handle].id)))

        return holds


def _breadth_first(start: Sequence[int], step: Callable[[int], Iterable[int]]) -> Iterator[int]:
    """Each once, and never the start, so that a cycle does no harm."""
    seen, queue = set(start), list(start)
    for handle in queue:
        for neighbour in step(handle):
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
                yield neighbour
