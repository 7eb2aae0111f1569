"""The other ways in which writers spell a name. Stems are none: `organic` is not `organ`."""

import re
from collections.abc import Iterable

from mamba.dictionary.variants.inflection import inflections
from mamba.dictionary.variants.wording import numerals, possessives, spellings
from mamba.tagger import fold, is_english_word

__all__ = ["variants"]

_BINOMIAL = re.compile(r"[A-Z][a-z]+ ([a-z][a-z-]+)(?: |$)")
# "Zika virus" and "Bacillus sp" look like a genus and a species, but nobody shortens them.
_NO_EPITHET = re.compile(r"(?:virus|viroid|phage|^spp?)$")
# A name with these is systematic, and is written one way only.
_SYSTEMATIC = re.compile(r"[(\[]|\d,\d|^\d+-[a-z]")
_MAX_LENGTH = 70
_MAX_SYMBOL_LENGTH = 5


def variants(name: str, type: str) -> Iterable[str]:
    """The variants of a name of this entity type, each once and without the name itself."""
    if len(name) > _MAX_LENGTH:
        return ()
    if type == "ORGANISM" and (binomial := _BINOMIAL.match(name)):
        epithet = binomial[1]
        if not _NO_EPITHET.search(epithet):
            short = f"{name[0]}. {name[binomial.start(1) :]}"
            # "Guinea pig" is a common name that only looks Latin.
            return (short, *inflections(name, type)) if is_english_word(epithet) else (short,)
    if type == "CHEMICAL" and _SYSTEMATIC.search(name):
        return spellings(name)

    forms = [name, *spellings(name)]
    forms += [other for form in forms for other in numerals(form)]
    forms += [other for form in forms for other in possessives(form)]
    forms += [other for form in forms for other in inflections(form, type)]
    if len(forms) == 1:
        return ()
    others = [form for form in dict.fromkeys(forms) if form != name]
    if len(name) <= _MAX_SYMBOL_LENGTH and not is_english_word(fold(name)):
        # The symbol "Len" must not give "lens", nor "TAX-1" "taxi".
        return [form for form in others if not is_english_word(fold(form))]
    return others
