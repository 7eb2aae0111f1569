"""Choosing part of a hierarchy."""

from collections.abc import Iterable
from typing import TypeVar

Node = TypeVar("Node")


class Hierarchy(dict[Node, list[Node]]):
    """The children of each node."""

    def __init__(self, child_parent_pairs: Iterable[tuple[Node, Node]]) -> None:
        for child, parent in child_parent_pairs:
            self.setdefault(parent, []).append(child)

    def subtrees(self, roots: Iterable[Node]) -> set[Node]:
        """The roots and all that is below them. Cycles do no harm."""
        pending = list(roots)
        found = set(pending)
        while pending:
            for child in self.get(pending.pop(), ()):
                if child not in found:
                    found.add(child)
                    pending.append(child)
        return found
