"""Names that one vocabulary lists loosely, and that plainly mean a thing of another type."""

from collections.abc import Mapping, Sequence

from mamba.dictionary.packages.drafts import DEFINED, Draft, Rank, is_acronym
from mamba.tagger import fold

_TISSUE, _COMPONENT = "TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE"
# A type's names from this rank down yield to the sure names of those types.
_YIELDS = {
    # NCBI Gene lists "hemochromatosis" for HFE.
    "GENE": (Rank.SYNONYM, ("DISEASE", _TISSUE, "ORGANISM", "CHEMICAL")),
    # MONDO lists "pituitary" for hypophysitis.
    "DISEASE": (Rank.SECONDARY, (_TISSUE, "ORGANISM", "CHEMICAL")),
    "CHEMICAL": (Rank.SECONDARY, ("DISEASE", _TISSUE, "ORGANISM")),
    _TISSUE: (Rank.SECONDARY, (_COMPONENT,)),
    _COMPONENT: (Rank.BORROWED, ("GENE", _TISSUE)),
}
_SURE = {_TISSUE: Rank.SECONDARY}
_PAPERS_OF_A_FAMOUS_GENE = 300


def yield_to_other_types(drafts: Mapping[str, Sequence[Draft]]) -> None:
    sure = {
        type_name: {
            fold(name.text)
            for draft in of_type
            for rank, name in draft.names.values()
            if rank <= _SURE.get(type_name, Rank.SYNONYM)
            and (type_name == "GENE" or not name.rules)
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
            famous = gene.renown >= _PAPERS_OF_A_FAMOUS_GENE and len(name.text) == 3
            official = rank == Rank.LABEL or name.text.upper() == gene.name.upper()
            if name.text.upper() in acronyms and name.text.isalpha() and not (official or famous):
                gene.names[spelling] = rank, name._replace(rules=DEFINED)
