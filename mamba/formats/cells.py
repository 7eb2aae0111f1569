"""The table of annotations that TSV, CSV and Parquet share."""

import re
from collections.abc import Callable

from mamba.mentions import Match

_COLUMNS = ("document", *Match._fields)

# Apostrophes before a formula count too, so that taking one off always gives back the original.
_FORMULA = re.compile(r"'*(?:[\t\r\"]|\s*[=+\-@])")


def columns_of(scores: bool) -> tuple[str, ...]:
    return _COLUMNS if scores else _COLUMNS[:-1]


def defused(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, or would take for a quoted cell."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def row_of(match: Match, spell: Callable[[str], str], scores: bool) -> list[str]:
    """A cell for each field. `spell` is given those that hold text; ids are joined by bars."""
    return [
        spell(value if isinstance(value, str) else "|".join(value))
        if isinstance(value, str | tuple)
        else ("" if value is None else str(value))
        for value in match[: len(columns_of(scores)) - 1]
    ]
