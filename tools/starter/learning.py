"""What the corpora's counts change: missing names, usual meanings, and names that mislead."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mamba.dictionary.records import Name
from mamba.tagger import NameRule, fold, is_english_word
from tools.starter.drafts import (
    CELL_LINE,
    COMPONENT,
    DEFINED,
    DRUG_CLASS,
    FAMILY,
    MOST_FAME,
    TISSUE,
    Draft,
    Rank,
    is_acronym,
)
from tools.starter.groundings import Entities, case_rule
from tools.starter.usage import Usage, usage_key

# How many documents it takes.
_FOR_A_NAME, _FOR_A_WORD_OR_ACRONYM, _TO_OVERRULE_A_SOURCE, _FOR_A_FALSE_HIT = 2, 3, 4, 3
_DOCUMENTS_BY_FAME = (2, 8)
_USUAL_SHARE, _SURE_SHARE, _FALSE_SHARE = 0.6, 0.8, 0.15
_MAX_WORDS = 5
_STEM = 5  # Letters.
_PHRASE = re.compile(r" (?:and|or)[ /]|[,;/]| \(|\W$| of$|^(?:anti-|no )")

_Listing = tuple[Rank, Name, Draft]
_Usages = Mapping[str, Mapping[str, Usage]]


def learn(entities: Entities, usage: _Usages) -> None:
    listings = _listings(entities, usage)
    for type_name, of_type in usage.items():
        mentioned: Counter[str] = Counter()
        for key, use in of_type.items():
            if use.ids:
                mentioned.update(use.ids)
                seen = use.unmarked + sum(
                    each[key].marked for each in usage.values() if key in each
                )
                _learn_name(entities, listings[key.rstrip("^")], type_name, use, seen)
        for identifier, count in mentioned.items():
            if type_name != "GENE" and (known := entities.find(type_name, identifier)):
                gained = sum(count >= least for least in _DOCUMENTS_BY_FAME)
                known.fame = min(MOST_FAME, known.fame + gained)
    for draft in entities.drafts:
        if draft.type in usage:
            _restrict_misleading(draft, usage[draft.type])


def _listings(entities: Entities, usage: _Usages) -> dict[str, list[_Listing]]:
    """Who lists each folded text that the corpora link."""
    listings: dict[str, list[_Listing]] = defaultdict(list)
    keys = {key.rstrip("^") for each in usage.values() for key, use in each.items() if use.ids}
    for draft in entities.drafts:
        for rank, name in draft.names.values():
            if (key := fold(name.text)) in keys:
                is_own = name.text == draft.name and draft.id.startswith("MESH:")
                listings[key].append((Rank.LABEL if is_own else rank, name, draft))
    return listings


def _usual_meaning(entities: Entities, type_name: str, use: Usage) -> tuple[Sequence[Draft], float]:
    """The entity, with its orthologues, that most documents link the text to, and their share."""
    votes: Counter[str] = Counter()
    meanings = {}
    for identifier, count in use.ids.items():
        if draft := entities.find(type_name, identifier):
            meanings[draft.group or draft.id] = draft
            votes[draft.group or draft.id] += count
    if not votes:
        return (), 0
    winner, count = votes.most_common(1)[0]
    return entities.with_orthologues(meanings[winner]), count / use.ids.total()


def _learn_name(
    entities: Entities, listed: list[_Listing], type_name: str, use: Usage, seen: int
) -> None:
    """`seen` is the number of documents that have the text, as this type or as anything else."""
    text = use.spellings.most_common(1)[0][0]
    meant, share = _usual_meaning(entities, type_name, use)
    if share < _USUAL_SHARE or _PHRASE.search(text) or text.count(" ") >= _MAX_WORDS:
        return
    documents = round(share * min(use.marked, use.ids.total()))
    is_listed = any(draft is each for _, _, draft in listed for each in meant)
    rivals = [
        (rank, name)
        for rank, name, draft in listed
        if draft.type == type_name
        and not any(draft is each for each in meant)
        and (type_name != "GENE" or draft.organism == meant[0].organism)
    ]
    surest = min((rank for rank, _ in rivals), default=Rank.BORROWED)
    is_firm = documents >= _TO_OVERRULE_A_SOURCE and share >= _SURE_SHARE
    if surest == Rank.LABEL or (surest <= Rank.SYNONYM and not (is_firm or is_listed)):
        return
    # Corpora give a class's or a family's name the id of the member that the paper is about.
    kinds = {draft.type for _, _, draft in listed}
    if DRUG_CLASS in kinds:
        return
    if type_name == "GENE" and FAMILY in kinds:
        if is_firm and fold(meant[0].name) in (fold(text) + "1", fold(text) + "a"):
            for each in meant:  # But Akt is mostly AKT1, and VEGF is VEGFA.
                each.promote(text, case_rule(text))
        return
    if not (is_listed or rivals or _is_credible(text, meant[0], documents)):
        return

    is_reliable = documents >= _USUAL_SHARE * seen and use.mentions >= 2 * use.passed_over
    is_word = is_english_word(text) and text[1:].islower()
    if not is_word and (is_acronym(text) or len(fold(text)) <= 4):
        least = _FOR_A_NAME if is_listed or len(fold(text)) > 4 else _FOR_A_WORD_OR_ACRONYM
        is_sure = is_reliable and documents >= least and len(fold(text)) > 2
        if not is_sure and not is_listed and type_name in ("GENE", CELL_LINE):
            return
        rules = case_rule(text) if is_sure else DEFINED
    elif any(not name.rules for _, name in rivals) or (
        is_reliable and (documents >= _FOR_A_WORD_OR_ACRONYM or not is_word)
    ):
        is_symbol = is_word and type_name in ("GENE", CELL_LINE) and text.istitle()  # Twist
        rules = NameRule.EXACT_CASE if is_symbol else NameRule.NONE
    else:
        return
    if documents >= _FOR_A_NAME:
        for each in meant:
            each.promote(text, rules)
    elif not listed and not rules:
        meant[0].add(text, Rank.BORROWED, rules)


def _is_credible(text: str, meant: Draft, documents: int) -> bool:
    """Whether a text that no source lists is a name, and not just what one paper let it mean."""
    known = [name.text.lower() for _, name in meant.names.values()]
    if meant.type == CELL_LINE:  # 293T for HEK293T, but not "fibroblasts".
        return not text.islower() and any(fold(text) in fold(name) for name in known)
    stems = {word[:_STEM] for name in known for word in re.findall(r"\w+", name)}
    words = re.findall(r"\w+", text.lower())
    shared = sum(word[:_STEM] in stems for word in words)
    if meant.type in (TISSUE, COMPONENT):
        if " " not in text and meant.name.lower().endswith(" " + text.lower().removesuffix("s")):
            return False  # In a paper on the extracellular matrix, it is "the matrix".
        return shared == len(words) or (is_acronym(text) and documents >= _FOR_A_NAME)
    is_wording = meant.type == "DISEASE" and len(words) > 1 and shared > 0 and text.isascii()
    return documents >= _FOR_A_NAME or (is_wording and not any(map(is_acronym, text.split())))


def _restrict_misleading(draft: Draft, usage: Mapping[str, Usage]) -> None:
    for spelling, (rank, name) in draft.names.items():
        if _misleads(draft.type, rank, name, usage.get(usage_key(name.text))):
            draft.names[spelling] = rank, name._replace(rules=DEFINED)


def _misleads(type_name: str, rank: Rank, name: Name, use: Usage | None) -> bool:
    text, marked, unmarked = name.text, use.marked if use else 0, use.unmarked if use else 0
    is_false = unmarked >= _FOR_A_FALSE_HIT and marked <= _FALSE_SHARE * unmarked
    if rank == Rank.USUAL or type_name == "ORGANISM":
        return is_false and rank >= Rank.SECONDARY
    if is_acronym(text):
        if type_name in ("GENE", CELL_LINE):
            return is_false and (rank > Rank.LABEL or text.isalpha())
        # Three capitals stand for many things: DIC is also dacarbazine.
        return rank > Rank.LABEL and len(text) <= 3 and text.isalpha() and not marked
    # Corpora differ in what they mark, so they cannot take an entity's own words from it.
    if rank == Rank.LABEL or name.rules:
        return False
    if type_name == "CHEMICAL" and not marked and is_english_word(text) and text[-1] != "s":
        return not text.lower().endswith(("ate", "ide", "ine", "ol", "in", "one", "ene"))  # magenta
    return is_false and (rank >= Rank.SECONDARY or type_name == "GENE")
