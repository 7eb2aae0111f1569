"""Names that one vocabulary lists loosely, and that plainly mean a thing of another type."""

from collections.abc import Mapping, Sequence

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
from tools.starter.ncbi_genes import HUMAN, MOUSE, RAT

# A type's names from this rank down yield to the sure names of those types.
_YIELDS = {
    # NCBI Gene lists "hemochromatosis" for HFE.
    "GENE": (Rank.SYNONYM, ("DISEASE", TISSUE, "ORGANISM", "CHEMICAL", DRUG_CLASS)),
    # MONDO lists "pituitary" for hypophysitis.
    "DISEASE": (Rank.SECONDARY, (TISSUE, "ORGANISM", "CHEMICAL")),
    "CHEMICAL": (Rank.SECONDARY, ("DISEASE", TISSUE, "ORGANISM", DRUG_CLASS, FAMILY)),
    TISSUE: (Rank.SECONDARY, (COMPONENT,)),
    "ORGANISM": (Rank.SYNONYM, (TISSUE, COMPONENT)),
    COMPONENT: (Rank.BORROWED, ("GENE", TISSUE)),
}
# A type's sure names are those down to this rank, or by default its labels and synonyms.
_SURE = {TISSUE: Rank.SECONDARY}
# With this many papers, a gene keeps a three-letter alias that a disease has too.
_PAPERS_TO_KEEP_AN_ALIAS = 300


def yield_to_other_types(drafts: Mapping[str, Sequence[Draft]]) -> None:
    """Take such names out of the drafts, which are given by type."""
    sure = {
        type_name: {
            fold(name.text)
            for draft in of_type
            for rank, name in draft.names.values()
            if rank <= _SURE.get(type_name, Rank.SYNONYM)
            and (draft.organism in (HUMAN, MOUSE, RAT) if type_name == "GENE" else not name.rules)
        }
        for type_name, of_type in drafts.items()
    }
    for type_name, (first_rank, rivals) in _YIELDS.items():
        taken = set().union(*(sure[rival] for rival in rivals))
        for draft in drafts[type_name]:
            draft.names = {
                spelling: (rank, name)
                for spelling, (rank, name) in draft.names.items()
                if rank < first_rank
                or fold(name.text) not in taken
                or (type_name == "GENE" and is_acronym(name.text) and len(name.text) < 5)
            }
    _guard_disease_acronyms(drafts["GENE"], drafts["DISEASE"])


def _guard_disease_acronyms(genes: Sequence[Draft], diseases: Sequence[Draft]) -> None:
    """A gene's aliases include the diseases that it causes: HNPCC for MSH2."""
    acronyms = {n.text for d in diseases for _, n in d.names.values() if is_acronym(n.text)}
    for gene in genes:
        for spelling, (rank, name) in gene.names.items():
            famous = gene.renown >= _PAPERS_TO_KEEP_AN_ALIAS and len(name.text) == 3
            official = rank <= Rank.USUAL or name.text.upper() == gene.name.upper()
            if name.text.upper() in acronyms and name.text.isalpha() and not (official or famous):
                gene.names[spelling] = rank, name._replace(rules=DEFINED)
