"""The UMLS Metathesaurus: names from MRCONSO.RRF, and types from the MRSTY.RRF beside it."""

import re
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.jensenlab import files_ending
from mamba.dictionary.records import Name, NamedEntity, is_taxon, standard_type
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError

_LANGUAGE, _STATUS, _FORM, _IS_PREFERRED = 1, 2, 4, 6
_VOCABULARY, _TERM_TYPE, _CODE, _TEXT, _SUPPRESSED = 11, 12, 13, 14, 16
# The numbers of the semantic types. Of an entity's several, the earliest here decides.
_SEMANTIC_TYPES = (
    ("DISEASE", (19, 20, 37, 46, 47, 48, 184, 190, 191)),
    ("GENE", (28, 126, 192)),
    ("CHEMICAL", (121, 195, 200)),  # So that a protein which is a drug is a chemical.
    ("GENE", (116,)),
    ("CHEMICAL", (103, 104, 109, 110, 111, 114, 115, 118, 119, 123, 124, 125, 127, 130, 131)),
    ("CHEMICAL", (196, 197)),
    ("ORGANISM", (1, 2, 4, 5, 7, 8, 10, 11, 12, 13, 14, 15, 16, 194, 204)),
    ("SUBCELLULAR_STRUCTURE", (26,)),
    ("TISSUE_AND_ORGAN", (17, 18, 21, 22, 23, 24, 25, 29, 30, 31)),
)
_RANKED = {
    f"T{number:03}": (rank, name)
    for rank, (name, numbers) in enumerate(_SEMANTIC_TYPES)
    for number in numbers
}
# The rows whose code is the id of this very entity, by vocabulary and term type.
_XREF_PREFIXES = {
    ("MSH", "MH"): "MESH:",
    ("MSH", "NM"): "MESH:",
    ("NCBI", "SCN"): "NCBITaxon:",
    ("NCI", "PT"): "NCIT:",
    ("OMIM", "PT"): "OMIM:",
    ("GO", "PT"): "",
    ("HGNC", "PT"): "",
    ("HPO", "PT"): "",
}
_IS_TYPE_TABLE = re.compile(rb"\w+\|T\d{3}\|")
_UNTYPED = "UMLS"


class UmlsOptions(Options, frozen=True):
    mrsty: str | None = None
    semantic_types: frozenset[str] = frozenset()
    languages: frozenset[str] = frozenset({"ENG"})
    vocabularies: frozenset[str] = frozenset()
    suppressed: bool = False


def _read(source: Vocabulary, options: UmlsOptions) -> Iterator[NamedEntity]:
    source.info["licence"] = "the UMLS Metathesaurus License"
    names = _names_file(source)
    if names is None:
        return
    beside = files_ending(names.parent, "mrsty.rrf")
    location = options.mrsty or (str(beside[0].absolute()) if beside else None)
    if not location and options.semantic_types:
        raise InputError(f"{source.where()}: `semantic_types` needs MRSTY.RRF; name it in `mrsty`")
    if not location and not source.type:
        source.warn(f"all gets the type {_UNTYPED}; put MRSTY.RRF beside it, or give a --type")
    with source.scratch_database() as database:
        if is_typed := bool(location and (options.semantic_types or not source.type)):
            _store_types(source, source.fetch(str(location)), database)
        for cui, rows in groupby(_rows(source, names, _SUPPRESSED + 1), itemgetter(0)):
            type_name = _type(source, options, database, cui) if is_typed else _UNTYPED
            if type_name and (entity := _entity(source, options, type_name, list(rows))):
                yield entity


def _names_file(source: Vocabulary) -> Path | None:
    """None if the source is the table of types, which the one of names finds by itself."""
    path = source.content
    if not path.is_dir() and not _IS_TYPE_TABLE.match(source.head()):
        return path
    found = files_ending(path if path.is_dir() else path.parent, "mrconso.rrf")
    if not found:
        raise InputError(f"{source.where()} has no names; keep MRCONSO.RRF and MRSTY.RRF together")
    source.is_for_names = path.is_dir()
    return source.fetch(str(found[0].absolute())) if path.is_dir() else None


def _rows(source: Vocabulary, path: Path, columns: int) -> Iterator[list[str]]:
    for number, line in enumerate(source.lines(path, skip_undecodable=True), 1):
        if len(cells := line.rstrip().split("|")) >= columns and cells[0]:
            yield cells
        elif line.strip():
            source.skip(f"row without {columns} columns", number, path)


def _store_types(source: Vocabulary, path: Path, database: sqlite3.Connection) -> None:
    database.execute("CREATE TABLE types (cui, code, name, PRIMARY KEY (cui, code)) WITHOUT ROWID")
    rows = map(itemgetter(0, 1, 3), _rows(source, path, 4))
    database.executemany("INSERT OR IGNORE INTO types VALUES (?, ?, ?)", rows)


def _type(source: Vocabulary, options: UmlsOptions, database: sqlite3.Connection, cui: str) -> str:
    """Empty if the entity is left out."""
    listed = database.execute("SELECT code, name FROM types WHERE cui = ?", [cui]).fetchall()
    chosen = options.semantic_types or _RANKED
    if kept := [_RANKED.get(code, (len(_RANKED), name)) for code, name in listed if code in chosen]:
        return standard_type(min(kept)[1].replace(",", ""))
    if listed:
        source.leave_out("entities of other semantic types (a recipe's `semantic_types` chooses)")
    else:
        source.leave_out("entities that MRSTY.RRF does not list")
    return ""


def _entity(
    source: Vocabulary, options: UmlsOptions, type_name: str, rows: list[list[str]]
) -> NamedEntity | None:
    kept = []
    xrefs: dict[str, None] = {}
    for row in rows:
        is_current = row[_SUPPRESSED] in ("N", "")
        head = _XREF_PREFIXES.get((row[_VOCABULARY], row[_TERM_TYPE]))
        if head is not None and is_current:
            xrefs[head + row[_CODE]] = None
        if row[_LANGUAGE] not in options.languages:
            source.leave_out("names in other languages (a recipe's `languages` keeps them)")
        elif options.vocabularies and row[_VOCABULARY] not in options.vocabularies:
            source.leave_out("names from outside the recipe's `vocabularies`")
        elif not is_current and not options.suppressed:
            source.leave_out("suppressed names (a recipe's `suppressed: true` keeps them)")
        elif row[_TEXT]:
            kept.append(row)
    if not kept:
        return None
    best = min(kept, key=lambda r: (r[_STATUS] != "P", r[_FORM] != "PF", r[_IS_PREFERRED] != "Y"))
    names = [Name(text) for text in dict.fromkeys(row[_TEXT] for row in kept)]
    taxa = (xref.removeprefix("NCBITaxon:") for xref in xrefs if xref.startswith("NCBITaxon:"))
    taxon = int(next(filter(is_taxon, taxa), 0))
    return NamedEntity(f"UMLS:{best[0]}", type_name, best[_TEXT], names, list(xrefs), taxon)


UMLS = Reader(_read, UmlsOptions)
