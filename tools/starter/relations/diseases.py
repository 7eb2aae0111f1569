"""MONDO's and DO's hierarchies, as far as they agree with MeSH's."""

import re
from collections import Counter
from collections.abc import Mapping

from mamba.dictionary.records import prefix
from mamba.tagger import NameRule, fold
from tools.starter.ontologies import Term, cellxgene_ontology, descendants, indra_ontology
from tools.starter.pinned import Packages
from tools.starter.relations.graph import Graph, nearest, reached, top_down

_HUMAN_DISEASE, _ANY_DISEASE = "MONDO:0700096", "DOID:4"
_SMALLEST_GROUP = 10
_FILING_TERM = re.compile(r"disease (?:by .+|of .+ mechanism)")  # disease by etiologic mechanism


def add_disease_ontologies(packages: Packages, graph: Graph) -> None:
    mondo = cellxgene_ontology(packages, "MONDO")
    human = descendants(mondo, _HUMAN_DISEASE) - {_HUMAN_DISEASE}
    human = {key for key in human if not _FILING_TERM.fullmatch(mondo[key].name)}
    links = {key: [parent for parent in mondo[key].parents if parent in human] for key in human}
    homes = graph.homes("DISEASE")
    homes = _namesakes(mondo, graph) | homes
    _link_to_headings(packages, mondo, links, homes, graph)
    _add_groups(mondo, links, homes, graph)
    terms = [term for term in top_down(links) if term in homes]
    for term in terms:
        if prefix(homes[term]) != "MESH":
            graph.link_nearest(homes[term], nearest(term, links, homes))
    _place_by_doid(packages, homes, graph)
    # Last, when nothing more can be put above what they are put under.
    for term in terms:
        if prefix(homes[term]) == "MESH":
            above = {homes[other] for other in reached(term, links) if other in homes}
            graph.link_nearest(homes[term], _agreeing(homes[term], above, graph))


def _place_by_doid(packages: Packages, homes: Mapping[str, str], graph: Graph) -> None:
    """Give DO's parents to the diseases that MONDO gave none."""
    links = {
        key: [parent for parent in term.parents if parent != _ANY_DISEASE]
        for key, term in indra_ontology(packages, "DOID").items()
    }
    for term in top_down(links):
        if term in homes and prefix(homes[term]) != "MESH" and not graph.parents[homes[term]]:
            graph.link_nearest(homes[term], nearest(term, links, homes))


def _namesakes(mondo: Mapping[str, Term], graph: Graph) -> dict[str, str]:
    """An entity keeps the id of only one of the terms that were merged into it."""
    named = {fold(entity.name): entity.id for entity in graph.by_type["DISEASE"].values()}
    return {key: named[fold(term.name)] for key, term in mondo.items() if fold(term.name) in named}


def _link_to_headings(
    packages: Packages,
    mondo: Mapping[str, Term],
    links: Mapping[str, list[str]],
    homes: Mapping[str, str],
    graph: Graph,
) -> None:
    """Stand a term that lost its id in a merge under the heading that took its name.

    Both `cancer` and `neoplasm` became Neoplasms, and what is under either must get there.
    """
    older = indra_ontology(packages, "MONDO")
    named = {
        fold(name.text): entity.id
        for entity in graph.by_type["DISEASE"].values()
        for name in entity.names
        if prefix(entity.id) == "MESH" and NameRule.FALLBACK not in name.rules
    }
    for key in links.keys() - homes.keys():
        listed = (xref for xref in older[key].xrefs if xref in homes) if key in older else ()
        headings = [xref for xref in listed if prefix(xref) == "MESH"]
        if heading := named.get(fold(mondo[key].name)) or min(headings, default=None):
            links[key].append(heading)


def _add_groups(
    mondo: Mapping[str, Term], links: Mapping[str, list[str]], homes: dict[str, str], graph: Graph
) -> None:
    """Make headings of MONDO's larger groups, if they lie under one of MeSH's."""
    sizes = Counter(group for term in links.keys() & homes.keys() for group in reached(term, links))
    for key in sorted(sizes.keys() - homes.keys()):
        above = (homes.get(other, "") for other in reached(key, links))
        if sizes[key] >= _SMALLEST_GROUP and "MESH" in map(prefix, above):
            graph.add_heading(key, "DISEASE", mondo[key].name)
            homes[key] = key


def _agreeing(disease: str, candidates: set[str], graph: Graph) -> set[str]:
    """Those that would put a disease of MeSH's under no MeSH heading that it is not under."""
    allowed = graph.ancestors(disease)
    return {
        key
        for key in candidates
        if all(prefix(each) != "MESH" or each in allowed for each in (key, *graph.ancestors(key)))
    }
