"""The vocabulary formats. Each is a `Reader`, imported only when a source needs it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

import msgspec

from mamba.dictionary.copier import Copier
from mamba.dictionary.records import Concept, Record
from mamba.dictionary.source import Source
from mamba.errors import InputError

# A format's name in a recipe, and where its reader is under mamba.dictionary.
FORMATS = {
    "gene_info": "readers.genes:GENE_INFO",
    "hgnc": "readers.genes:HGNC",
    "index": "readers.index:INDEX",
    "jensenlab": "readers.jensenlab:JENSENLAB",
    "medic": "readers.medic:MEDIC",
    "obo": "readers.obo:OBO",
    "packages": "packages:PACKAGES",
    "pubchem": "readers.pubchem:PUBCHEM",
    "starter": "readers.starter:STARTER",
    "string": "readers.string_db:STRING",
    "table": "readers.table:TABLE",
    "taxdump": "readers.taxdump:TAXDUMP",
}


class Options(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A format's own keys in a recipe's source. A format that has any subclasses this."""


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Reader(Generic[OptionsT]):
    read: Callable[[Source, OptionsT], Iterable[Record]]
    options: type[OptionsT]


@dataclass(frozen=True)
class FinishedReader(Generic[OptionsT]):
    """Reads a finished dictionary, which is copied as given, with its ids and no new variants."""

    copy: Callable[[Source, OptionsT, Copier], bool]  # Tells whether it copied any name.
    options: type[OptionsT]
    # Its entities without their names, if other sources may join them by cross-references.
    outline: Callable[[Source], Iterable[Concept]] | None = None


def reader_for(format_name: str) -> Reader[Any] | FinishedReader[Any]:
    if format_name not in FORMATS:
        raise InputError(f"unknown format {format_name!r}; the formats are {', '.join(FORMATS)}")
    module, _, attribute = FORMATS[format_name].partition(":")
    loaded = import_module(f"mamba.dictionary.{module}")
    reader: Reader[Any] | FinishedReader[Any] = getattr(loaded, attribute)
    return reader
