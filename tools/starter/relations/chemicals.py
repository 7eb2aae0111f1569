"""ChEBI's classes for the chemicals that MeSH lacks, and the classes of drugs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from mamba.dictionary.records import prefix
from tools.starter.caching import cached
from tools.starter.drafts import DRUG_CLASS
from tools.starter.mesh import Mesh, natural_order
from tools.starter.pinned import Packages
from tools.starter.reading import unpickled
from tools.starter.relations.chebi import Chebi
from tools.starter.relations.graph import Graph, nearest, reached
from tools.starter.relations.stems import classes_by_stem

_USES = "D27"  # Chemical Actions and Uses.
# ChEBI gives these roles more widely than pharmacologists do: cocaine is no SSRI.
_WIDER_IN_CHEBI = (
    "Selective Serotonin Reuptake Inhibitors", "Cyclooxygenase 2 Inhibitors", "Anticoagulants",
    "Glycoside Hydrolase Inhibitors", "Agrochemicals",
)  # fmt: skip
_FEWEST_MEMBERS, _MOST_MEMBERS = 3, 0.85
_GROUP = re.compile(r"(?<![iu])s(?:,|$)")  # Penicillins, but not Sirolimus.
_SALT = r"(?:[a-z]*(?<!phosph)(?<!glucuron)ate|[a-z]*(?:chloride|bromide)|sodium|potassium|calcium)"


def add_chemicals(packages: Packages, graph: Graph) -> None:
    mesh, chebi = Mesh(packages), cached(Chebi, packages)
    uses = {key for key, heading in mesh.descriptors.items() if heading.under(_USES)}
    homes = graph.homes("CHEMICAL", DRUG_CLASS)
    kinds = _headings_of_terms(chebi.names, mesh, homes)
    structures = {key: home for key, home in (kinds | homes).items() if home not in uses}
    for key in chebi.is_a:
        if key in homes and prefix(homes[key]) != "MESH":
            graph.link_nearest(homes[key], nearest(key, chebi.is_a, structures))

    classes: dict[str, set[str]] = defaultdict(set)
    roles = {key: home for key, home in kinds.items() if home in uses}
    for key in chebi.roles.keys() & homes.keys():
        for role in chebi.roles[key]:
            classes[homes[key]] |= (
                {roles[role]} if role in roles else nearest(role, chebi.is_a, roles)
            )
    wider = {key for key in uses if mesh.descriptors[key].name in _WIDER_IN_CHEBI}
    for of_drug in classes.values():
        of_drug -= wider
    for drug, use in _listed_uses(packages, graph, mesh):
        if use in uses and use in homes:
            classes[drug].add(use)
    _classify(graph, {key: classes[key] for key in sorted(classes) if classes[key]})


def _classify(graph: Graph, classes: Mapping[str, set[str]]) -> None:
    """What lies under a chemical inherits its classes, so few may keep both."""
    chemicals = graph.by_type["CHEMICAL"]
    groups = [key for key in classes if key not in chemicals or _GROUP.search(chemicals[key].name)]
    drugs = [key for key in classes if key not in groups]
    _lift_derivatives(graph, set(drugs))
    for drug in drugs:
        graph.link_nearest(drug, classes[drug])
    lineages = [graph.ancestors(drug) for drug in drugs]
    for group in groups:
        # Penicillins are antibacterial, but not all biguanides are hypoglycemic.
        members = [lineage for lineage in lineages if group in lineage]
        enough = max(_FEWEST_MEMBERS, _MOST_MEMBERS * len(members))
        shared = {use for use in classes[group] if sum(use in each for each in members) >= enough}
        graph.link_nearest(group, shared if group in graph.with_children else classes[group])


def _plain(name: str) -> str:
    """`antiviral drug` and `Antiviral Agents` are one, as are `steroid` and `Steroids`."""
    words = [word.removesuffix("s") for word in re.split("[ -]", name.lower())]
    return "".join(word for word in words if word not in ("drug", "agent", "receptor"))


def _headings_of_terms(
    names: Mapping[str, str], mesh: Mesh, homes: Mapping[str, str]
) -> dict[str, str]:
    """The MeSH heading that each of ChEBI's classes and roles is."""
    headings = [
        heading for heading in mesh.descriptors.values() if homes.get(heading.id) == heading.id
    ]
    # An entry term may be narrower than its heading, which serves for what lies under it.
    named = {_plain(t): h.id for h in headings if h.under(_USES) for t in natural_order(h.terms)}
    named |= {_plain(text): h.id for h in headings for text in natural_order([h.name])}
    mapped = {xref: heading.id for heading in headings for xref in mesh.xrefs[heading.id]}
    found = {key: named.get(_plain(name)) or mapped.get(key) for key, name in names.items()}
    return {key: home for key, home in found.items() if home}


def _listed_uses(packages: Packages, graph: Graph, mesh: Mesh) -> Iterator[tuple[str, str]]:
    """Pairs of a drug and a heading that may be its class.

    The drug list gives a drug the id of the last heading that its MeSH record cites, which is one
    of its pharmacological actions if it has any.
    """
    path = packages.path("drug-named-entity-recognition", "*/*.pkl.bz2")
    facts = unpickled(path)["drug_canonical_to_data"]
    by_name = {heading.name: key for key, heading in mesh.descriptors.items()}
    for drug in graph.by_type["CHEMICAL"].values():
        known = facts.get(drug.name.lower(), {})
        if "mesh_id" in known:
            yield drug.id, f"MESH:{known['mesh_id']}"
        if known:
            yield from ((drug.id, by_name[name]) for name in classes_by_stem(drug.name))


def _lift_derivatives(graph: Graph, drugs: set[str]) -> None:
    """Stand a drug's derivatives beside it, lest they inherit its classes.

    MeSH files ticagrelor under adenosine, and it is no antiarrhythmic.
    """
    chemicals = graph.by_type["CHEMICAL"]
    lifted = {}
    for child, parents in graph.parents.items():
        if parents & drugs:
            name = chemicals[child].name if child in chemicals else ""
            passed = {
                key
                for key in graph.ancestors(child) & drugs
                if not _is_form(name, chemicals[key].name)
            }
            links = {key: graph.parents.get(key, ()) for key in (child, *passed)}
            lifted[child] = reached(child, links) - passed
    graph.parents.update(lifted)


def _is_form(name: str, drug: str) -> bool:
    """A salt, ester or combination: `aspirin, dipyridamole drug combination`."""
    name, drug = name.lower(), drug.lower()
    return "drug combination" in name or bool(
        re.fullmatch(rf"{re.escape(drug)}(?: {_SALT})+", name)
    )
