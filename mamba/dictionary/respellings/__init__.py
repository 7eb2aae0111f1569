"""The other ways in which writers spell a name. Derived words, as `organic`, are not made."""

import re
from collections.abc import Iterable

from mamba.dictionary.respellings.eponyms import possessives
from mamba.dictionary.respellings.inflection import inflections
from mamba.dictionary.respellings.numbering import numerals
from mamba.dictionary.respellings.spelling import spellings
from mamba.tagger import fold, is_english_word

__all__ = ["respellings"]

_BINOMIAL = re.compile(r"[A-Za-z][a-z]+ ([a-z][a-z-]+)(?: |$)")
# "Zika virus" and "Bacillus sp" look like a genus and a species, but nobody shortens them.
_NO_EPITHET = re.compile(r"(?:virus|viroid|phage|^spp?)$")
# A name with these is systematic, and is written one way only.
_SYSTEMATIC = re.compile(r"[(\[]|\d,\d|^\d+-[a-z]")
_MAX_LENGTH = 70
_MAX_SHORT_LENGTH = 5
_MAX_GENE_SYMBOL_LENGTH = 7


def respellings(name: str, type: str) -> Iterable[str]:
    """The respellings of a name of this entity type, each once and without the name itself."""
    if len(name) > _MAX_LENGTH:
        return ()
    if name.isupper() and _is_shouted(name):
        return respellings(name.capitalize(), type)
    if type == "ORGANISM" and (binomial := _BINOMIAL.match(name)):
        epithet = binomial[1]
        english = is_english_word(epithet)
        if not _NO_EPITHET.search(epithet) and not (english and name[0].islower()):
            short = f"{name[0].upper()}. {name[binomial.start(1) :]}"
            # "Guinea pig" is a common name that only looks Latin.
            return (short, *inflections(name, type)) if english else (short,)
    if len(name) <= _MAX_GENE_SYMBOL_LENGTH and type == "GENE" and name.isalnum():
        return ()  # A symbol: "Ras" is no plural.
    if type == "CHEMICAL" and _SYSTEMATIC.search(name):
        return spellings(name)

    forms = [name, *spellings(name)]
    for form in forms.copy():
        forms += numerals(form)
    for form in forms.copy():
        forms += possessives(form)
    for form in forms.copy():
        forms += inflections(form, type)
    if len(forms) == 1:
        return ()
    _, *others = dict.fromkeys(forms)
    if len(name) <= _MAX_SHORT_LENGTH and not is_english_word(fold(name)):
        # The symbol "Len" must not give "lens", nor "TAX-1" "taxi".
        return [form for form in others if not is_english_word(fold(form))]
    return others


def _is_shouted(name: str) -> bool:
    """Words typed in capitals, as `LUNG CANCER` is and the acronyms `AIDS` and `IMPACT` are not.

    One ordinary word could be either, and its respellings would match in any case.
    """
    words = name.split()
    if not all(map(str.isalpha, words)) or name.capitalize().isupper():
        return False
    return max(map(len, words)) > (4 if len(words) > 1 else 8) and not is_english_word(name)
