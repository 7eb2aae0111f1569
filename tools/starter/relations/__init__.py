"""What the starter's entities lie under, and its genes' human orthologs."""

from collections.abc import Iterable, Iterator

from mamba.dictionary.records import NamedEntity, Ortholog, Parents, Relation
from tools.starter.pinned import Packages
from tools.starter.relations.anatomy import add_anatomy
from tools.starter.relations.chemicals import add_chemicals
from tools.starter.relations.diseases import add_disease_ontologies
from tools.starter.relations.genes import add_families, orthologs
from tools.starter.relations.graph import Graph
from tools.starter.relations.mesh_trees import add_mesh
from tools.starter.relations.taxa import add_taxa

_STEPS = (add_mesh, add_disease_ontologies, add_chemicals, add_anatomy, add_taxa)


def relations(packages: Packages, entities: Iterable[NamedEntity]) -> Iterator[Relation]:
    """In the order that compresses best: siblings stand together."""
    graph = Graph(entities)
    for step in _STEPS:
        step(packages, graph)
    humans = orthologs(packages, graph)
    add_families(packages, graph, humans)
    yield from sorted(graph.headings.values(), key=lambda heading: _order(heading.id))
    rows = [
        Parents(key, sorted(above, key=_order)) for key, above in graph.parents.items() if above
    ]
    yield from sorted(rows, key=lambda row: ([*map(_order, row.parents)], _order(row.id)))
    for gene in sorted(humans, key=lambda gene: (_order(humans[gene]), _order(gene))):
        yield Ortholog(gene, humans[gene])


def _order(identifier: str) -> tuple[str, int, str]:
    head, _, local = identifier.partition(":")
    return head, len(local), local
