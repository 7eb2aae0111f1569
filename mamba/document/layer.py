"""A sorted, immutable set of annotations that answers questions about position and type."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import overload

from mamba.document.annotation import Annotation
from mamba.document.types import BUILT_IN_TYPES, TypeSystem


def _order(annotation: Annotation) -> tuple[int, int]:
    return annotation.start, -annotation.end


class Layer(Sequence[Annotation]):
    """Sorted by start, then longest first; ties keep their order. Every query gives a layer."""

    def __init__(
        self, annotations: Iterable[Annotation] = (), types: TypeSystem = BUILT_IN_TYPES
    ) -> None:
        self._items = sorted(annotations, key=_order)
        self._types = types

    @overload
    def __getitem__(self, index: int) -> Annotation: ...
    @overload
    def __getitem__(self, index: slice) -> list[Annotation]: ...
    def __getitem__(self, index: int | slice) -> Annotation | list[Annotation]:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Annotation]:
        return iter(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layer | list | tuple) and self._items == list(other)

    def __repr__(self) -> str:
        return f"Layer({self._items!r})"

    def at(self, start: int, end: int) -> "Layer":
        """Those with exactly this span."""
        first = bisect_left(self._items, (start, -end), key=_order)
        return self._pick(range(first, bisect_right(self._items, (start, -end), key=_order)))

    def inside(self, start: int, end: int) -> "Layer":
        """Those that lie within this span."""
        near = range(bisect_left(self._starts, start), bisect_right(self._starts, end))
        return self._pick(i for i in near if self._items[i].end <= end)

    def covering(self, start: int, end: int) -> "Layer":
        """Those that contain this span."""
        return self._pick(self._reaching(bisect_right(self._starts, start), end))

    def overlapping(self, start: int, end: int) -> "Layer":
        """Those that start before `end` and end after `start`."""
        return self._pick(self._reaching(bisect_left(self._starts, end), start + 1))

    def before(self, offset: int) -> "Layer":
        """Those that end at or before this offset."""
        return self.inside(0, offset)

    def after(self, offset: int) -> "Layer":
        """Those that start at or after this offset."""
        return self._pick(range(bisect_left(self._starts, offset), len(self)))

    def of_type(self, name: str) -> "Layer":
        """Those of this type or one of its subtypes."""
        self._types.require(name)
        groups = (found for type_, found in self._by_type.items() if self._types.is_a(type_, name))
        return self._pick(sorted(chain.from_iterable(groups)))

    def _pick(self, indices: Iterable[int]) -> "Layer":
        return Layer(map(self._items.__getitem__, indices), self._types)

    def _reaching(self, count: int, offset: int) -> Iterator[int]:
        """Which of the first `count` end at or after `offset`, in O(log n) for each found."""
        levels = self._furthest_ends
        pending = [(len(levels) - 1, 0)]
        while pending:
            level, node = pending.pop()
            if node << level < count and levels[level][node] >= offset:
                if level:
                    pending += (level - 1, 2 * node + 1), (level - 1, 2 * node)
                else:
                    yield node

    @cached_property
    def _starts(self) -> list[int]:
        return [annotation.start for annotation in self._items]

    @cached_property
    def _furthest_ends(self) -> list[list[int]]:
        """A binary tree, leaves first: level k has the greatest end in each run of 2**k items."""
        levels = [[annotation.end for annotation in self._items]]
        while len(below := levels[-1]) > 1:
            levels.append([max(below[i : i + 2]) for i in range(0, len(below), 2)])
        return levels

    @cached_property
    def _by_type(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, annotation in enumerate(self._items):
            indices[annotation.type].append(index)
        return indices
