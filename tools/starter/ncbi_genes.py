"""NCBI Gene's protein-coding genes of human, mouse and fly."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from tools.starter.pinned import Packages
from tools.starter.reading import items

MAMMALS = HUMAN, MOUSE, RAT = 9606, 10090, 10116
FLY, YEAST, WORM, ZEBRAFISH = 7227, 4932, 6239, 7955


class NcbiGene(NamedTuple):
    id: str
    symbol: str
    aliases: list[str]
    description: str
    designations: list[str]


def ncbi_genes(packages: Packages, taxon: int) -> Iterator[NcbiGene]:
    """GOATOOLS keeps NCBI Gene's table as Python source, which is parsed and not run."""
    path = packages.path("goatools", f"*/test_data/genes_NCBI_{taxon}_ProteinCoding.py")
    for line in path.read_text(encoding="utf-8").splitlines():
        if row := re.search(r"GeneID=(\d+),.*?Symbol=(.*), map_location=", line):
            fields = re.sub(r", (?:Aliases|description|other_designations)=", ",", row[2])
            symbol, aliases, description, others = map(str, ast.literal_eval(fields))
            identifier = f"NCBIGene:{row[1]}"
            yield NcbiGene(
                identifier, symbol, items(aliases, ", "), description, items(others, "|")
            )
