"""British and American spellings, Roman and Arabic numbers, and possessives."""

import re

# (American, British), each with the letters that must follow. They stand anywhere in a word.
_STEMS = [
    ("tumor", "tumour", r"(?!igen|ous)"),
    ("color", "colour", r"(?!ect|im|ado)"),
    ("behavior", "behaviour", ""),
    ("labor", "labour", r"\b"),
    ("fiber", "fibre", r"s?\b"),
    ("center", "centre", r"s?\b"),
    ("goiter", "goitre", ""),
    ("gray", "grey", r"\b"),
    ("mold", "mould", r"s?\b"),
    ("emia", "aemia", r"s?\b"),
    ("emic", "aemic", r"\b"),
    ("hem", "haem", r"(?:[ao]|e?\b)"),
    ("edema", "oedema", ""),
    ("esophag", "oesophag", ""),
    ("estr", "oestr", r"(?:ogen|adiol|one|iol|us|ous)"),
    ("rrhea", "rrhoea", ""),
    ("pnea", "pnoea", ""),
    ("celiac", "coeliac", ""),
    ("cec", "caec", r"(?:um|al)"),
    ("fec", "faec", r"(?:es|al)"),
    ("fet", "foet", r"(?:us|al|opro)"),
    ("pediatric", "paediatric", ""),
    ("gynec", "gynaec", ""),
    ("esthe", "aesthe", r"[st]i"),
    ("leuko", "leuco", ""),
    ("sulf", "sulph", ""),
    ("aluminum", "aluminium", ""),
    ("cesium", "caesium", ""),
    ("ized", "ised", r"\b"),
    ("izing", "ising", r"\b"),
    ("ization", "isation", ""),
]
_TO_BRITISH = {american: british for american, british, _ in _STEMS}
_TO_AMERICAN = {british: american for american, british, _ in _STEMS}
# Neither "anaemia" nor "epidemic" nor "chemokine" has an American spelling in it.
_NOT_AFTER = {"emia": "a", "emic": "adt", "hem": "cpt", "esthe": "a"}
_NOT_AFTER |= dict.fromkeys(("edema", "esophag", "estr"), "o")


def _american(stem: str, following: str) -> str:
    guard = f"(?<![{_NOT_AFTER[stem]}]{stem})" if stem in _NOT_AFTER else ""
    return f"{stem}{guard}(?={following})"


_AMERICAN = re.compile("|".join(_american(stem, following) for stem, _, following in _STEMS))
_BRITISH = re.compile("|".join(f"{stem}(?={following})" for _, stem, following in _STEMS))

_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII"]
_OTHER_NUMERAL = {str(number): roman for number, roman in enumerate(_ROMAN, 1)}
_OTHER_NUMERAL |= {roman: arabic for arabic, roman in _OTHER_NUMERAL.items()}
_NUMERAL = re.compile(r"[ -](?<=[A-Za-z]{3}[ -])(\d\d?|[IVX]{1,4}|[ivx]{1,4})(?= |$)")
# Elsewhere X is a letter: "trisomy X" is not "trisomy 10".
_COUNTS_TO_TEN = ("factor", "type", "nerve", "collagen")

_POSSESSIVE = re.compile(r"(?<=[^\W\d]{2})['’]s\b|(?<=[^\W\d]s)['’](?= )")
_EPONYM = re.compile(
    r"(?:^|[ -])([^\W\d_]{3,}) (?:disease|syndrome|sarcoma|lymphoma|palsy|ataxia|phenomenon"
    r"|encephalopathy|thyroiditis|o?esophagus|anomaly|chorea|tumou?r)\b",
    re.IGNORECASE,
)
_NO_SURNAME = re.compile(r"(?:al|ar|ic|ous|ive|ary|ory|ed|ia|ion|ity|ncy|sis|ism|oma|ure|ing)$")


def spellings(name: str) -> list[str]:
    """The name in all-British and in all-American spelling, where those differ from it."""
    lower = name.lower()
    if len(lower) != len(name) or name.isupper():
        return []
    return [
        _respell(name, lower, pattern, table)
        for pattern, table in ((_AMERICAN, _TO_BRITISH), (_BRITISH, _TO_AMERICAN))
        if pattern.search(lower)
    ]


def _respell(name: str, lower: str, pattern: re.Pattern[str], table: dict[str, str]) -> str:
    for found in reversed(list(pattern.finditer(lower))):
        start, end = found.span()
        stem = table[found[0]]
        name = name[:start] + (stem.capitalize() if name[start].isupper() else stem) + name[end:]
    return name


def numerals(name: str) -> list[str]:
    """`factor 8` for `factor VIII`, and the reverse."""
    found = _NUMERAL.search(name)
    if not found or not (other := _OTHER_NUMERAL.get(found[1].upper())):
        return []
    if other in ("10", "X") and not name[: found.start()].lower().endswith(_COUNTS_TO_TEN):
        return []
    return [name[: found.start(1)] + other + name[found.end() :]]


def possessives(name: str) -> list[str]:
    """`Crohn disease` for `Crohn's disease`, and the reverse."""
    if "'" in name or "’" in name:
        plain = _POSSESSIVE.sub("", name)
        # "Parkinson's" alone is a disease; "Parkinson" alone is a person.
        if plain == name or " " not in name:
            return []
        return [plain, name.replace("'", "").replace("’", "")]
    found = _EPONYM.search(name) if " " in name else None
    if not found or found[1].isupper():
        return []
    surname, end = found[1], found.end(1)
    if not surname.istitle() and _NO_SURNAME.search(surname):
        return []
    endings = ("'s", "'") if surname.endswith("s") else ("'s",)
    return [name[:end] + ending + name[end:] for ending in endings]
