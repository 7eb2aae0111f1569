"""Collects an index's ids and the relations between them, and turns those into its tables."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

from mamba.tagger._kernel import hash_of, sort_rows, values_of
from mamba.tagger.layout import HANDLE_BITS, HANDLE_MASK, IS_XREF


class PairTable:
    """Sorted rows of a key and a value, of 64 bits each."""

    def __init__(self, numbers: memoryview) -> None:
        self._numbers = numbers

    def __getitem__(self, key: int) -> Sequence[int]:
        return values_of(self._numbers, key)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self._numbers[::2], self._numbers[1::2], strict=True)


def id_hash(id: str) -> int:
    return hash_of(id.encode("utf-8", "replace"))


def sort(numbers: "array[int]", *, in_pairs: bool = False) -> None:
    """Sort in place, and drop repeats."""
    del numbers[sort_rows(numbers, in_pairs) :]


class Relations:
    """Relations name ids, as they may come before their entities or from another source."""

    def __init__(self) -> None:
        self.ids = array("Q")
        self._parents = array("Q")
        self._orthologs = array("Q")

    def add_entity(self, handle: int, id: bytes, xrefs: Iterable[str]) -> None:
        rows = [hash_of(id), handle]
        for xref in xrefs:
            rows += id_hash(xref), handle | IS_XREF
        self.ids.fromlist(rows)

    def add_parents(self, id: str, parents: Iterable[str]) -> None:
        child = id_hash(id)
        for parent in parents:
            self._parents.fromlist([child, id_hash(parent)])

    def add_ortholog(self, id: str, human: str) -> None:
        self._orthologs.extend((id_hash(id), id_hash(human)))

    def unknown(self, ids: Iterable[str]) -> list[str]:
        known = _table(self.ids)
        return [id for id in ids if not known[id_hash(id)]]

    def resolved(self) -> "tuple[array[int], array[int]]":
        """The links to parents and to orthologs. This also sorts `ids`."""
        ids, parents = _table(self.ids), _table(self._parents)
        upward, across = array("Q"), array("Q")
        for child, parent in parents:
            if children := _handles(ids[child]):
                _link(upward, children, _nearest(parent, ids, parents))
        for gene, human in _table(self._orthologs):
            _link(across, _handles(ids[gene]), _handles(ids[human]))
        sort(upward)
        sort(across)
        return upward, across


def _table(numbers: "array[int]") -> PairTable:
    sort(numbers, in_pairs=True)
    return PairTable(memoryview(numbers))


def _handles(values: Sequence[int]) -> Sequence[int]:
    """A merged entity's id lives on as a cross-reference. One that several share is no such id."""
    if len(values) == 1:
        return (values[0] & HANDLE_MASK,)
    return [value for value in values if value < IS_XREF]


def _nearest(start: int, ids: PairTable, parents: PairTable) -> Sequence[int]:
    """The entities with this id, or else the first ones on each way up from it."""
    if found := _handles(ids[start]):
        return found
    found, pending, seen = [], [start], {start}
    while pending:
        for parent in set(parents[pending.pop()]) - seen:
            seen.add(parent)
            found += (handles := _handles(ids[parent]))
            if not handles:
                pending.append(parent)
    return found


def _link(links: "array[int]", sources: Sequence[int], targets: Sequence[int]) -> None:
    for one in sources:
        for other in targets:
            if one != other:
                links.append(one << HANDLE_BITS | other)


def reversed_links(*tables: "array[int]") -> "array[int]":
    turned = array("Q")
    for links in tables:
        turned.extend((link & HANDLE_MASK) << HANDLE_BITS | link >> HANDLE_BITS for link in links)
    sort(turned)
    return turned
