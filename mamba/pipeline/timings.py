"""How long each step of a run took."""

import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Timing(NamedTuple):
    step: str
    documents: int = 0
    seconds: float = 0
    skipped: int = 0
    failed: int = 0


class Timings:
    """Sums by step, in the order of first use. Safe from many threads."""

    def __init__(self) -> None:
        self._totals: dict[str, Timing] = {}
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Timing]:
        with self._lock:
            return iter(list(self._totals.values()))

    def add(self, timings: Iterable[Timing]) -> None:
        with self._lock:
            for new in timings:
                old = self._totals.get(new.step) or Timing(new.step)
                self._totals[new.step] = Timing(
                    new.step,
                    old.documents + new.documents,
                    old.seconds + new.seconds,
                    old.skipped + new.skipped,
                    old.failed + new.failed,
                )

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
