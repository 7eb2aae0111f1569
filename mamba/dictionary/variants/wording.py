"""British and American spellings, Roman and Arabic numbers, and possessives."""

import re
from functools import lru_cache

from mamba.tagger import is_english_word

# (American, British), each with the letters that must follow. They stand anywhere in a word.
_STEMS = [
    ("tumor", "tumour", r"(?!igen|ous)"),
    ("color", "colour", r"(?!ect|im|ado)"),
    ("behavior", "behaviour", ""),
    ("humor", "humour", r"s?\b"),
    ("odor", "odour", r"s?\b"),
    ("vapor", "vapour", r"s?\b"),
    ("titer", "titre", r"s?\b"),
    ("defense", "defence", ""),
    ("analog", "analogue", r"s?\b"),
    ("homolog", "homologue", r"s?\b"),
    ("neuron", "neurone", r"s?\b"),
    ("nev", "naev", r"(?:us|i|oid)\b"),
    ("orthopedic", "orthopaedic", ""),
    ("cesarean", "caesarean", ""),
    ("etiolog", "aetiolog", ""),
    ("ameb", "amoeb", "[aio]"),
    ("heme", "haem", r"s?\b"),
    ("labor", "labour", r"\b"),
    ("fiber", "fibre", r"s?\b"),
    ("center", "centre", r"s?\b"),
    ("goiter", "goitre", ""),
    ("gray", "grey", r"\b"),
    ("mold", "mould", r"s?\b"),
    ("emia", "aemia", r"s?\b"),
    ("emic", "aemic", r"\b"),
    ("hem", "haem", "[ao]"),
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
_NOT_AFTER = {"emia": "a", "emic": "adt", "hem": "cpt", "heme": "cpt", "esthe": "a", "etiolog": "a"}
_NOT_AFTER |= dict.fromkeys(("edema", "esophag", "estr"), "o")


def _american(stem: str, following: str) -> str:
    guard = f"(?<![{_NOT_AFTER[stem]}]{stem})" if stem in _NOT_AFTER else ""
    return f"{stem}{guard}(?={following})"


_AMERICAN = re.compile("|".join(_american(stem, following) for stem, _, following in _STEMS))
_BRITISH = re.compile("|".join(f"{stem}(?={following})" for _, stem, following in _STEMS))

_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_ROMAN = ["X" * (number // 10) + _UNITS[number % 10] for number in range(1, 29)]
_OTHER_NUMERAL = {str(number): roman for number, roman in enumerate(_ROMAN, 1)}
_OTHER_NUMERAL |= {roman: arabic for arabic, roman in _OTHER_NUMERAL.items()}
_NUMERAL = re.compile(
    r"[ -](?<=[A-Za-z]{3}[ -])(\d\d?|[IVX]{1,6}|[ivx]{1,6}(?![a-d]))(?=[a-d]?(?: |$))"
)
_MAX_NUMERALS = 2
# Elsewhere X is a letter: "trisomy X" is not "trisomy 10".
_COUNTS_TO_TEN = ("factor", "type", "nerve", "collagen")

_POSSESSIVE = re.compile(r"(?<=[^\W\d]{2})['’]s\b|(?<=[^\W\d]s)['’](?= )")
_EPONYM = re.compile(
    r" (?<=[^\W\d_]{3} )(?:disease|syndrome|sarcoma|lymphoma|palsy|ataxia|phenomenon"
    r"|encephalopathy|thyroiditis|o?esophagus|anomaly|chorea|tumou?r|diverticul|area|patch"
    r"|capsule|gland|membrane|canal|duct)(?:um)?\b",
    re.IGNORECASE,
)
_NO_SURNAME = re.compile(r"(?:al|ar|ic|ous|ive|ary|ory|ed|ia|ion|ity|ncy|sis|ism|oma|ure|ing)$")


def spellings(name: str) -> list[str]:
    """The name in all-British and in all-American spelling, where those differ from it."""
    respelled = list(map(_respellings, name.split(" ")))
    if not any(respelled):
        return []
    pairs = [both or (word, word) for word, both in zip(name.split(" "), respelled, strict=True)]
    return [form for form in map(" ".join, zip(*pairs, strict=True)) if form != name]


@lru_cache(maxsize=1 << 16)
def _respellings(word: str) -> tuple[str, str] | None:
    if word.isupper() or len(word.lower()) != len(word):
        return None
    both = _respell(word, _AMERICAN, _TO_BRITISH), _respell(word, _BRITISH, _TO_AMERICAN)
    return None if both == (word, word) else both


def _respell(word: str, pattern: re.Pattern[str], table: dict[str, str]) -> str:
    for found in reversed(list(pattern.finditer(word.lower()))):
        start, end = found.span()
        stem = table[found[0]]
        word = word[:start] + (stem.capitalize() if word[start].isupper() else stem) + word[end:]
    return word


def numerals(name: str) -> list[str]:
    """`factor 8` for `factor VIII`, and the reverse, for each number in turn."""
    forms = [name]
    for found in reversed(list(_NUMERAL.finditer(name))[:_MAX_NUMERALS]):
        start, end = found.span(1)
        other = _OTHER_NUMERAL.get(found[1].upper())
        is_letter = other in ("10", "X") and not name[: start - 1].lower().endswith(_COUNTS_TO_TEN)
        if other and not is_letter:
            forms += [form[:start] + other + form[end:] for form in forms]
    return forms[1:]


def possessives(name: str) -> list[str]:
    """`Crohn disease` for `Crohn's disease`, and the reverse."""
    if "'" in name or "’" in name:
        plain = _POSSESSIVE.sub("", name)
        # "Parkinson's" alone is a disease; "Parkinson" alone is a person.
        if plain == name or " " not in name:
            return []
        written = name.replace("’", "'")
        return [plain, written.replace("'", ""), written.replace("s' ", "s's ")]
    if not (found := _EPONYM.search(name)):
        return []
    end = found.start()
    surname = name[:end].replace("-", " ").rpartition(" ")[2]
    # Down and Bell are words as well, so a capital at the very start decides.
    leads = surname.istitle() and len(surname) == end
    if surname.isupper() or (
        not leads and (is_english_word(surname) or _NO_SURNAME.search(surname))
    ):
        return []
    endings = ("'s", "'") if surname.endswith("s") else ("'s",)
    return [name[:end] + ending + name[end:] for ending in endings]
