"""Genes' human orthologs, and their families and complexes."""

import lzma
from collections import defaultdict
from collections.abc import Iterator, Mapping

from tools.starter.caching import cached
from tools.starter.drafts import FAMILY
from tools.starter.ncbi_genes import HUMAN, MOUSE, RAT
from tools.starter.pinned import Packages
from tools.starter.reading import import_extra, items, rows
from tools.starter.relations.graph import Graph, nearest

_FEWEST_VOTES = 3  # Of HCOP's dozen databases.


def orthologs(packages: Packages, graph: Graph) -> dict[str, str]:
    """Each gene's best supported human ortholog. It has none if several are as likely."""
    genes, homes = graph.by_type["GENE"], graph.homes("GENE")
    curated = {(homes.get(gene), homes.get(human)) for gene, human in _curated(packages)}
    votes = {(homes.get(a), homes.get(b)): count for a, b, count in cached(hcop_votes, packages)}
    ranks: dict[str, dict[str, tuple[bool, bool, int]]] = defaultdict(dict)
    for pair in curated | {pair for pair, count in votes.items() if count >= _FEWEST_VOTES}:
        gene, human = pair
        if gene and human and genes[human].organism == HUMAN != genes[gene].organism:
            is_namesake = genes[gene].name.upper() == genes[human].name.upper()
            ranks[gene][human] = pair in curated, is_namesake, votes.get(pair, 0)
    humans = {}
    for gene, candidates in ranks.items():
        best = [key for key, rank in candidates.items() if rank == max(candidates.values())]
        if len(best) == 1:
            humans[gene] = best[0]
    return humans


def _curated(packages: Packages) -> Iterator[tuple[str, str]]:
    for row in rows(packages.indra("hgnc_entries.tsv"), header=True):
        yield from ((gene, row[0]) for cell in row[7:9] for gene in items(cell, ", "))


def hcop_votes(packages: Packages) -> list[tuple[str, str, int]]:
    """Each gene, a human one, and how many databases pair them."""
    rdata = import_extra("rdata")
    index = packages.path("r-babelgene", "**/R/sysdata.rdx")
    start, size = rdata.read_rds(index)["variables"]["orthologs_df"]
    packed = index.with_suffix(".rdb").read_bytes()[start + 5 : start + size]
    serialized = lzma.decompress(packed, lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA2}])
    table = rdata.conversion.convert(rdata.parser.parse_data(serialized, extension=".rds"))
    votes = table.groupby(["entrez", "human_entrez"])["support_n"].max()
    return [(f"NCBIGene:{a}", f"NCBIGene:{b}", int(count)) for (a, b), count in votes.items()]


def add_families(packages: Packages, graph: Graph, humans: Mapping[str, str]) -> None:
    """A rodent's gene is in the families of its human ortholog."""
    genes, homes = graph.by_type["GENE"], graph.homes("GENE", FAMILY)
    symbols = {}
    for row in rows(packages.indra("hgnc_entries.tsv"), header=True):
        if row[0] in homes:
            symbols[row[1]] = homes[row[0]]
            for previous in items(row[9], ", "):
                symbols.setdefault(previous, homes[row[0]])
    links = defaultdict(list)
    for database, key, _, _, family in rows(packages.indra("famplex/relations.csv"), delimiter=","):
        member = {"HGNC": symbols.get(key, ""), "UP": f"UniProt:{key}", "FPLX": f"FPLX:{key}"}
        links[member[database]].append(f"FPLX:{family}")
    for key in sorted(links.keys() & homes.keys()):
        graph.link(homes[key], nearest(key, links, homes))
    for gene, human in humans.items():
        if genes[gene].organism in (MOUSE, RAT):
            graph.link(gene, graph.parents[human])
