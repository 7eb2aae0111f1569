"""The table of annotations that TSV, CSV and Parquet share."""

import re

COLUMNS = ("document", "start", "end", "text", "type", "ids", "name")

# Apostrophes before a formula count too, so that taking one off always gives back the original.
_FORMULA = re.compile(r"'*(?:[\t\r\"]|\s*[=+\-@])")


def defused(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, or would take for a quoted cell."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
