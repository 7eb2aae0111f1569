"""Term tables: a name, an id and a type in each row, as people save them from a spreadsheet."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from unicodedata import normalize

from mamba.dictionary import jensenlab_types
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.spreadsheet_damage import damage
from mamba.dictionary.records import Name, NamedEntity, is_taxon, standard_type
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import open_binary, without_compression
from mamba.formats.metering import Meter
from mamba.formats.tables import Score, Table, heading_key, text_table
from mamba.tagger import TYPES

# Each column's headings, without case and punctuation. The earlier heading wins.
_HEADINGS = {
    "name": ("name", "term", "entityname", "label"),
    "id": ("id", "identifier", "entityid", "curie"),
    "type": ("type", "entitytype"),
    "synonyms": ("synonyms", "synonym", "aliases", "alias", "othernames", "alternativenames"),
    "xrefs": ("xrefs", "xref"),
    "taxon": ("taxon", "taxid", "taxonid"),
}
# These may have several columns, such as "Synonym 1" and "Synonym 2".
_LISTS = ("synonyms", "xrefs")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_UNREADABLE_SUFFIXES = (".xls", ".ods", ".numbers")
SPREADSHEET_SUFFIXES = _WORKBOOK_SUFFIXES + _UNREADABLE_SUFFIXES
_LONGEST_ROW = 128 * 1024
# The semicolon of t(9;22) separates nothing.
_ITEM = re.compile(r"(?:\([^()]{0,200}\)|\[[^][]{0,200}\]|&#?\w{1,9};|[^;\n])+")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_NUMERIC_TYPE = re.compile(r"-?[1-9][0-9]{0,8}")


class TableOptions(Options, frozen=True):
    sheet: str | None = None
    # For a table with other headings: {name: Symbol, id: Accession}.
    columns: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - _HEADINGS.keys():
            raise ValueError(f"`columns` has no key {min(unknown)!r}, only {', '.join(_HEADINGS)}")


def _read(source: Vocabulary, options: TableOptions) -> Iterator[NamedEntity]:
    headings = _HEADINGS | {key: (heading_key(name),) for key, name in options.columns.items()}
    required = ["name", "id"] if source.type else ["name", "id", "type"]

    def absent(cells: list[str]) -> list[str]:
        positions = _positions(cells, headings)
        return [column for column in required if column not in positions]

    missing, found = required, False
    for table in _tables(source, lambda cells: len(required) - len(absent(cells))):
        missing = min(missing, lacking := absent(table.header), key=len)
        if not lacking and options.sheet in (None, table.sheet):
            found = True
            yield from _Terms(source, table, headings).entities()
    if missing == required:
        raise InputError(
            f"{source.where()} is in no known format: "
            "a term table needs a header with name, id and type"
        )
    if missing == ["type"]:
        raise InputError(f"{source.where()} has no column 'type'; add it, or give one --type")
    if missing:
        raise InputError(f"{source.where()} has no column {' or '.join(map(repr, missing))}")
    if not found:
        raise InputError(f"{source.where()} has no term table in a sheet {options.sheet!r}")


def _tables(source: Vocabulary, score: Score) -> Iterator[Table]:
    suffix = without_compression(source.content).suffix.lower()
    if suffix in _UNREADABLE_SUFFIXES:
        raise InputError(f"{source.where()}: save this spreadsheet as .xlsx or as CSV")
    if suffix in _WORKBOOK_SUFFIXES:
        from mamba.formats.workbook import workbook_tables
        from mamba.formats.zip_files import opened_zip

        name, meter = source.where(), Meter(source.where())
        with (
            open_binary(source.content) as stream,
            opened_zip(stream, f"{name} is not a readable Excel workbook", meter) as archive,
        ):
            yield from workbook_tables(archive, name, score, meter)
    elif table := text_table(source.lines(), score):
        yield table


def _positions(cells: list[str], headings: dict[str, tuple[str, ...]]) -> dict[str, int]:
    found = [heading_key(cell) for cell in cells]
    return {
        column: found.index(name)
        for column, names in headings.items()
        for name in reversed(names)
        if name in found
    }


class _Terms:
    def __init__(
        self, source: Vocabulary, table: Table, headings: dict[str, tuple[str, ...]]
    ) -> None:
        self._source = source
        self._table = table
        self._keys = keys = [heading_key(cell) for cell in table.header]
        found = _positions(table.header, headings)
        self._positions = {column: at for column, at in found.items() if column not in _LISTS}
        self._lists = {
            column: [
                at
                for at, key in enumerate(keys)
                if at not in self._positions.values()
                and (key in headings[column] or key.rstrip("0123456789") in headings[column])
            ]
            for column in _LISTS
        }
        self._types: dict[str, tuple[str, int]] = {}
        self._line = 0
        self._has_mentioned_commas = False

    def entities(self) -> Iterator[NamedEntity]:
        width = len(self._keys)
        for column, position in self._positions.items():
            if self._keys.count(self._keys[position]) > 1:
                raise InputError(f"{self._source.where()} has two columns {column!r}; rename one")
        header = self._row(self._table.header)
        read = {*self._positions.values(), *(at for each in self._lists.values() for at in each)}
        ignored = {
            at: f"cells of the ignored column {_visible(heading)!r:.60} (see a recipe's `columns`)"
            for at, heading in enumerate(self._table.header)
            if at not in read
        }
        for line, cells, fault in self._table.rows:
            self._line = line
            if cells[0].startswith("# "):
                continue
            try:
                if fault or sum(map(len, cells)) > _LONGEST_ROW:
                    raise InputError(fault or "it is too long")
                cells += [""] * (width - len(cells))
                row, synonyms = self._row(cells), self._items(cells, "synonyms")
                if (synonyms or any(row.values())) and row != header:
                    yield self._entity(row, synonyms, self._items(cells, "xrefs"))
                    for at, what in ignored.items():
                        if cells[at].strip():
                            self._source.leave_out(what)
            except InputError as error:
                self._warn(f"skipped a row: {error}")
                self._source.leave_out("faulty rows, each with a warning")

    def _row(self, cells: list[str]) -> dict[str, str]:
        return {column: _visible(cells[at]) for column, at in self._positions.items()}

    def _items(self, cells: list[str], column: str) -> list[str]:
        """A cell with a bar is cut only there, so that a name can hold a semicolon."""
        items: list[str] = []
        for at in self._lists[column]:
            cell = cells[at]
            parts = cell.split("|") if "|" in cell else _ITEM.findall(cell)
            if len(parts) == 1 and ", " in cell and not self._has_mentioned_commas:
                self._has_mentioned_commas = True
                self._warn(f"took {cell!r:.80} for one item; put | or ; between those of a list")
            items += filter(None, map(_visible, parts))
        return items

    def _entity(self, row: dict[str, str], synonyms: list[str], xrefs: list[str]) -> NamedEntity:
        for column in ("name", "id"):
            if not row[column]:
                raise InputError(f"it has no {column}")
            if cause := damage(row[column]):
                raise InputError(f"the {column} {cause}; retype it in a cell formatted as text")
        name, identifier = row["name"], normalize("NFKC", row["id"])
        if not _LETTER_OR_DIGIT.search(name):
            raise InputError(f"the name {name!r} has no letter or digit")
        type_name, organism = self._type(self._source.type or row["type"])
        # pandas writes 9606.0 once the column has an empty cell.
        if taxon := row.get("taxon", "").removeprefix("NCBITaxon:").removesuffix(".0"):
            if is_taxon(taxon):
                organism = int(taxon)
            else:
                self._warn(f"ignored the taxon {taxon!r}, which is no NCBI taxon id")
        elif type_name == "ORGANISM":
            organism = jensenlab_types.organism_of(jensenlab_types.ORGANISM, identifier)
        names = [Name(text) for text in [name, *synonyms]]
        return NamedEntity(identifier, type_name, name, names, xrefs, organism)

    def _type(self, text: str) -> tuple[str, int]:
        """The type that a cell names, and the taxon that a JensenLab type number implies."""
        if text not in self._types:
            if not text:
                raise InputError("it has no type")
            if _NUMERIC_TYPE.fullmatch(text):
                self._types[text] = jensenlab_types.type_name(int(text)), max(int(text), 0)
            else:
                name = standard_type(text)
                self._types[text] = name, 0
                if name not in TYPES and (close := get_close_matches(name, TYPES, 1, 0.85)):
                    self._warn(f"{name} becomes a type of its own; did you mean {close[0]}?")
        return self._types[text]

    def _warn(self, message: str) -> None:
        title = self._table.sheet
        self._source.warn(f"{message} (sheet {title!r})" if title else message, self._line)


def _visible(cell: str) -> str:
    """The cell as its author sees it. An invisible character would make an id another one."""
    cell = " ".join(cell.split())
    return cell if cell.isprintable() else _INVISIBLE.sub("", cell).strip()


TABLE = Reader(_read, TableOptions)
