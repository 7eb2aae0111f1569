"""The identifiers that clients of the JensenLab tagger expect."""

import re

from mamba.mentions import Entity

_PREFIXES = {"DISEASE": "DOID:", "TISSUE_AND_ORGAN": "BTO:", "SUBCELLULAR_STRUCTURE": "GO:"}
_TAXON = re.compile(r"NCBITaxon:([0-9]+)")
_PROTEIN = re.compile(r"(?:[\w.]+:)?(?:[0-9]+\.)?(ENS[A-Z]*P[0-9]{11})")
_COMPOUND = re.compile(r"(?:pubchem(?:\.compound)?|CID):([0-9]{1,18})", re.IGNORECASE)


def expected_id(entity: Entity) -> str | None:
    """The form that they know, if the entity has it as its id or a cross-reference.

    A protein's comes without its taxon: `ENSP00000269305`.
    """
    if entity.serial:  # From one of their own dictionaries.
        return entity.id
    return next(filter(None, (_expected(entity, id) for id in (entity.id, *entity.xrefs))), None)


def _expected(entity: Entity, id: str) -> str | None:
    if entity.type == "ORGANISM" and (found := _TAXON.fullmatch(id)):
        return found[1]
    if entity.type == "GENE" and entity.organism and (found := _PROTEIN.fullmatch(id)):
        return found[1]
    if entity.type == "CHEMICAL" and (found := _COMPOUND.fullmatch(id)):
        return f"CIDs{int(found[1]):08d}"
    prefix = _PREFIXES.get(entity.type)
    return id if prefix and id.startswith(prefix) else None
