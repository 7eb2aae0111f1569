"""Names that one vocabulary lists loosely, and that plainly mean something else."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mamba.dictionary.respellings import respellings
from mamba.tagger import fold
from tools.starter.drafts import (
    COMPONENT,
    DEFINED,
    DRUG_CLASS,
    FAMILY,
    TISSUE,
    Draft,
    Rank,
    is_acronym,
)
from tools.starter.ncbi_genes import HUMAN, MAMMALS

# A type's names from this rank down yield to the sure names of those types.
_YIELDS = {
    # NCBI Gene lists "hemochromatosis" for HFE.
    "GENE": (Rank.SYNONYM, ("DISEASE", TISSUE, "ORGANISM", "CHEMICAL", DRUG_CLASS)),
    # MONDO lists "pituitary" for hypophysitis.
    "DISEASE": (Rank.SECONDARY, (TISSUE, "ORGANISM", "CHEMICAL")),
    "CHEMICAL": (Rank.SECONDARY, ("DISEASE", TISSUE, "ORGANISM", DRUG_CLASS, FAMILY)),
    # Uberon lists "cilia" for the eyelashes.
    TISSUE: (Rank.SECONDARY, (COMPONENT, "DISEASE")),
    "ORGANISM": (Rank.SYNONYM, (TISSUE, COMPONENT)),
    COMPONENT: (Rank.SECONDARY, ("GENE", FAMILY, "DISEASE", "CHEMICAL")),
}
# A type's sure names are those down to this rank, or by default its labels and synonyms.
_SURE = {TISSUE: Rank.SECONDARY}
# With this many papers, a gene keeps a three-letter alias that a disease has too.
_PAPERS_TO_KEEP_AN_ALIAS = 300
_FAMOUS = 4
# Postnatal days, helices, strains and clones: P21, TM3, B10.
_CODE = re.compile(r"[A-Z]\d\d?|TM\d")


def yield_to_rivals(drafts: Mapping[str, Sequence[Draft]]) -> None:
    """Take such names out of the drafts, which are given by type."""
    sure = {name: set(_sure_names(of_type)) for name, of_type in drafts.items()}
    for type_name, (first_rank, rivals) in _YIELDS.items():
        taken = set().union(*(sure[rival] for rival in rivals))
        for draft in drafts[type_name]:
            _yield(draft, first_rank, taken)
    for draft in drafts[COMPONENT]:
        _yield(draft, Rank.BORROWED, sure[TISSUE])
    _drop_brands_that_are_words(drafts)
    _drop_taxa_that_are_words(drafts)
    _guard_codes(drafts["GENE"], sure[TISSUE])
    _guard_disease_acronyms(drafts["GENE"], drafts["DISEASE"])
    _drop_famous_symbols(drafts["GENE"])


def _sure_names(drafts: Sequence[Draft]) -> Iterator[str]:
    for draft in drafts:
        for rank, name in draft.names.values():
            counts = draft.organism in MAMMALS if draft.type == "GENE" else not name.rules
            if counts and rank <= _SURE.get(draft.type, Rank.SYNONYM):
                yield fold(name.text)
                if rank == Rank.LABEL and draft.type in (COMPONENT, "DISEASE"):
                    yield from map(fold, respellings(name.text, draft.type))


def _yield(draft: Draft, first_rank: Rank, taken: set[str]) -> None:
    draft.discard(
        lambda rank, name: (
            rank >= first_rank
            and fold(name.text) in taken
            and not (draft.type == "GENE" and is_acronym(name.text) and len(name.text) < 5)
        )
    )


def _drop_brands_that_are_words(drafts: Mapping[str, Sequence[Draft]]) -> None:
    """Luminal, Antral and Centrin are drugs, but far more often anatomy or a protein."""
    anatomy, proteins = (
        {
            word
            for type_name in types
            for draft in drafts[type_name]
            for rank, name in draft.names.values()
            if rank <= last_rank and not name.rules
            for word in name.text.lower().split()[:count]
        }
        for types, last_rank, count in (
            ((TISSUE, COMPONENT), Rank.SECONDARY, None),
            (("GENE",), Rank.LABEL, 1),
        )
    )
    for chemical in drafts["CHEMICAL"]:
        chemical.discard(
            lambda rank, name: (
                (
                    rank >= (Rank.SYNONYM if name.text.endswith("al") else Rank.SECONDARY)
                    and name.text.lower() in anatomy
                )
                or (
                    rank == Rank.BORROWED
                    and name.text.endswith("in")
                    and name.text.lower() in proteins
                )
            )
        )


def _drop_taxa_that_are_words(drafts: Mapping[str, Sequence[Draft]]) -> None:
    """Hippocampus, Meniscus and California are genera. Other names show that they are words."""
    words = {
        word
        for type_name in (TISSUE, COMPONENT, "DISEASE", "GENE")
        for draft in drafts[type_name]
        for _, name in draft.names.values()
        if "infect" not in name.text and (draft.fame or type_name != "GENE")
        for word in name.text.lower().split()
    }
    for taxon in drafts["ORGANISM"]:
        if taxon.name.lower() in words and not taxon.xrefs:
            taxon.names.clear()


def _guard_codes(genes: Sequence[Draft], anatomy: set[str]) -> None:
    """Also the shortest aliases of other organisms' genes, and their names for what they affect."""
    for gene in genes:
        if gene.organism in MAMMALS:
            gene.restrict(
                lambda rank, name: (
                    _CODE.fullmatch(name.text)
                    and (rank > Rank.USUAL or (rank == Rank.USUAL and name.text[0] == "P"))
                )
            )
        else:
            gene.restrict(
                lambda rank, name: (
                    (rank >= Rank.SECONDARY and len(name.text) <= 3)
                    or (name.text.islower() and (name.text.endswith("al") or name.text in anatomy))
                )
            )


def _guard_disease_acronyms(genes: Sequence[Draft], diseases: Sequence[Draft]) -> None:
    """A gene's aliases include the diseases that it causes: HNPCC for MSH2."""
    acronyms = {n.text for d in diseases for _, n in d.names.values() if is_acronym(n.text)}
    for gene in genes:
        for spelling, (rank, name) in gene.names.items():
            famous = gene.renown >= _PAPERS_TO_KEEP_AN_ALIAS and len(name.text) == 3
            official = rank <= Rank.USUAL or name.text.upper() == gene.name.upper()
            if name.text.upper() in acronyms and name.text.isalpha() and not (official or famous):
                gene.names[spelling] = rank, name._replace(rules=DEFINED)


def _drop_famous_symbols(genes: Sequence[Draft]) -> None:
    """TP53 is never TP53BP1, which lists it."""
    famous = {fold(g.name): g.group for g in genes if g.organism == HUMAN and g.fame >= _FAMOUS}
    for gene in genes:
        if gene.organism in MAMMALS:
            for spelling, (rank, name) in list(gene.names.items()):
                key = fold(name.text)
                if rank > Rank.USUAL and len(key) > 3 and famous.get(key, gene.group) != gene.group:
                    del gene.names[spelling]
