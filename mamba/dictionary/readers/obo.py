"""Ontologies in OBO format."""

import re
from collections.abc import Iterator
from typing import Literal

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.hierarchy import Hierarchy
from mamba.dictionary.readers.obo_syntax import Stanza, quoted, stanzas, unquoted
from mamba.dictionary.records import Name, NamedEntity, is_taxon, prefix, standard_xref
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
_SYNONYM_TAGS = {
    "synonym": None,
    "exact_synonym": "EXACT",
    "related_synonym": "RELATED",
    "narrow_synonym": "NARROW",
    "broad_synonym": "BROAD",
}
# Not the same thing elsewhere, but a paper, a page, a reaction or a wider or narrower term.
_NOT_EQUIVALENT = re.compile(
    r"^(https?|url|PMID|PMCID|DOI|ISBN|CiteXplore|Patent|Reactome):"
    r"|^(?!.*equivalentTo).*\{.*(related|subClassOf|superClassOf|broad|narrow)",
    re.IGNORECASE,
)
_CURIE = re.compile(r"[\w.-]+:\S+")


class OboOptions(Options, frozen=True):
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


def _read(source: Vocabulary, options: OboOptions) -> Iterator[NamedEntity]:
    header = next(stanzas(source.lines()))
    _describe(source, header)
    prefixes = options.prefixes or _own_prefix(source, header.first("ontology"))
    included, excluded = _subtrees(source, options)
    for term in _terms(source):
        identifier = term.first("id")
        namespace = term.first("namespace") or header.first("default-namespace")
        if (
            (term.first("is_obsolete") == "true" and not options.obsolete)
            or (prefixes and identifier and prefix(identifier) not in prefixes)
            or (options.namespaces and namespace not in options.namespaces)
            or (options.roots and identifier not in included)
            or identifier in excluded
        ):
            continue
        name = term.first("name")
        if not identifier or not name:
            source.warn(f"skipped a term that has no {'name' if identifier else 'id'}", term.line)
            continue
        taxon = identifier.partition("NCBITaxon:")[2]
        yield NamedEntity(
            identifier,
            _type(identifier, namespace),
            name,
            [Name(name), *_synonyms(source, term, options)],
            list(_xrefs(term)),
            int(taxon) if is_taxon(taxon) else 0,
        )


def _terms(source: Vocabulary) -> Iterator[Stanza]:
    return (stanza for stanza in stanzas(source.lines()) if stanza.kind == "Term")


def _describe(source: Vocabulary, header: Stanza) -> None:
    if version := header.first("data-version") or header.first("date"):
        source.info["version"] = version
    for value in header.all("property_value"):
        match value.split():
            case [key, licence, *_] if key.endswith("license"):
                source.info["licence"] = licence.strip('"')


def _own_prefix(source: Vocabulary, ontology: str) -> tuple[str, ...]:
    """The prefix that the header names, which leaves out terms imported from other ontologies."""
    own = re.split(r"[/.-]", ontology)[0].lower()  # As in "uberon/basic".
    for term in _terms(source) if own else ():
        if (found := prefix(term.first("id"))).lower() == own:
            return (found,)
    return ()


def _subtrees(source: Vocabulary, options: OboOptions) -> tuple[set[str], set[str]]:
    unseen = {*options.roots, *options.exclude_roots}

    def edges() -> Iterator[tuple[str, str]]:
        for term in _terms(source):
            child = term.first("id")
            unseen.discard(child)
            for link in [*(f"is_a {is_a}" for is_a in term.all("is_a")), *term.all("relationship")]:
                match link.split():
                    case [relation, parent, *_] if relation in options.relations:
                        yield child, parent

    hierarchy = Hierarchy(edges() if unseen else ())
    if unseen:
        raise InputError(f"{source.where()} has no term {min(unseen)}, which is named as a root")
    return hierarchy.subtrees(options.roots), hierarchy.subtrees(options.exclude_roots)


def _type(identifier: str, namespace: str) -> str:
    ontology = prefix(identifier)
    known = _TYPE_OF_NAMESPACE.get(namespace) or _TYPE_OF_PREFIX.get(ontology)
    return known or re.sub(r"\W", "_", ontology).upper() or "TERM"


def _synonyms(source: Vocabulary, term: Stanza, options: OboOptions) -> Iterator[Name]:
    usual = ("EXACT", "RELATED") if prefix(term.first("id")) in _RELATED_IS_USUAL else ("EXACT",)
    scopes = usual if options.scopes is None else options.scopes
    for tag, implied_scope in _SYNONYM_TAGS.items():
        for value in term.all(tag):
            synonym = quoted(value)
            if synonym is None:
                source.warn(f"skipped a synonym of this term for its quotes: {value}", term.line)
                continue
            text, words = synonym
            # Whoever wrote a synonym without a scope meant it to be found.
            scope = implied_scope or (words[0] if words else "EXACT")
            if text and scope in scopes and options.skip_synonym_types.isdisjoint(words):
                yield Name(text, NameRule.NONE if scope == "EXACT" else NameRule.FALLBACK)


def _xrefs(term: Stanza) -> Iterator[str]:
    for value in [*term.all("xref"), *term.all("xref_analog"), *term.all("alt_id")]:
        xref = unquoted(value.split()[0])
        if _CURIE.fullmatch(xref) and not _NOT_EQUIVALENT.search(value):
            yield standard_xref(xref)


OBO = Reader(_read, OboOptions)
