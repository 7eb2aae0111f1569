"""How long each step of a run took."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import add
from typing import Any, NamedTuple


class Timing(NamedTuple):
    step: str
    documents: int = 0
    seconds: float = 0
    skipped: int = 0
    failed: int = 0


class Timings:
    """Sums by step, in the order of first use. Safe from many threads."""

    def __init__(self) -> None:
        # The numbers of a `Timing`.
        self._totals: defaultdict[str, list[Any]] = defaultdict(lambda: [0, 0, 0, 0])
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Timing]:
        with self._lock:
            return iter([Timing(step, *numbers) for step, numbers in self._totals.items()])

    def add(self, timings: Iterable[Timing]) -> None:
        with self._lock:
            for step, *numbers in timings:
                self._totals[step] = list(map(add, self._totals[step], numbers))

    def add_document(self, step: str, seconds: float) -> None:
        """`add` for one that went well, in a fifth of the time."""
        with self._lock:
            totals = self._totals[step]
            totals[0] += 1
            totals[1] += seconds

    def table(self) -> str:
        rows = [["step", "documents", "skipped", "failed", "seconds", "ms each"]]
        for step, documents, seconds, skipped, failed in self:
            each = 1000 * seconds / max(1, documents + failed)
            counts = (f"{count:,}" for count in (documents, skipped, failed))
            rows.append([step, *counts, f"{seconds:.3f}", f"{each:.3f}"])
        width = max(len(row[0]) for row in rows)
        return "\n".join(
            step.ljust(width) + "".join(f" {cell:>11}" for cell in cells) for step, *cells in rows
        )
