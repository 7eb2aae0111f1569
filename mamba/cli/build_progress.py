"""A dictionary build's warnings and progress bar, on standard error."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from mamba.dictionary.reporter import Reporter
from mamba.errors import MambaError


class TerminalReporter(Reporter):
    def __init__(self, *, quiet: bool = False, strict: bool = False) -> None:
        self._strict = strict
        self._console = Console(stderr=True)
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=quiet or not self._console.is_terminal,
        )
        self._step = ""
        self._task = self._bar.add_task("Starting", total=None)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def warn(self, message: str) -> None:
        if self._strict:
            raise MambaError(f"{message} (--strict)")
        self._console.out(f"Warning: {message}", highlight=False)

    def progress(self, step: str, done: int, total: int | None) -> None:
        if step != self._step:
            self._bar.remove_task(self._task)
            self._step, self._task = step, self._bar.add_task(step, total=total)
        self._bar.update(self._task, completed=done, total=total)
