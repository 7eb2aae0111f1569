"""The starter's shipped names, as a source to build on."""

from collections.abc import Iterator

from mamba.dictionary.names_file import read_names
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import Entry
from mamba.dictionary.relations_file import read_relations
from mamba.dictionary.source import Vocabulary
from mamba.folders import starter_names, starter_relations


def _read(source: Vocabulary, options: Options) -> Iterator[Entry]:
    with read_names(starter_names()) as (records, sources):
        source.info["sources"] = sources
        yield from records
    for relation in read_relations(starter_relations()):
        source.relate(relation)


STARTER = Reader(_read, Options)
