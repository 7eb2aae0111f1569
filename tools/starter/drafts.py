"""Entities while their names are being gathered, and the guards on those names."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from mamba.dictionary.records import Name
from mamba.tagger import NameRule, fold, is_english_word

_MAX_NAME_LENGTH = 70
_MAX_EXACT_CASE_LENGTH = 4
TISSUE, COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"
FAMILY, DRUG_CLASS, CELL_LINE = "GENE_FAMILY", "DRUG_CLASS", "CELL_LINE"
MOST_FAME = 5
FAME_OF_A_HEADING = 3
# The strictest guard: only in its own case, and only where the document defines it.
DEFINED = NameRule.EXACT_CASE | NameRule.DEFINED_ONLY
_ACRONYM = re.compile(r"\S*[A-Z]\S*[A-Z]\S*|[a-z]\w?[A-Z]\S*|[A-Z][\d-]+")
# Reactions list "a peptide", and nobody could tell the "A chain" from a chain.
_ARTICLE_AND_WORD = re.compile(
    r"(?:an?|the|A) [a-z]{3}|[Aa]-(?:peptide|protein|chain|type|form|factor)$"
)
_SMALL_WORD = re.compile(r"[a-z]{3}")


class Rank(IntEnum):
    """How surely a name means its entity. Of entities that share a name, the surest keeps it."""

    LABEL = 0
    USUAL = 1  # Curators or annotated corpora say that it mostly means this.
    SYNONYM = 2
    SECONDARY = 3  # From a source that is matched to the entity's own.
    BORROWED = 4  # The name of something narrower or related.


@dataclass
class Draft:
    id: str
    type: str
    name: str
    organism: int = 0
    note: str = ""
    renown: int = 0  # Settles a tie in rank: the count of a gene's papers, a species' strains.
    fame: int = 0  # From 0 to MOST_FAME: like renown, but comparable across types.
    group: str = ""  # Orthologues share it.
    obscure: bool = False  # Its names get no respellings, which keeps the first start short.
    xrefs: set[str] = field(default_factory=set)
    # By spelling: with spaces for hyphens, and in lower case unless the name's case matters.
    names: dict[str, tuple[Rank, Name]] = field(default_factory=dict)

    def add(
        self, text: str, rank: Rank, rules: NameRule | None = None, *, trusted: bool = False
    ) -> None:
        """Add a name, unless the draft has its spelling at this rank or a surer one.

        Without `rules` it gets the general guards, which are milder if it is `trusted`.
        """
        text = " ".join(text.split())
        if text.endswith(","):  # The start of an inverted name that was cut.
            return
        if not 1 < len(text) <= _MAX_NAME_LENGTH or not any(map(str.isalpha, text)):
            return
        if rank > Rank.USUAL and _ARTICLE_AND_WORD.match(text):
            return
        if rules is None:
            rules = _guard(text, trusted=trusted or rank <= Rank.SYNONYM)
        spelling = (text if NameRule.EXACT_CASE in rules else text.lower()).replace("-", " ")
        if spelling not in self.names or rank < self.names[spelling][0]:
            self.names[spelling] = rank, Name(text, rules)

    def add_all(self, texts: Iterable[str], rank: Rank) -> None:
        for text in texts:
            self.add(text, rank)

    def discard(self, is_unwanted: Callable[[Rank, Name], object]) -> None:
        self.names = {key: entry for key, entry in self.names.items() if not is_unwanted(*entry)}

    def restrict(self, needs_definition: Callable[[Rank, Name], object]) -> None:
        for spelling, (rank, name) in self.names.items():
            if needs_definition(rank, name):
                self.names[spelling] = rank, name._replace(rules=DEFINED)

    def promote(self, text: str, rules: NameRule | None = None) -> None:
        """Make this the usual meaning of the text, in all the spellings that the draft has."""
        key = fold(text)
        for spelling, (rank, name) in self.names.items():
            if fold(name.text) == key:
                eased = rules if rules is not None and name.text == text else name.rules
                self.names[spelling] = (
                    min(rank, Rank.USUAL),
                    name._replace(rules=name.rules & eased),
                )
        self.add(text, Rank.USUAL, rules)


def is_acronym(text: str) -> bool:
    return len(text) <= 10 and bool(_ACRONYM.fullmatch(text)) and not _SMALL_WORD.search(text)


def _guard(text: str, *, trusted: bool) -> NameRule:
    """The shorter a name, the more other things it spells: `AS`, `Cat`, `ARMS`."""
    if not text.isalpha() and text[-1].isupper() and is_english_word(fold(text)):
        return NameRule.EXACT_CASE  # smooth ER is not smoother.
    if len(text) > 10:
        return NameRule.NONE
    length = len(fold(text))
    if length <= 2:
        return DEFINED
    is_short = length <= _MAX_EXACT_CASE_LENGTH
    if is_acronym(text) or (is_short and not (text.isalpha() and text[1:].islower())):
        return NameRule.EXACT_CASE if trusted else DEFINED
    if is_short and not trusted and not is_english_word(text):
        return DEFINED
    return NameRule.NONE


def by_name(drafts: Iterable[Draft]) -> dict[str, Draft]:
    """The surest owner of each folded name that needs no guard."""
    claims = [
        (rank, -draft.renown, fold(name.text), draft)
        for draft in drafts
        for rank, name in draft.names.values()
        if not name.rules
    ]
    claims.sort(key=lambda claim: claim[:2])
    return {key: draft for _, _, key, draft in reversed(claims)}
