"""The vocabulary formats. Each is a `Reader`, imported only when a source needs it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

import msgspec

from mamba.dictionary.copier import Copier
from mamba.dictionary.records import Entry, NamedEntity
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError

# A format's name in a recipe, and its reader or where that is.
FORMATS: dict[str, "str | Reader[Any]"] = {
    "gene_info": ".genes:GENE_INFO",
    "hgnc": ".genes:HGNC",
    "index": ".index:INDEX",
    "jensenlab": ".jensenlab:JENSENLAB",
    "medic": ".medic:MEDIC",
    "mesh": ".mesh:MESH",
    "obo": ".obo:OBO",
    "obograph": ".obograph:OBOGRAPH",
    "owl": ".owl:OWL",
    "pubchem": ".pubchem:PUBCHEM",
    "starter": ".starter:STARTER",
    "string": ".string_db:STRING",
    "table": ".table:TABLE",
    "taxdump": ".taxdump:TAXDUMP",
    "umls": ".umls:UMLS",
}


class Options(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A format's own keys in a recipe's source. A format that has any subclasses this."""


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True)
class Reader(Generic[OptionsT]):
    read: Callable[[Vocabulary, OptionsT], Iterable[Entry]]
    options: type[OptionsT]


@dataclass(frozen=True)
class FinishedReader(Generic[OptionsT]):
    """Reads a finished dictionary, which is copied as given, with its ids and unrespelled."""

    copy: Callable[[Vocabulary, OptionsT, Copier], bool]  # Tells whether it copied any name.
    options: type[OptionsT]
    # Its entities without their names, if other sources may join them by cross-references.
    outline: Callable[[Vocabulary], Iterable[NamedEntity]] | None = None


def reader_for(format_name: str) -> Reader[Any] | FinishedReader[Any]:
    if format_name not in FORMATS:
        raise InputError(f"unknown format {format_name!r}; the formats are {', '.join(FORMATS)}")
    if not isinstance(place := FORMATS[format_name], str):
        return place
    module, _, attribute = place.partition(":")
    loaded = import_module(module, __name__)
    reader: Reader[Any] | FinishedReader[Any] = getattr(loaded, attribute)
    return reader
