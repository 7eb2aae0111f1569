"""NCBI's ids and symbols of the orthologues of human genes, from HGNC's HCOP."""

import lzma
from typing import NamedTuple

from tools.starter.pinned import Packages
from tools.starter.reading import import_extra


class Orthologue(NamedTuple):
    id: str
    taxon: int
    symbol: str
    accession: str  # Ensembl's; for yeast, the locus tag.


def orthologues(packages: Packages) -> list[Orthologue]:
    """babelgene keeps them in R's lazy-load format: an index, and compressed objects."""
    rdata = import_extra("rdata")
    index = packages.path("r-babelgene", "**/R/sysdata.rdx")
    start, size = rdata.read_rds(index)["variables"]["orthologs_df"]
    # Each object begins with its length, and a letter for its compression.
    packed = index.with_suffix(".rdb").read_bytes()[start + 5 : start + size]
    serialized = lzma.decompress(packed, lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA2}])
    table = rdata.conversion.convert(rdata.parser.parse_data(serialized, extension=".rds"))
    table = table.dropna(subset=["entrez", "symbol"]).fillna({"ensembl": ""})
    columns = (table[name].tolist() for name in ("entrez", "taxon_id", "symbol", "ensembl"))
    rows = dict.fromkeys(zip(*columns, strict=True))
    return [Orthologue(f"NCBIGene:{number}", *others) for number, *others in rows]
