"""The terms of an ontology that comes as statements in any order: OWL, SKOS and OBO graphs."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from mamba.dictionary.readers.ontology import (
    OntologyOptions,
    OntologyTerm,
    Synonym,
    entities,
    is_equivalent,
)
from mamba.dictionary.records import NamedEntity, standard_xref
from mamba.dictionary.source import Vocabulary

# A subject's address, one of the values of `_KEYS`, and a text or address.
Statement = tuple[str, str, str]

# By the last part of a property's address, since ontologies move these between namespaces.
_KEYS = {
    "type": "kind",
    "prefLabel": "name",
    "label": "label",
    "hasOBONamespace": "namespace",
    "deprecated": "obsolete",
    "hasExactSynonym": "EXACT",
    "hasSynonym": "EXACT",
    "altLabel": "EXACT",
    "alternative_term": "EXACT",  # EFO and Orphanet
    "IAO_0000118": "EXACT",
    "P90": "EXACT",  # The NCI Thesaurus
    "hasRelatedSynonym": "RELATED",
    "hiddenLabel": "RELATED",
    "hasNarrowSynonym": "NARROW",
    "hasBroadSynonym": "BROAD",
    "hasDbXref": "xref",
    "hasAlternativeId": "xref",
    "exactMatch": "same",
    "subClassOf": "is_a",
    "broader": "is_a",
    "narrower": "narrower",
    "onProperty": "relation",
    "someValuesFrom": "filler",
    "annotatedSource": "about",
    "annotatedTarget": "target",
    "hasSynonymType": "qualifier",
    "source": "qualifier",
    "versionInfo": "version",
    "versionIRI": "version address",
    "license": "licence",
}
_SCOPES = ("EXACT", "RELATED", "NARROW", "BROAD")
NAME_KEYS = frozenset({"name", "label", *_SCOPES})
_RELATIONS = {
    "BFO:0000050": "part_of",
    "BFO:0000051": "has_part",
    "RO:0000087": "has_role",
    "RO:0002202": "develops_from",
    "RO:0002211": "regulates",
}
_ADDRESSES = [
    re.compile(pattern)
    for pattern in (
        r"https?://purl\.obolibrary\.org/obo/(?P<prefix>[A-Za-z]\w*)_(?P<local>[^/#]+)",
        r".*[/#](?P<prefix>[A-Za-z]+)_(?P<local>[A-Z]{0,2}\d+)",
        r"https?://identifiers\.org/(?P<prefix>\w+)[/:](?P<local>[^/]+)",
        r"https?://purl\.bioontology\.org/ontology/(?P<prefix>\w+)/(?P<local>[^/]+)",
        r"https?://id\.nlm\.nih\.gov/(?P<prefix>mesh)/(?:\d{4}/)?(?P<local>\w+)",
        r"https?://ncicb\.nci\.nih\.gov/.*/(?P<prefix>Thesaurus)\.owl#(?P<local>\w+)",
    )
]
_PREFIXES = {
    "hgnc": "HGNC",
    "mesh": "MESH",
    "ncbigene": "NCBIGene",
    "NCBITAXON": "NCBITaxon",
    "Thesaurus": "NCIT",
}
_SCHEMA = "CREATE TABLE facts (subject TEXT, key TEXT, value TEXT)"
# OWL says of a nameless node what it has to say of a link, a synonym or a cross-reference.
_RESOLVE = """
CREATE INDEX by_subject ON facts (subject, key);
INSERT INTO facts SELECT link.subject, 'link', relation.value || char(9) || filler.value
  FROM facts AS link
  CROSS JOIN facts AS relation ON relation.subject = link.value AND relation.key = 'relation'
  CROSS JOIN facts AS filler ON filler.subject = link.value AND filler.key = 'filler'
  WHERE link.key = 'is_a';
INSERT INTO facts SELECT about.value, 'qualified', qualifier.value || char(9) || target.value
  FROM facts AS qualifier
  CROSS JOIN facts AS about ON about.subject = qualifier.subject AND about.key = 'about'
  CROSS JOIN facts AS target ON target.subject = qualifier.subject AND target.key = 'target'
  WHERE qualifier.key = 'qualifier';
INSERT INTO facts SELECT value, 'is_a', subject FROM facts WHERE key = 'narrower';
"""
_Facts = defaultdict[str, list[str]]


def last_part(address: str) -> str:
    return address[max(address.rfind("#"), address.rfind("/")) + 1 :]


def key_of(property_address: str) -> str | None:
    """What a property is stored as, if it is of use."""
    return _KEYS.get(last_part(property_address))


def graph_entities(
    source: Vocabulary, options: OntologyOptions, statements: Iterable[Statement]
) -> Iterator[NamedEntity]:
    """A subject of the `kind` Class is a term, and one of the `kind` Ontology the whole.

    Beside those of `key_of`, a statement may have the key `link`, with a relation, a tab and an
    address; or `qualified`, with a qualifier, a tab and the synonym or cross-reference that has it.
    """
    with source.scratch_database() as database:
        database.execute(_SCHEMA)
        database.executemany("INSERT INTO facts VALUES (?, ?, ?)", statements)
        database.executescript(_RESOLVE)
        ontology = _describe(source, database)
        unnamed: list[int] = []
        yield from entities(source, options, lambda: _terms(database, unnamed), ontology)
        if unnamed[-1]:
            source.leave_out("classes without a label", unnamed[-1])


def _describe(source: Vocabulary, database: sqlite3.Connection) -> str:
    """Notes its version and licence, and gives its short name."""
    query = "SELECT subject FROM facts WHERE key = 'kind' AND value = 'Ontology' LIMIT 1"
    [address] = database.execute(query).fetchone() or [""]
    facts = dict(database.execute("SELECT key, value FROM facts WHERE subject = ?", [address]))
    if version := facts.get("version") or facts.get("version address"):
        source.info["version"] = version
    if "licence" in facts:
        source.info["licence"] = facts["licence"]
    return str(address.partition("/obo/")[2] or last_part(address.rstrip("/#")))


def _terms(database: sqlite3.Connection, unnamed: list[int]) -> Iterator[OntologyTerm]:
    """Each pass adds its count to `unnamed`: a class from elsewhere is declared without a label."""
    unnamed.append(0)
    query = "SELECT * FROM facts WHERE substr(subject, 1, 2) != '_:' ORDER BY subject, key, rowid"
    for address, rows in groupby(database.execute(query), itemgetter(0)):
        facts: _Facts = defaultdict(list)
        for _, key, value in rows:
            facts[key].append(value)
        if "Class" not in facts["kind"]:
            continue
        if not (names := facts["name"] + facts["label"]):
            unnamed[-1] += 1
            continue
        qualifiers: _Facts = defaultdict(list)
        for qualifier, _, target in (each.partition("\t") for each in facts["qualified"]):
            qualifiers[target].append(last_part(qualifier))
        identifier = _curie(address)
        yield OntologyTerm(
            identifier,
            names[0],
            next(iter(facts["namespace"]), ""),
            any(value in ("true", "1") for value in facts["obsolete"]),
            _synonyms(facts, names[1:], qualifiers),
            _xrefs(facts, qualifiers),
            _links(facts),
        )


def _synonyms(facts: _Facts, labels: list[str], qualifiers: _Facts) -> Iterator[Synonym]:
    yield from (Synonym(text, "EXACT") for text in labels)
    for scope in _SCOPES:
        yield from (Synonym(text, scope, qualifiers[text]) for text in facts[scope])


def _xrefs(facts: _Facts, qualifiers: _Facts) -> Iterator[str]:
    for written in dict.fromkeys([*facts["xref"], *facts["same"]]):
        if is_equivalent(xref := _curie(written), f"{{{' '.join(qualifiers[written])}}}"):
            yield standard_xref(xref)


def _links(facts: _Facts) -> Iterator[tuple[str, str]]:
    yield from (("is_a", _curie(parent)) for parent in facts["is_a"])
    for address, _, parent in (link.partition("\t") for link in facts["link"]):
        relation = _curie(address)
        for name in {relation, _RELATIONS.get(relation) or last_part(relation)}:
            yield name, _curie(parent)


def _curie(address: str) -> str:
    """`http://purl.obolibrary.org/obo/GO_0005634` gives `GO:0005634`. An unknown kind stays."""
    for pattern in _ADDRESSES if address.startswith("http") else ():
        if found := pattern.fullmatch(address):
            return f"{_PREFIXES.get(found['prefix'], found['prefix'])}:{found['local']}"
    return address
