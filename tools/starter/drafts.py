"""Entities while their names are being gathered, and the guards on those names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from mamba.dictionary.records import Name, NamedEntity
from mamba.tagger import NameRule, fold, is_english_word

_MAX_NAME_LENGTH = 70
_MAX_EXACT_CASE_LENGTH = 4
_MAX_WORDS_TO_VARY = 4
TISSUE, COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"
# The strictest guard: only in its own case, and only where the document defines it.
DEFINED = NameRule.EXACT_CASE | NameRule.DEFINED_ONLY
_ACRONYM = re.compile(r"\S*[A-Z]\S*[A-Z]\S*|[a-z]\w?[A-Z]\S*|[A-Z][\d-]+")
_SMALL_WORD = re.compile(r"[a-z]{3}")


class Rank(IntEnum):
    """How surely a name means its entity. Of entities that share a name, the surest keeps it."""

    LABEL = 0
    SYNONYM = 1
    SECONDARY = 2  # From a source that is matched to the entity's own.
    BORROWED = 3  # The name of something narrower or related.


@dataclass
class Draft:
    id: str
    type: str
    name: str
    organism: int = 0
    note: str = ""
    renown: int = 0  # Settles a tie in rank: the count of a gene's papers, a species' strains.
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
        if not 1 < len(text) <= _MAX_NAME_LENGTH or not any(map(str.isalpha, text)):
            return
        if rules is None:
            rules = _guard(text, trusted=trusted or rank <= Rank.SYNONYM)
        spelling = (text if NameRule.EXACT_CASE in rules else text.lower()).replace("-", " ")
        if spelling not in self.names or rank < self.names[spelling][0]:
            self.names[spelling] = rank, Name(text, rules)

    def add_all(self, texts: Iterable[str], rank: Rank) -> None:
        for text in texts:
            self.add(text, rank)


def is_acronym(text: str) -> bool:
    return len(text) <= 10 and bool(_ACRONYM.fullmatch(text)) and not _SMALL_WORD.search(text)


def _guard(text: str, *, trusted: bool) -> NameRule:
    """The shorter a name, the more other things it spells: `AS`, `Cat`, `ARMS`."""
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


def settle(drafts: Sequence[Draft]) -> Iterator[NamedEntity]:
    """Finish the drafts of one type. A shared name is a fallback for all but its surest owner.

    Genes compete only within an organism: the document decides between organisms.
    """
    owners = _owners(drafts)
    for position, draft in enumerate(drafts):
        names = []
        for rank, name in draft.names.values():
            rules = name.rules
            if owners.get(_contest(draft, name), position) != position:
                if rank == Rank.BORROWED and not rules:
                    continue
                rules |= NameRule.FALLBACK
            # Respellings are fallbacks, so those of a name that lost would tie with the owner's.
            minor = draft.obscure or rules != name.rules
            as_given = minor or name.text.count(" ") >= _MAX_WORDS_TO_VARY
            names.append(Name(name.text, rules, as_given))
        xrefs = sorted(draft.xrefs - {draft.id})
        if names:
            yield NamedEntity(
                draft.id, draft.type, draft.name, names, xrefs, draft.organism, draft.note
            )


def _owners(drafts: Sequence[Draft]) -> dict[tuple[str, int], int]:
    """For each name, the position of the draft with the best rank, and then the most renown."""
    best: dict[tuple[str, int], tuple[Rank, int, int]] = {}
    for position, draft in enumerate(drafts):
        claims = Counter(
            (rank, _contest(draft, name))
            for rank, name in draft.names.values()
            if NameRule.DEFINED_ONLY not in name.rules
        )
        for (rank, key), spellings in claims.items():
            # A name in real use is listed in several spellings: PD-1 and PD1 for PDCD1.
            renown = draft.renown * spellings**2 if draft.type == "GENE" else draft.renown
            claim = rank, -renown, position
            best[key] = min(claim, best.get(key, claim))
    return {key: position for key, (_, _, position) in best.items()}


def _contest(draft: Draft, name: Name) -> tuple[str, int]:
    """Drafts compete for a name if this is the same for both."""
    return fold(name.text), draft.organism if draft.type == "GENE" else 0
