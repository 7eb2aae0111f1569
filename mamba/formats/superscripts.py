"""How a superscript or a citation is written in plain text, so that it changes no name.

A space is not always enough, as names match across one: `breast cancer 2` is a name of BRCA2.
"""

import re

#: How much of the text on either side `marks_around` looks at.
CONTEXT = 24
_LONGEST = 200

_MINUS = "\\-\u2010-\u2015\u2212"
_CHARGE = re.compile(rf"[•·∙.]?(?:\d?[+±{_MINUS}]+|\+\d)[•·∙.]?")
_NUMBERS = re.compile(rf"\d{{1,4}}[a-z]?(?:[\s,;{_MINUS}]+\d{{1,4}}[a-z]?)*[,;]?")
_NEGATIVE = re.compile(rf"[{_MINUS}]\s?\d")
_MASS = re.compile(r"\d{1,3}m?")
_ELEMENT = re.compile(r"[A-Z][a-z]?(?![a-z]{2})")
_ORDINAL = ("st", "nd", "rd", "th")
_LAST_WORD = re.compile(r"(?:[^\W_]-)?[^\W_]*\Z")
# The atom that a group is bound to, as in N6-methyl, m6A and δ13C.
_LOCANT_BASE = re.compile(r"(?:.-)?[NOSCPmΔδ]")
_AFTER_LOCANT = re.compile(rf"[{_MINUS}]|,?[A-Z]")
_RESIDUE = re.compile(
    "(?!c-)(?:.-)?p?(?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val)"
)
_POWER_BASE = re.compile(r"\d*[kcdmnµμ]?m|[RrIχτη]|[Cc]hi")
# After a space these would read as the rest of a name: hepatitis a, Fas L/L.
_LIKE_A_SUFFIX = re.compile(r"\d|[a-h](?![^\W_])|[^\W_][/,]")
_OPENING = ("(", "[", "{")


def marks_around(before: str, raised: str, after: str, is_citation: bool) -> tuple[str, str]:
    """What goes before and after the `raised` text. Two empty strings leave it in its word."""
    if not raised or len(raised) > _LONGEST:
        return _space(before[-1:]), _space(after[:1])
    if not is_citation and _is_part_of_word(before, raised, after):
        return "", ""
    gap = _space(after[:1])
    is_attached = bool(before[-1:].strip()) and not before.endswith(_OPENING)
    if _NUMBERS.fullmatch(raised) and (is_citation or not _is_power(before, raised)):
        if before.rstrip().endswith(_OPENING) or not before.strip():
            return "", gap
        return " [" if is_attached else "[", f"]{gap}"
    if not is_attached:
        return "", gap
    if _NEGATIVE.match(raised) or _LIKE_A_SUFFIX.match(raised):
        return " " if _CHARGE.fullmatch(raised) else "^", gap
    return " " if raised[0].isalnum() else "", gap if raised[-1].isalnum() else ""


def _is_part_of_word(before: str, raised: str, after: str) -> bool:
    word = _last_word(before)
    if _CHARGE.fullmatch(raised):  # But HER2 scored 3+ is not HER23.
        return not (word[-1:].isdigit() and raised[0].isdigit())
    if raised in _ORDINAL:
        return word[-1:].isdigit()
    if _LOCANT_BASE.fullmatch(word) and len(raised) <= 2 and _AFTER_LOCANT.match(after):
        return True
    if not _MASS.fullmatch(raised):
        return bool(raised.isdecimal() and _RESIDUE.fullmatch(word))
    is_isotope = len(word) <= 2 and not word[-1:].isdigit() and _ELEMENT.match(after)
    is_split_charge = 0 < len(word) <= 2 and word.isalpha() and after.startswith("+")
    return bool(is_isotope or is_split_charge or _RESIDUE.fullmatch(word))


def _is_power(before: str, raised: str) -> bool:
    word = _last_word(before)
    if word.isdecimal():
        return raised.isdecimal() and word in ("2", "10")
    return raised in ("2", "3") and bool(_POWER_BASE.fullmatch(word))


def _last_word(text: str) -> str:
    """With one character from before a hyphen, which tells IL-10 from 10 and c-Met from Met."""
    found = _LAST_WORD.search(text)
    return found[0] if found and text[-1:].isalnum() else ""


def _space(neighbour: str) -> str:
    return " " if neighbour.isalnum() else ""
