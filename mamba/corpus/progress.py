"""What a run tells its user on standard error."""

import sys
import time
from typing import Any

from mamba.corpus.terminal import harmless

_SECONDS_BEFORE_BAR = 0.5
_SECONDS_BETWEEN_LINES = 10


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class Progress:
    """A bar on a terminal, and otherwise a line now and then. Warnings are always shown."""

    def __init__(self, *, quiet: bool, bar: bool) -> None:
        self._quiet = quiet
        self._wants_bar = bar
        self._bar: Any = None
        self._due = time.monotonic() + (_SECONDS_BEFORE_BAR if bar else _SECONDS_BETWEEN_LINES)

    def warn(self, message: str) -> None:
        # While there is a bar, rich takes what is printed here and puts it above.
        print(harmless(message), file=sys.stderr, flush=True)

    def note(self, message: str) -> None:
        if not self._quiet:
            self.warn(message)

    def update(self, doing: str, share: float | None) -> None:
        """`share` runs from 0 to 1, and is None if the size of the input is unknown."""
        if self._quiet or time.monotonic() < self._due:
            return
        if self._wants_bar:
            self._bar = self._bar or _started_bar()
            total = None if share is None else 1
            self._bar.update(self._bar.task_ids[0], description=doing, completed=share, total=total)
        else:
            self.warn(doing if share is None else f"{doing} ({share:.0%})")
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def _started_bar() -> Any:
    from rich.console import Console
    from rich.progress import Progress as Bar

    bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=None)
    bar.start()
    return bar
