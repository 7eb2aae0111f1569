"""OWL ontologies and SKOS thesauri, as RDF/XML, Turtle or N-Triples. No import is followed."""

import codecs
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from mamba.dictionary.readers import Reader
from mamba.dictionary.readers.ontology import OntologyOptions
from mamba.dictionary.readers.triples import NAME_KEYS, Statement, graph_entities, key_of, last_part
from mamba.dictionary.records import NamedEntity
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import open_binary
from mamba.formats.metering import resumed

_IS_XML = re.compile(rb"<[?!]|<(\w+:)?RDF[\s>]")
_XML_END = re.compile(rb"</(\w+:)?RDF\s*>")
_TAIL_BYTES = 1 << 14
_KINDS = {"Class": "Class", "Concept": "Class", "Ontology": "Ontology", "ConceptScheme": "Ontology"}
_TRIPLES_BETWEEN_REPORTS = 1 << 16
_BASE = "http://localhost/"  # Relative addresses need one.


class OwlOptions(OntologyOptions, frozen=True):
    languages: frozenset[str] = frozenset({"en"})


def _read(source: Vocabulary, options: OwlOptions) -> Iterator[NamedEntity]:
    return graph_entities(source, options, _statements(source, options))


def _statements(source: Vocabulary, options: OwlOptions) -> Iterator[Statement]:
    known_key = cache(key_of)
    for subject, predicate, target, _ in _triples(source):
        if not (key := known_key(predicate.value)):
            if predicate.value.endswith("#imports"):
                source.leave_out("imported ontologies, which are not downloaded; add their files")
            continue
        value = _text(target)
        if key == "kind":
            if (value := last_part(value)) == "NamedIndividual":
                source.leave_out("individuals, as only classes are read")
            if not (value := _KINDS.get(value, "")):
                continue
        elif key in NAME_KEYS:
            language = (getattr(target, "language", None) or "").partition("-")[0]
            if language and language not in options.languages:
                source.leave_out("names in other languages (a recipe's `languages` keeps them)")
                continue
            if not (value := " ".join(value.split())) or not hasattr(target, "language"):
                continue
        yield _text(subject), key, value


def _text(node: Any) -> str:
    is_blank = type(node).__name__ == "BlankNode"
    return str(node) if is_blank else getattr(node, "value", "")


def _triples(source: Vocabulary) -> Iterator[Any]:
    try:
        from pyoxigraph import RdfFormat, parse
    except ImportError:
        raise InputError(
            f'{source.where()} is OWL or SKOS, which needs pyoxigraph: pip install ".[owl]" in a '
            "clone. Or give the ontology as OBO or OBO-graph JSON"
        ) from None
    syntax = RdfFormat.RDF_XML if _IS_XML.match(source.head()) else RdfFormat.TURTLE
    tail = bytearray()

    def keep_tail(data: bytes) -> None:
        tail[:] = (tail + data)[-_TAIL_BYTES:]

    with open_binary(source.content) as file:
        stream = resumed(file.read(3).removeprefix(codecs.BOM_UTF8), file, keep_tail)
        try:
            for count, triple in enumerate(parse(stream, syntax, base_iri=_BASE, lenient=True)):
                if not count % _TRIPLES_BETWEEN_REPORTS:
                    source.show_progress(source.content, file)
                yield triple
        except SyntaxError as error:
            where = source.where(error.lineno)
            raise InputError(f"{where}: broken {syntax.name}: {error.msg}") from None
    # The parser takes a download that broke off for a whole file.
    if syntax == RdfFormat.RDF_XML and not _XML_END.search(tail):
        raise InputError(f"{source.where()}: broken RDF/XML: it ends before </rdf:RDF>")


OWL = Reader(_read, OwlOptions)
