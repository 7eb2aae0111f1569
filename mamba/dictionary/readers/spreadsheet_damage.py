"""Recognising cells that a spreadsheet program has rewritten."""

import re

_MONTH = r"(?:Jan|Feb|Mar|Mär|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sept?|Oct|Okt|Nov|Dec|Dez)"
# Oct-4 and Sep-15 are real names, so a month comes first only before a padded number.
_DAMAGE = re.compile(
    rf"""(?P<date>
          \d\d?(?:-|\.\ ?|/){_MONTH}(?:[-./ ]\d{{2,4}})?
        | {_MONTH}[- ]0\d
        | (?:\d{{4}}-\d\d-\d\d | \d\d?/\d\d?/(?:\d\d){{1,2}} | \d\d?\.\d\d?\.(?:19|20)\d\d)
          (?:[T\ ]\d\d?:\d\d.*)?
      )
      | (?P<number> \d(?:[.,]\d+)?E\+\d+ )
      | (?P<error> \#(?:NAME\?|N/A|REF!|VALUE!|DIV/0!|NUM!|NULL!) )""",
    re.VERBOSE | re.IGNORECASE,
)
_CAUSES = {
    "date": "a date, which spreadsheets make of symbols such as SEPT2 and MARCH1",
    "number": "a rounded number, which spreadsheets make of long ids and names such as 2310009E13",
    "error": "a spreadsheet's error value",
}


def damage(cell: str) -> str | None:
    """What the cell has been turned into, if anything."""
    match = _DAMAGE.fullmatch(cell)
    return f"{cell!r} is {_CAUSES[match.lastgroup]}" if match and match.lastgroup else None
