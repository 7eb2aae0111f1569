"""Ontologies in OBO format."""

from collections.abc import Iterator

from mamba.dictionary.readers import Reader
from mamba.dictionary.readers.obo_syntax import Stanza, quoted, stanzas, unquoted
from mamba.dictionary.readers.ontology import (
    OntologyOptions,
    OntologyTerm,
    Synonym,
    entities,
    is_equivalent,
)
from mamba.dictionary.records import NamedEntity, standard_xref
from mamba.dictionary.source import Vocabulary

_SYNONYM_TAGS = {
    "synonym": None,
    "exact_synonym": "EXACT",
    "related_synonym": "RELATED",
    "narrow_synonym": "NARROW",
    "broad_synonym": "BROAD",
}


def _read(source: Vocabulary, options: OntologyOptions) -> Iterator[NamedEntity]:
    header = next(stanzas(source.lines()))
    _describe(source, header)

    def terms() -> Iterator[OntologyTerm]:
        for stanza in stanzas(source.lines()):
            if stanza.kind == "Term":
                yield OntologyTerm(
                    stanza.first("id"),
                    stanza.first("name"),
                    stanza.first("namespace") or header.first("default-namespace"),
                    stanza.first("is_obsolete") == "true",
                    _synonyms(source, stanza),
                    _xrefs(stanza),
                    _links(stanza),
                    stanza.line,
                )

    return entities(source, options, terms, header.first("ontology"))


def _describe(source: Vocabulary, header: Stanza) -> None:
    if version := header.first("data-version") or header.first("date"):
        source.info["version"] = version
    for value in header.all("property_value"):
        match value.split():
            case [key, licence, *_] if key.endswith("license"):
                source.info["licence"] = licence.strip('"')


def _synonyms(source: Vocabulary, term: Stanza) -> Iterator[Synonym]:
    for tag, implied_scope in _SYNONYM_TAGS.items():
        for value in term.all(tag):
            synonym = quoted(value)
            if synonym is None:
                source.warn(f"skipped a synonym of this term for its quotes: {value}", term.line)
                continue
            text, words = synonym
            # Whoever wrote a synonym without a scope meant it to be found.
            yield Synonym(text, implied_scope or (words[0] if words else "EXACT"), words)


def _xrefs(term: Stanza) -> Iterator[str]:
    for value in [*term.all("xref"), *term.all("xref_analog"), *term.all("alt_id")]:
        first, *qualifiers = value.split(maxsplit=1)
        if is_equivalent(xref := unquoted(first), "".join(qualifiers)):
            yield standard_xref(xref)


def _links(term: Stanza) -> Iterator[tuple[str, str]]:
    for link in [*(f"is_a {is_a}" for is_a in term.all("is_a")), *term.all("relationship")]:
        match link.split():
            case [relation, parent, *_]:
                yield relation, parent


OBO = Reader(_read, OntologyOptions)
