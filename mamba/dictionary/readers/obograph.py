"""Ontologies as OBO-graph JSON, such as `mondo.json`."""

from collections.abc import Iterator

import msgspec

from mamba.dictionary.readers import Reader
from mamba.dictionary.readers.ontology import OntologyOptions
from mamba.dictionary.readers.triples import Statement, graph_entities, key_of
from mamba.dictionary.records import NamedEntity
from mamba.dictionary.source import Vocabulary
from mamba.formats.json_stream import objects

# The arrays that grow with an ontology, which are read an item at a time.
_ARRAYS = (
    "graphs",
    "nodes",
    "edges",
    "equivalentNodesSets",
    "logicalDefinitionAxioms",
    "domainRangeAxioms",
    "propertyChainAxioms",
)
_ITEMS_BETWEEN_REPORTS = 1 << 12


class _Value(msgspec.Struct, rename="camel"):
    val: str = ""
    pred: str | None = None
    synonym_type: str | None = None
    meta: "_Meta | None" = None


class _Meta(msgspec.Struct, rename="camel"):
    synonyms: list[_Value] | None = None
    xrefs: list[_Value] | None = None
    basic_property_values: list[_Value] | None = None
    deprecated: bool | None = None
    version: str | None = None


class _Item(msgspec.Struct):
    """A node, an edge or a graph."""

    id: str = ""
    lbl: str | None = None
    type: str | None = None
    meta: _Meta | None = None
    sub: str = ""
    pred: str = ""
    obj: str = ""


def _read(source: Vocabulary, options: OntologyOptions) -> Iterator[NamedEntity]:
    return graph_entities(source, options, _statements(source))


def _statements(source: Vocabulary) -> Iterator[Statement]:
    with source.stream() as stream:
        for count, (line, fields) in enumerate(objects(stream, _ARRAYS, with_wrappers=True)):
            if not count % _ITEMS_BETWEEN_REPORTS:
                source.show_progress(source.content, stream.stream)
            try:
                item = msgspec.convert(fields, _Item)
            except msgspec.ValidationError:
                source.skip("node with a value of the wrong kind", line)
                continue
            if item.sub:
                yield item.sub, "link", f"{item.pred}\t{item.obj}"
            elif item.type == "INDIVIDUAL":
                source.leave_out("individuals, as only classes are read")
            elif item.id and item.type != "PROPERTY":
                yield item.id, "kind", "Ontology" if "nodes" in fields else "Class"
                yield from ((item.id, key, value) for key, value in _facts(item) if key and value)


def _facts(item: _Item) -> Iterator[tuple[str | None, str]]:
    meta = item.meta or _Meta()
    yield "label", (item.lbl or "").strip()
    yield "obsolete", "true" if meta.deprecated else ""
    yield "version address", meta.version or ""
    for synonym in meta.synonyms or ():
        yield key_of(synonym.pred or "hasSynonym"), synonym.val.strip()
        if synonym.synonym_type:
            yield "qualified", f"{synonym.synonym_type}\t{synonym.val.strip()}"
    for xref in meta.xrefs or ():
        yield "xref", xref.val
        for qualifier in (xref.meta and xref.meta.basic_property_values) or ():
            yield "qualified", f"{qualifier.val}\t{xref.val}"
    for value in meta.basic_property_values or ():
        if (key := key_of(value.pred or "")) != "kind":
            yield key, value.val


OBOGRAPH = Reader(_read, OntologyOptions)
