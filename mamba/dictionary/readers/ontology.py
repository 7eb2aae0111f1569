"""From the terms of an ontology, in whatever syntax, to the entities that a source asks for."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from mamba.dictionary.readers import Options
from mamba.dictionary.readers.hierarchy import Hierarchy
from mamba.dictionary.records import Name, NamedEntity, is_taxon, prefix
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.tagger import NameRule

Scope = Literal["EXACT", "RELATED", "NARROW", "BROAD"]

_TYPE_OF_PREFIX = {
    "CHEBI": "CHEMICAL",
    "DOID": "DISEASE",
    "MONDO": "DISEASE",
    "ENVO": "ENVIRONMENT",
    "PR": "GENE",
    "NCBITaxon": "ORGANISM",
    "HP": "PHENOTYPE",
    "BTO": "TISSUE_AND_ORGAN",
    "CL": "TISSUE_AND_ORGAN",
    "FMA": "TISSUE_AND_ORGAN",
    "MA": "TISSUE_AND_ORGAN",
    "UBERON": "TISSUE_AND_ORGAN",
}
_TYPE_OF_NAMESPACE = {
    "cellular_component": "SUBCELLULAR_STRUCTURE",
    "biological_process": "BIOLOGICAL_PROCESS",
    "molecular_function": "MOLECULAR_FUNCTION",
}
# These ontologies call their ordinary synonyms RELATED.
_RELATED_IS_USUAL = ("BTO", "CHEBI", "NCBITaxon")
# Not the same thing elsewhere, but a paper, a page, a reaction or a wider or narrower term.
_NOT_EQUIVALENT = re.compile(
    r"^(https?|url|PMID|PMCID|DOI|ISBN|CiteXplore|Patent|Reactome):"
    r"|^(?!.*equivalentTo).*\{.*(related|subClassOf|superClassOf|broad|narrow)",
    re.IGNORECASE,
)
_CURIE = re.compile(r"[\w.-]+:\S+")
_PREFIXES_TO_NAME = 8


class OntologyOptions(Options, frozen=True):
    namespaces: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    exclude_roots: tuple[str, ...] = ()
    relations: tuple[str, ...] = ("is_a",)
    scopes: tuple[Scope, ...] | None = None
    # Structures in older releases of ChEBI, and BTO's French and German.
    skip_synonym_types: frozenset[str] = frozenset(
        {"FORMULA", "SMILES", "InChI", "InChIKey", "FR", "GE"}
    )
    obsolete: bool = False


class Synonym(NamedTuple):
    text: str
    scope: str
    types: Iterable[str] = ()


class OntologyTerm(NamedTuple):
    """The iterables are read at most once, and only if they are needed."""

    id: str
    name: str
    namespace: str
    is_obsolete: bool
    synonyms: Iterable[Synonym]
    xrefs: Iterable[str]
    links: Iterable[tuple[str, str]]  # A relation, and the term that it leads to.
    line: int | None = None


Terms = Callable[[], Iterable[OntologyTerm]]


def entities(
    source: Vocabulary, options: OntologyOptions, terms: Terms, ontology: str
) -> Iterator[NamedEntity]:
    """`terms` starts afresh at each call. `ontology` is its short name, such as `uberon/basic`."""
    prefixes = options.prefixes or _own_prefix(terms, ontology)
    included, excluded = _subtrees(source, terms, options)
    imported: Counter[str] = Counter()
    for term in terms():
        identifier = term.id
        if term.is_obsolete and not options.obsolete:
            source.leave_out("obsolete terms (a recipe's `obsolete: true` keeps them)")
        elif prefixes and identifier and prefix(identifier) not in prefixes:
            imported[prefix(identifier)] += 1
        elif options.namespaces and term.namespace not in options.namespaces:
            source.leave_out("terms outside the recipe's `namespaces`")
        elif (options.roots and identifier not in included) or identifier in excluded:
            source.leave_out("terms outside the recipe's `roots`, or under its `exclude_roots`")
        elif not identifier or not term.name:
            source.skip(f"term that has no {'name' if identifier else 'id'}", term.line)
        else:
            taxon = identifier.partition("NCBITaxon:")[2]
            yield NamedEntity(
                identifier,
                _type(identifier, term.namespace),
                term.name,
                [Name(term.name), *_synonyms(source, term, options)],
                list(term.xrefs),
                int(taxon) if is_taxon(taxon) else 0,
            )
    if imported:
        others = [name for name, _ in imported.most_common(_PREFIXES_TO_NAME)]
        kept = ", ".join([*prefixes, *others, *["..."] * (len(imported) > len(others))])
        what = f"terms imported from other ontologies (a recipe's `prefixes: [{kept}]` keeps them)"
        source.leave_out(what, imported.total())


def is_equivalent(xref: str, qualifiers: str) -> bool:
    """Whether a cross-reference is an id of the same thing. `qualifiers` are as OBO writes them."""
    return bool(_CURIE.fullmatch(xref)) and not _NOT_EQUIVALENT.search(f"{xref} {qualifiers}")


def _own_prefix(terms: Terms, ontology: str) -> tuple[str, ...]:
    """The prefix that the header names, which leaves out terms imported from other ontologies."""
    own = re.split(r"[/.-]", ontology)[0].lower()
    for term in terms() if own else ():
        if (found := prefix(term.id)).lower() == own:
            return (found,)
    return ()


def _subtrees(
    source: Vocabulary, terms: Terms, options: OntologyOptions
) -> tuple[set[str], set[str]]:
    unseen = {*options.roots, *options.exclude_roots}

    def edges() -> Iterator[tuple[str, str]]:
        for term in terms():
            unseen.discard(term.id)
            for relation, parent in term.links:
                if relation in options.relations:
                    yield term.id, parent

    hierarchy = Hierarchy(edges() if unseen else ())
    if unseen:
        raise InputError(f"{source.where()} has no term {min(unseen)}, which is named as a root")
    return hierarchy.subtrees(options.roots), hierarchy.subtrees(options.exclude_roots)


def _type(identifier: str, namespace: str) -> str:
    ontology = "" if "://" in identifier else prefix(identifier)
    known = _TYPE_OF_NAMESPACE.get(namespace) or _TYPE_OF_PREFIX.get(ontology)
    return known or re.sub(r"\W", "_", ontology).upper() or "TERM"


def _synonyms(source: Vocabulary, term: OntologyTerm, options: OntologyOptions) -> Iterator[Name]:
    usual = ("EXACT", "RELATED") if prefix(term.id) in _RELATED_IS_USUAL else ("EXACT",)
    scopes = usual if options.scopes is None else options.scopes
    for text, scope, types in term.synonyms:
        if skipped := options.skip_synonym_types.intersection(types):
            source.leave_out(f"synonyms of the type {min(skipped)} (see `skip_synonym_types`)")
        elif scope not in scopes:
            scope = scope if scope in get_args(Scope) else "other"
            source.leave_out(f"{scope} synonyms (a recipe's `scopes` chooses which to keep)")
        elif text:
            yield Name(text, NameRule.NONE if scope == "EXACT" else NameRule.FALLBACK)
