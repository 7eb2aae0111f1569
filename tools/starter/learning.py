"""What the corpora's counts change: missing names, usual meanings, and names that mislead."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from mamba.tagger import NameRule, fold, is_english_word
from tools.starter.drafts import (
    CELL_LINE,
    DEFINED,
    DRUG_CLASS,
    FAMILY,
    MOST_FAME,
    Draft,
    Rank,
    is_acronym,
)
from tools.starter.groundings import Entities, case_rule
from tools.starter.usage import Usage, usage_key

_DOCUMENTS_OF_A_NAME = 2
_DOCUMENTS_OF_AN_ACRONYM = 3
_DOCUMENTS_OF_A_FALSE_HIT = 3
_DOCUMENTS_BY_FAME = (2, 8)
_USUAL_SHARE = 0.6
_FALSE_SHARE = 0.15
_MAX_WORDS = 5
_PHRASE = re.compile(r" (?:and|or)[ /]|[,;/]| \(")

_Owners = Mapping[tuple[str, str], list[tuple[Rank, Draft]]]


def learn(entities: Entities, usage: Mapping[str, Mapping[str, Usage]]) -> None:
    keys = {
        key.rstrip("^") for of_type in usage.values() for key, use in of_type.items() if use.ids
    }
    owners = defaultdict(list)
    for draft in entities.drafts:
        for rank, name in draft.names.values():
            if (key := fold(name.text)) in keys:
                is_own = name.text == draft.name and draft.id.startswith("MESH:")
                owners[draft.type, key].append((Rank.LABEL if is_own else rank, draft))
    for type_name, of_type in usage.items():
        mentioned: Counter[str] = Counter()
        for key, use in of_type.items():
            if use.ids:
                mentioned.update(use.ids)
                rivals = sum(other[key].marked for other in usage.values() if key in other)
                _learn_name(entities, owners, type_name, use, rivals + use.unmarked)
        for identifier, count in mentioned.items():
            if type_name != "GENE" and (known := entities.find(type_name, identifier)):
                gained = sum(count >= least for least in _DOCUMENTS_BY_FAME)
                known.fame = min(MOST_FAME, known.fame + gained)
    for draft in entities.drafts:
        if draft.type in usage:
            _restrict_false_hits(draft, usage[draft.type])


def _learn_name(entities: Entities, owners: _Owners, type_name: str, use: Usage, seen: int) -> None:
    """`seen` is the number of documents that have the text, as this type or as anything else."""
    text = use.spellings.most_common(1)[0][0]
    votes: Counter[str] = Counter()
    meanings = {}
    for identifier, count in use.ids.items():
        if draft := entities.find(type_name, identifier):
            meanings[draft.group or draft.id] = draft
            votes[draft.group or draft.id] += count
    if not votes or _PHRASE.search(text) or text.count(" ") >= _MAX_WORDS:
        return
    winner, documents = votes.most_common(1)[0]
    if documents < _USUAL_SHARE * use.ids.total():
        return
    documents = min(documents, use.marked)
    meant = entities.with_orthologues(meanings[winner])
    listed = owners.get((type_name, fold(text)), [])
    is_listed = any(draft is each for _, draft in listed for each in meant)
    rivals = [(rank, draft) for rank, draft in listed if not any(draft is each for each in meant)]
    rivals = [(r, d) for r, d in rivals if type_name != "GENE" or d.organism == meant[0].organism]
    if any(rank == Rank.LABEL for rank, _ in rivals):
        return
    # Corpora give a family's or a class's name the id of the member that the paper is about.
    if (DRUG_CLASS, fold(text)) in owners or (
        type_name == "GENE" and (FAMILY, fold(text)) in owners
    ):
        return
    is_short = is_acronym(text) or len(fold(text)) <= 4
    is_word = is_english_word(text) and not text.isupper()
    is_reliable = documents >= _USUAL_SHARE * seen
    if is_short and not is_word:
        has_number = not text.isalpha() and len(fold(text)) > 2
        least = _DOCUMENTS_OF_A_NAME if has_number or len(text) > 3 else _DOCUMENTS_OF_AN_ACRONYM
        is_sure = is_reliable and documents >= least and len(fold(text)) > 2
        rules = case_rule(text) if is_sure else DEFINED
    elif is_reliable and (documents >= _DOCUMENTS_OF_AN_ACRONYM or not is_word):
        rules = NameRule.NONE
    else:
        return
    if documents >= _DOCUMENTS_OF_A_NAME:
        for each in meant:
            each.promote(text, rules)
    elif not is_listed and not rivals and not is_short and type_name not in ("GENE", CELL_LINE):
        meant[0].add(text, Rank.BORROWED, rules)


def _restrict_false_hits(draft: Draft, usage: Mapping[str, Usage]) -> None:
    for spelling, (rank, name) in draft.names.items():
        use = usage.get(usage_key(name.text))
        if not use or use.marked > _FALSE_SHARE * use.unmarked:
            continue
        if name.rules and not is_acronym(name.text):
            continue  # The counts are of the word in any case.
        # Corpora differ in what they mark, so they cannot take an entity's own words from it.
        is_own = rank <= Rank.USUAL and not is_acronym(name.text)
        if (
            use.unmarked >= _DOCUMENTS_OF_A_FALSE_HIT
            and not is_own
            and _is_doubtful(draft, rank, name.text)
        ):
            draft.names[spelling] = rank, name._replace(rules=DEFINED)


def _is_doubtful(draft: Draft, rank: Rank, text: str) -> bool:
    if is_acronym(text):
        return draft.type in ("GENE", CELL_LINE) and (rank > Rank.LABEL or text.isalpha())
    return rank >= Rank.SECONDARY or draft.type == "GENE"
