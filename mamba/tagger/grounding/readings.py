"""The stretches of a cell that may be its name: without a dose, outside or inside brackets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"(?:\d{1,3}(?:[ ,]000)+|\d+(?:[.,]\d+)?|\.\d+)"
_UNIT = r"(?:[mµμunk]g|mcg|gm|(?:milli|micro)?grams?|[mµμud]l|[mµμun]mol|meq|m?iu|units?|ppm)"
# A lone letter is a unit only in these cases: `2 g` and `5 mM`, but not `HLA-2 G`.
_ANY_UNIT = rf"(?:(?:{_UNIT}|(?-i:g|U|[mµμun]M))(?![^\W_])|%)"
_PER = rf"(?: ?(?:/|per ) ?(?:{_NUMBER} ?)?(?:{_UNIT}|[glhd]|hr|day|dose|m2|m²|min|act\w*)\b)"
_DOSE = re.compile(
    # The number in `IL-2` belongs to the name.
    rf"(?:(?<![^\s(\[,;/])(?<!\d,)|(?<=[^\W\d]{{5}})-?(?=[\d.]+ ?m))"
    rf"{_NUMBER}(?: ?[-/] ?{_NUMBER}(?<!\d - \d)){{0,2}} ?{_ANY_UNIT}{_PER}{{0,3}}"
    r"|\bq ?\d\d? ?h(?:rs?)?\b|\b[bt]\.i\.d\b\.?|\b(?:p\.o|i\.[vmp]|s\.c)\b\.?|\b\d\d? ?hr\b"
    r"|(?<=[^\W\d]{5}) \d+\.\d+$",
    re.IGNORECASE,
)
_STAGE = re.compile(r"\b(?:stage|grade) (?:[0-5]|i{1,3}|iv)[abc]?\b", re.IGNORECASE)
_CAUSE = re.compile(r"\bx[- ]linked\b|\b\w+(?:[- ]induced|-associated|-related)\b", re.IGNORECASE)
_SIGNS = re.compile(r"[®™©]|\((?:R|TM)\)(?!-)|</?(?:[biu]|em|strong|su[bp])>")
_BRACKETS = re.compile(r"(?:(?<=\s)|(?<=[^\W\d]{5}))[(\[]([^()\[\]]*)[)\]](?![\w-])")
# Without these, `hepatitis (E)` would be another disease.
_SUBTYPE = re.compile(r"\s*(?:type\s*)?(?:\d+[a-z]?|[a-z]\d*|[ivx]+|[α-ω]|alpha|beta)\s*", re.I)
_BETWEEN_PARTS = re.compile(r" (?:and/or|and|or|with|plus|&|\+|-) |[;|]|(?<=\w{3})[/+](?=\w{3})")
_MOST_PARTS = 4

_WITHOUT_DOSE, _WITHOUT_DIRECTIONS, _WITHOUT_STAGE, _WITHOUT_CAUSE = 2, 22, 5, 26
_OUTSIDE_BRACKETS, _INSIDE_BRACKETS, _ONE_PART = 6, 11, 42


class Reading(NamedTuple):
    text: str
    cost: int
    is_aside: bool = False  # It may be a remark: `(oral)`, `(human)`.
    has_dose: bool = False


def readings(name: str) -> Iterator[Reading]:
    text = _SIGNS.sub(" ", name).replace("_", " ").replace("ß", "β")
    around_doses = _DOSE.split(text) if any(map(str.isdigit, text)) or "." in text else [text]
    text, has_dose = " ".join(around_doses), len(around_doses) > 1
    cost = _WITHOUT_DOSE * has_dose
    yield Reading(text, cost, has_dose=has_dose)
    if len(around_doses) == 2 and around_doses[1].strip():
        yield Reading(around_doses[0], _WITHOUT_DIRECTIONS, has_dose=True)
    text, stages = _STAGE.subn(" ", text)
    if stages:
        yield Reading(text, cost := cost + _WITHOUT_STAGE)
    asides = _BRACKETS.findall(text)
    if asides and not any(map(_SUBTYPE.fullmatch, asides)):
        text = _BRACKETS.sub(" ", text)
        yield Reading(text, cost + _OUTSIDE_BRACKETS)
        for aside in asides[:_MOST_PARTS]:
            yield Reading(aside, cost + _INSIDE_BRACKETS, is_aside=True)
    effect, causes = _CAUSE.subn(" ", text)
    if causes:
        yield Reading(effect, cost + _WITHOUT_CAUSE, is_aside=True)
    parts = _BETWEEN_PARTS.split(text)
    if 1 < len(parts) <= _MOST_PARTS:
        for part in parts:
            yield Reading(part, cost + _ONE_PART + 3 * (" " not in part.strip()), is_aside=True)
