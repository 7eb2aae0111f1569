"""The starter's shipped names, as a source to build on."""

from collections.abc import Iterator

from mamba.dictionary.names_file import read_names
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import Record
from mamba.dictionary.source import Source
from mamba.dictionary.starter import NAMES


def _read(source: Source, options: Options) -> Iterator[Record]:
    with read_names(NAMES) as (records, sources):
        source.info["sources"] = sources
        yield from records


STARTER = Reader(_read, Options)
