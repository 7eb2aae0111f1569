"""NCBI's taxonomy."""

import re
from collections import Counter

from tools.starter.caching import cached
from tools.starter.mesh import descriptors
from tools.starter.pinned import Packages
from tools.starter.relations.graph import Graph, nearest, reached
from tools.starter.taxonomy import Taxonomy

_ROOTS = (1, 131567)  # The second is "cellular organisms".
_SMALLEST_GROUP = 20
_PROPER_NAME = re.compile(r"[A-Z][a-z]+")


def add_taxa(packages: Packages, graph: Graph) -> None:
    taxonomy, organisms = cached(Taxonomy, packages), graph.by_type["ORGANISM"]
    with packages.emboss("TAXONOMY/nodes.dmp").open(encoding="utf-8") as lines:
        former = {int(row[0]): int(row[1]) for row in (line.split("\t|\t", 2) for line in lines)}
    links: dict[str, list[str]] = {}
    for key in organisms:
        number = _number(key)
        while (key := f"NCBITaxon:{number}") not in links:
            # The genus of a retired species may be gone too.
            taxon = taxonomy.taxa.get(number)
            number = taxon.parent if taxon else former.get(number, _ROOTS[0])
            links[key] = [] if number in _ROOTS else [f"NCBITaxon:{number}"]
    sizes = Counter(parent for key in organisms for parent in links[key])
    for parent, children in list(sizes.items()):
        sizes.update(dict.fromkeys(reached(parent, links), children))
    indexed = {number for heading in descriptors(packages).values() for number in heading.taxa}
    for key in sizes.keys() - organisms.keys():
        number = _number(key)
        name = taxonomy.scientific.get(number, "")
        is_large = sizes[key] >= _SMALLEST_GROUP and _PROPER_NAME.fullmatch(name)
        if name and (is_large or number in indexed or number in taxonomy.common):
            graph.add_heading(key, "ORGANISM", name)
    homes = graph.homes("ORGANISM")
    for key in links.keys() & homes.keys():
        graph.parents[key] = nearest(key, links, homes)


def _number(identifier: str) -> int:
    return int(identifier.removeprefix("NCBITaxon:"))
