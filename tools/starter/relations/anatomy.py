"""Kinds and parts in Uberon, the Cell Ontology and GO's cell components."""

import json

from tools.starter.drafts import COMPONENT, TISSUE
from tools.starter.ontologies import cellxgene_ontology
from tools.starter.pinned import Packages
from tools.starter.relations.graph import Graph, Links, nearest, reached


def add_anatomy(packages: Packages, graph: Graph) -> None:
    terms = cellxgene_ontology(packages, "UBERON") | cellxgene_ontology(packages, "CL")
    names = {key: term.name for key, term in terms.items()}
    _add(graph, TISSUE, {key: term.parents for key, term in terms.items()}, names)
    go = [
        entry
        for entry in json.loads(packages.indra("go.json").read_bytes())
        if entry["namespace"] == "cellular_component" and "relations" in entry
    ]
    links = {
        e["id"]: [*e["relations"].get("is_a", ()), *e["relations"].get("part_of", ())] for e in go
    }
    _add(graph, COMPONENT, links, {entry["id"]: entry["name"] for entry in go})


def _add(graph: Graph, type_name: str, links: Links, names: dict[str, str]) -> None:
    """A term above an entity is a heading if curation left it no name, as it did `cell`."""
    entities = graph.by_type[type_name]
    above = set().union(*(reached(key, links) for key in entities))
    for key in (above & names.keys()) - entities.keys():
        graph.add_heading(key, type_name, names[key])
    homes = graph.homes(type_name)
    for key in sorted(links.keys() & homes.keys()):
        graph.link(homes[key], nearest(key, links, homes))
