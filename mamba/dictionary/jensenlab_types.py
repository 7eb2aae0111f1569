"""JensenLab's numeric entity types, to and from our type names."""

import re

from mamba.dictionary.records import is_taxon

ANY_GENE = 0
ORGANISM = -2
ORGANISM_TRIGGER = -3

_NAMES = {
    -1: "CHEMICAL",
    ORGANISM: "ORGANISM",
    ORGANISM_TRIGGER: "ORGANISM_TRIGGER",
    -11: "WIKIPEDIA",
    -20: "LIFESTYLE_FACTOR",
    -21: "BIOLOGICAL_PROCESS",
    -22: "SUBCELLULAR_STRUCTURE",
    -23: "MOLECULAR_FUNCTION",
    -24: "GO_OTHER",
    -25: "TISSUE_AND_ORGAN",
    -26: "DISEASE",
    -27: "ENVIRONMENT",
    -28: "APO_PHENOTYPE",
    -29: "FYPO_PHENOTYPE",
    -30: "MPHENO_PHENOTYPE",
    -31: "BEHAVIOUR",
    -36: "MAMMALIAN_PHENOTYPE",
}
_NUMBERS = {name: number for number, name in _NAMES.items()}
_UNNAMED = re.compile(r"JENSENLAB_([1-9][0-9]*)")


def type_name(number: int) -> str:
    """A positive number is the taxon of a gene. -99, which has no name, gives `JENSENLAB_99`."""
    if number >= ANY_GENE:
        return "GENE"
    return _NAMES.get(number) or f"JENSENLAB_{-number}"


def type_number(name: str, organism: int = 0) -> int | None:
    """The reverse of `type_name`, or None for a type that JensenLab has no number for."""
    if name == "GENE":
        return organism
    if unnamed := _UNNAMED.fullmatch(name):
        return -int(unnamed[1])
    return _NUMBERS.get(name)


def organism_of(number: int, identifier: str) -> int:
    """A gene's taxon, an organism's own, and 0 for anything else."""
    if number in (ORGANISM, ORGANISM_TRIGGER):
        taxon = identifier.removeprefix("NCBITaxon:")
        return int(taxon) if is_taxon(taxon) else 0
    return max(number, 0)
