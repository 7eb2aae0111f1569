"""Ids as people type them: without their prefix, or in another case."""

# Those of the ids and cross-references that the built-in vocabularies give.
_PREFIXES = (
    "NCBIGene", "NCBITaxon", "MESH", "CHEBI", "CID", "HGNC", "MGI", "RGD", "OMIM", "MONDO", "DOID",
    "UBERON", "CL", "GO", "BTO", "CVCL", "FPLX", "UniProt", "Ensembl",
)  # fmt: skip


def id_spellings(typed: str) -> list[str]:
    """The ids that `7157`, `ncbigene:7157` or `NCBIGene_7157` may be meant for."""
    prefix, _, local = "".join(typed.upper().replace("_", ":", 1).split()).rpartition(":")
    return [f"{known}:{local}" for known in _PREFIXES if prefix in ("", known.upper())]
