"""British and American spellings."""

import re
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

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

# As a tree, which spares the many words without a stem most of the comparisons.
_ANY_STEM = re.compile(
    "|".join(
        f"{initial}(?:{'|'.join(stem[1:] for stem in stems)})"
        for initial, stems in groupby(sorted(_TO_BRITISH | _TO_AMERICAN), itemgetter(0))
    )
)


def spellings(name: str) -> list[str]:
    """The name in all-British and in all-American spelling, where those differ from it."""
    words = name.split(" ")
    if not any(map(_both_spellings, words)):
        return []
    pairs = [_both_spellings(word) or (word, word) for word in words]
    return [form for form in map(" ".join, zip(*pairs, strict=True)) if form != name]


@lru_cache(maxsize=1 << 16)
def _both_spellings(word: str) -> tuple[str, str] | None:
    if word.isupper() or len(lower := word.lower()) != len(word) or not _ANY_STEM.search(lower):
        return None
    both = _respell(word, _AMERICAN, _TO_BRITISH), _respell(word, _BRITISH, _TO_AMERICAN)
    return None if both == (word, word) else both


def _respell(word: str, pattern: re.Pattern[str], table: dict[str, str]) -> str:
    for found in reversed(list(pattern.finditer(word.lower()))):
        start, end = found.span()
        stem = table[found[0]]
        word = word[:start] + (stem.capitalize() if word[start].isupper() else stem) + word[end:]
    return word
