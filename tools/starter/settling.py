"""Finishing the drafts: which entity owns a shared name, and each meaning's prior."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mamba.dictionary import priors
from mamba.dictionary.records import Name, NamedEntity
from mamba.dictionary.respellings import respellings
from mamba.tagger import NameRule, fold
from tools.starter.drafts import DEFINED, MOST_FAME, Draft, Rank

_MAX_WORDS_TO_RESPELL = 4
_FAR_BETTER = 3  # Times the papers.
_MANY_GENES = 4
_BY_WEIGHT = re.compile(r"[Pp]\d+")  # Any protein of that size, however famous.


def settle(drafts: Sequence[Draft]) -> Iterator[NamedEntity]:
    """Finish the drafts of one type. A shared name is a fallback for all but its surest owner.

    Genes compete only within an organism: the document decides between organisms.
    """
    if drafts[0].type == "GENE":
        _guard_lesser_aliases(drafts)
    owners = _owners(drafts)
    for position, draft in enumerate(drafts):
        names = []
        for rank, (text, rules, as_given, _) in draft.names.values():
            if owners.get(_contest(draft, text, rules), position) != position:
                if rank == Rank.BORROWED and not rules:
                    continue
                rules |= NameRule.FALLBACK
            is_minor = as_given or draft.obscure or NameRule.FALLBACK in rules
            # Finding that a name has no respelling would take much of the first start's time.
            as_given = (
                (is_minor and rank != Rank.USUAL)
                or text.count(" ") >= _MAX_WORDS_TO_RESPELL
                or not respellings(text, draft.type)
            )
            names.append(Name(text, rules, as_given, _prior(draft, rank, text, rules)))
        xrefs = sorted(draft.xrefs - {draft.id})
        if names:
            yield NamedEntity(
                draft.id, draft.type, draft.name, names, xrefs, draft.organism, draft.note
            )


def _guard_lesser_aliases(genes: Sequence[Draft]) -> None:
    """An alias needs a definition if many genes have it, or a far better known one does.

    Else a guard on the likely meaning would leave the name to the unlikely one: p15 to SUB1.
    """
    renowns = defaultdict(list)
    for gene in genes:
        for key in {fold(name.text) for rank, name in gene.names.values() if rank < Rank.BORROWED}:
            renowns[key, gene.organism].append(gene.renown)
    for gene in genes:
        for spelling, (rank, name) in gene.names.items():
            if rank <= Rank.USUAL or " " in name.text:
                continue
            rivals = sorted(renowns.get((fold(name.text), gene.organism), [0]))
            is_crowded = len(rivals) >= _MANY_GENES and (
                gene.renown < 2 * rivals[-2] or _BY_WEIGHT.fullmatch(name.text)
            )
            if is_crowded or rivals[-1] > _FAR_BETTER * gene.renown:
                gene.names[spelling] = rank, name._replace(rules=DEFINED)


def _prior(draft: Draft, rank: Rank, text: str, rules: NameRule) -> int:
    if NameRule.FALLBACK in rules:
        # The band's top is left to respellings of own and usual names.
        return _scaled(priors.FALLBACK[:-1], draft.fame)
    if rank == Rank.LABEL or text == draft.name:
        return _scaled(priors.OWN_NAME, draft.fame)
    if rank == Rank.USUAL:
        return priors.USUAL
    return _scaled(priors.PLAIN, max(0, draft.fame - (rank - Rank.SYNONYM)))


def _scaled(band: range, fame: int) -> int:
    return band[fame * len(band) // (MOST_FAME + 1)]


_Contest = tuple[str, int, bool]


def _owners(drafts: Sequence[Draft]) -> dict[_Contest, int]:
    """For each name, the position of the draft with the best rank, and then the most renown."""
    best: dict[_Contest, tuple[Rank, int, int]] = {}
    for position, draft in enumerate(drafts):
        for (rank, key), spellings in Counter(_claims(draft)).items():
            # A name in real use is listed in several spellings: PD-1 and PD1 for PDCD1.
            renown = draft.renown * spellings**2 if draft.type == "GENE" else draft.renown
            claim = rank, -renown, position
            best[key] = min(claim, best.get(key, claim))
    owners = {key: position for key, (_, _, position) in best.items()}
    # Where a name may stand without a definition, that meaning goes first with one too.
    return owners | {
        (text, taxon, True): at for (text, taxon, needs), at in owners.items() if not needs
    }


def _claims(draft: Draft) -> Iterator[tuple[Rank, _Contest]]:
    for rank, name in draft.names.values():
        yield rank, _contest(draft, name.text, name.rules)
        # "Seizure" belongs to Seizures, whatever else lists it loosely.
        if rank == Rank.LABEL and not draft.obscure and draft.type not in ("GENE", "ORGANISM"):
            for text in respellings(name.text, draft.type):
                yield Rank.SYNONYM, _contest(draft, text, name.rules)


def _contest(draft: Draft, text: str, rules: NameRule) -> _Contest:
    """Drafts compete for a name if this is the same for both."""
    taxon = draft.organism if draft.type == "GENE" else 0
    return fold(text), taxon, NameRule.DEFINED_ONLY in rules
