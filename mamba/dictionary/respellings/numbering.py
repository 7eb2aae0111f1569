"""Roman and Arabic numbers."""

import re

_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_ROMAN = ["X" * (number // 10) + _UNITS[number % 10] for number in range(1, 29)]
_OTHER_NUMERAL = {str(number): roman for number, roman in enumerate(_ROMAN, 1)}
_OTHER_NUMERAL |= {roman: arabic for arabic, roman in _OTHER_NUMERAL.items()}
# A number after a word, perhaps with a letter of its own: "type 2", "factor XIIIa".
_NUMERAL = re.compile(
    r"[ -](?<=[A-Za-z]{3}[ -])(\d\d?|[IVX]{1,6}|[ivx]{1,6}(?![a-d]))(?=[a-d]?(?: |$))"
)
_MAX_NUMERALS = 2
# Elsewhere X is a letter: "trisomy X" is not "trisomy 10".
_COUNTS_TO_TEN = ("factor", "type", "nerve", "collagen")


def numerals(name: str) -> list[str]:
    """`factor 8` for `factor VIII`, and the reverse, for each number in turn."""
    if not _NUMERAL.search(name):
        return []
    forms = [name]
    for found in reversed(list(_NUMERAL.finditer(name))[:_MAX_NUMERALS]):
        start, end = found.span(1)
        other = _OTHER_NUMERAL.get(found[1].upper())
        is_letter = other in ("10", "X") and not name[: start - 1].lower().endswith(_COUNTS_TO_TEN)
        if other and not is_letter:
            forms += [form[:start] + other + form[end:] for form in forms]
    return forms[1:]
