"""What curators say that names mean: INDRA's groundings, and this project's own list."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mamba.errors import InputError
from mamba.folders import shipped_dictionaries
from mamba.tagger import NameRule, fold, is_english_word
from tools.starter.drafts import DEFINED, Draft, Rank, is_acronym
from tools.starter.ncbi_genes import HUMAN
from tools.starter.pinned import Packages
from tools.starter.reading import rows

_FAME_OF_A_SURE_SYMBOL = 3


class Entities:
    """All drafts, by their ids and cross-references."""

    def __init__(self, drafts: Iterable[Draft]) -> None:
        self.drafts = list(drafts)
        self._by_id = {(d.type, xref): d for d in reversed(self.drafts) for xref in d.xrefs}
        self._by_id |= {(draft.type, draft.id): draft for draft in self.drafts}
        self._groups = defaultdict(list)
        for draft in self.drafts:
            if draft.group:
                self._groups[draft.group].append(draft)

    def find(self, type_name: str, identifier: str) -> Draft | None:
        return self._by_id.get((type_name, identifier))

    def with_orthologues(self, draft: Draft) -> Sequence[Draft]:
        return self._groups[draft.group] if draft.group else [draft]


def add_indra_groundings(packages: Packages, entities: Entities) -> None:
    """For genes only: its other rows are of one field, where `Pa` is a Pseudomonas."""
    humans = {d.name: d for d in entities.drafts if d.type == "GENE" and d.organism == HUMAN}
    for table in ("grounding_map.csv", "gene_grounding.csv"):
        for text, database, key, *_ in _table(packages, table):
            gene = humans.get(key) if database == "HGNC" else None
            gene = entities.find("GENE", f"UniProt:{key}") if database == "UP" else gene
            if gene and _may_be_usual(text, gene):
                is_sure = len(fold(text)) > 3 or not text.isalpha()
                for each in entities.with_orthologues(gene):
                    if is_sure or any(name.text == text for _, name in each.names.values()):
                        each.promote(text, case_rule(text))

    for text, database, key in _table(packages, "misgrounding_map.csv"):
        if database == "HGNC" and (gene := entities.find("GENE", f"HGNC:{key}")):
            for each in entities.with_orthologues(gene):
                _restrict_alias(each, text)
    ignored = {row[0] for row in _table(packages, "ignore.csv")}
    for draft in entities.drafts:
        if draft.type == "GENE":
            draft.restrict(lambda rank, name: rank > Rank.USUAL and name.text in ignored)
            if draft.fame < _FAME_OF_A_SURE_SYMBOL:  # Ctrl is a control.
                draft.restrict(lambda _, name: name.text.capitalize() in ignored)


def _may_be_usual(text: str, gene: Draft) -> bool:
    """Three letters or a word are so only for a famous gene: PERK, but MTX is methotrexate."""
    if len(fold(text)) <= 2:
        return False
    is_famous = gene.fame >= _FAME_OF_A_SURE_SYMBOL
    if is_english_word(text):
        return is_famous and text.isupper() and len(text) > 3
    return is_famous or len(text) > 3 or not text.isalpha()


def _restrict_alias(gene: Draft, text: str) -> None:
    """That cDC2 is a kind of cell says nothing of CDC2."""
    is_odd = text[0].islower() and not text.islower()
    spell = str if is_odd else str.lower
    gene.restrict(lambda rank, name: rank > Rank.USUAL and spell(name.text) == spell(text))


def _table(packages: Packages, name: str) -> list[list[str]]:
    return list(filter(None, rows(packages.indra(f"grounding/{name}"), delimiter=",")))


def case_rule(text: str) -> NameRule:
    """For a name that is known to be used without a definition."""
    is_short = len(fold(text)) <= 4 and not (text.isalpha() and text.islower())
    is_word = is_english_word(text.rstrip("0123456789- ")) and is_acronym(text)
    is_letters = is_acronym(text) and text.isalpha() and len(text) <= 5
    return NameRule.EXACT_CASE if is_short or is_word or is_letters else NameRule.NONE


def add_everyday_names(entities: Entities) -> None:
    """The words that no source gives to the entity that they mean. They are no other's."""
    path = shipped_dictionaries() / "curation" / "everyday_names.tsv"
    meant: dict[str, list[Draft]] = defaultdict(list)
    for text, identifier, type_name, _ in rows(path, header=True):
        if not (draft := entities.find(type_name, identifier)):
            raise InputError(f"{path}: no {type_name} has the id {identifier}")
        for each in entities.with_orthologues(draft):
            each.promote(text, case_rule(text))
            meant[text.lower()].append(each)
    for draft in entities.drafts:
        for spelling, (rank, name) in list(draft.names.items()):
            owners = meant.get(name.text.lower())
            if owners and not any(draft is owner for owner in owners):
                if rank == Rank.LABEL and draft.type == "GENE":
                    continue
                draft.names[spelling] = Rank.BORROWED, name._replace(rules=DEFINED)
