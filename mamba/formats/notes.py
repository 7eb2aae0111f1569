"""What a reader tells its user beside the documents, and how a message names an option."""

import logging
import re
from collections.abc import Callable
from typing import NamedTuple

_log = logging.getLogger("mamba.formats")
_OPTION = re.compile(r"the option `(format|encoding|id_column|text_columns)(?:=([\w-]+))?`")
_IDS_IN_A_GENERATION = 100_000
_IDS_SHOWN = 3
#: The most that `RepeatedIds` takes for each id that it is given.
BYTES_PER_ID = 150


class Note(NamedTuple):
    """A warning says what was not read, or may mislead. Any other note says what was read."""

    message: str
    is_warning: bool = True

    def __str__(self) -> str:
        return self.message


def log_note(note: Note) -> None:
    _log.log(logging.WARNING if note.is_warning else logging.INFO, "%s", note.message)


def reworded(message: str, spell: Callable[[str, str | None], str]) -> str:
    """Name a reader's options as the command line or a request does, each with any value.

    A message first says what can be done without any option, and ends in ", or ... the option `x`".
    """
    return _OPTION.sub(lambda it: spell("from" if it[1] == "format" else it[1], it[2]), message)


def listed(names: list[str], total: int | None = None, shown: int = 5) -> str:
    rest = (total or len(names)) - len(names[:shown])
    return ", ".join(f"{name[:80]!r}" for name in names[:shown]) + f" and {rest:,} more" * (
        rest > 0
    )


class RepeatedIds:
    """Forgets all but the latest ids, so that a corpus of any size takes the same memory."""

    def __init__(self) -> None:
        self._new: set[int] = set()
        self._old: set[int] = set()
        self._count = 0
        self._examples: list[str] = []

    def add(self, id_: str) -> None:
        key = hash(id_)
        if key in self._new or key in self._old:
            self._count += 1
            if len(self._examples) < _IDS_SHOWN and id_[:80] not in self._examples:
                self._examples.append(id_[:80])
        elif len(self._new) < _IDS_IN_A_GENERATION:
            self._new.add(key)
        else:
            self._old, self._new = self._new, {key}

    def message(self) -> str | None:
        if not self._count:
            return None
        many = f"{self._count:,} documents repeat" if self._count > 1 else "1 document repeats"
        return f"{many} the id of an earlier one, such as {listed(self._examples)}; all are kept"
