"""Gold annotations, with their types and ids respelled so that they compare with a dictionary's."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from mamba.document import Document
from mamba.tagger import TYPES, fold

# PubTator's names for types, folded.
_TYPES = {
    "species": "ORGANISM",
    "organismtaxon": "ORGANISM",
    "geneorgeneproduct": "GENE",
    "chemicalentity": "CHEMICAL",
    "diseaseorphenotypicfeature": "DISEASE",
    "specificdisease": "DISEASE",
    "diseaseclass": "DISEASE",
}
# How other tools spell our prefixes, in capitals.
_PREFIXES = {
    "MSH": "MESH",
    "MIM": "OMIM",
    **dict.fromkeys(("TAXON", "TAXID"), "NCBITAXON"),
    **dict.fromkeys(("GENE", "GENEID", "ENTREZ"), "NCBIGENE"),
}
_PREFIX_OF_A_BARE_NUMBER = {"GENE": "NCBIGENE", "ORGANISM": "NCBITAXON", "DISEASE": "OMIM"}
_BARE_MESH_ID = re.compile(r"[CD]\d+")


def is_held_out(document_id: str) -> bool:
    """A fixed fifth of any corpus, to leave unseen while tuning a dictionary."""
    return zlib.crc32(document_id.encode(errors="surrogatepass")) % 5 == 0


def gold_types(documents: Iterable[Document], types: tuple[str, ...]) -> Counter[str]:
    """How many annotations each type has. `types` are the dictionary's."""
    written = (match.type for document in documents for match in document.matches())
    return Counter(dictionary_type(name, types) for name in written)


@lru_cache
def dictionary_type(name: str, types: tuple[str, ...]) -> str:
    """`CellLine` is a dictionary's `CELL_LINE`, and `Species` its `SPECIES` or else `ORGANISM`."""
    spellings = _TYPES | {_type_key(own): own for own in (*TYPES, *types)}
    return spellings.get(_type_key(name), name.upper())


def _type_key(name: str) -> str:
    return fold(name).replace("_", "")


def comparable_id(identifier: str, type_name: str) -> str:
    """PubTator writes `MESH:D001249` also as `D001249`, and `NCBIGene:7157` as `7157`."""
    prefix, _, local = identifier.upper().rpartition(":")
    if not prefix and local.isdecimal():
        prefix = _PREFIX_OF_A_BARE_NUMBER.get(type_name, "")
    elif not prefix and _BARE_MESH_ID.fullmatch(local):
        prefix = "MESH"
    return f"{_PREFIXES.get(prefix, prefix)}:{local}"
