"""Term tables: a name, an id and a type in each row, as people save them from a spreadsheet."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from unicodedata import normalize

from mamba.dictionary import jensenlab_types
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.readers.sheets import Sheet, sheets
from mamba.dictionary.readers.spreadsheet_damage import damage
from mamba.dictionary.records import Name, NamedEntity, is_taxon, standard_type
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.tagger import TYPES

# Each column's headings, without case and punctuation. The earlier heading wins.
_HEADINGS = {
    "name": ("name", "term", "entityname", "label"),
    "id": ("id", "identifier", "entityid", "curie"),
    "type": ("type", "entitytype"),
    "synonyms": ("synonyms",),
    "xrefs": ("xrefs",),
    "taxon": ("taxon", "taxid", "taxonid"),
}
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
    headings = _HEADINGS | {key: (_plain(name),) for key, name in options.columns.items()}
    required = ["name", "id"] if source.type else ["name", "id", "type"]
    missing = required

    def is_header(cells: list[str]) -> bool:
        nonlocal missing
        positions = _positions(cells, headings)
        absent = [column for column in required if column not in positions]
        missing = min(missing, absent, key=len)
        return not absent

    found = False
    for sheet in sheets(source, is_header):
        if options.sheet in (None, sheet.title):
            found = True
            yield from _Table(source, sheet, _positions(sheet.header, headings)).entities()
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


def _plain(heading: str) -> str:
    return "".join(_LETTER_OR_DIGIT.findall(heading.lower()))


def _positions(cells: list[str], headings: dict[str, tuple[str, ...]]) -> dict[str, int]:
    found = [_plain(cell) for cell in cells]
    return {
        column: found.index(name)
        for column, names in headings.items()
        for name in reversed(names)
        if name in found
    }


class _Table:
    def __init__(self, source: Vocabulary, sheet: Sheet, positions: dict[str, int]) -> None:
        self._source = source
        self._sheet = sheet
        self._positions = positions
        self._types: dict[str, tuple[str, int]] = {}
        self._line = 0

    def entities(self) -> Iterator[NamedEntity]:
        width = len(self._sheet.header)
        headings = [_plain(cell) for cell in self._sheet.header]
        for column, position in self._positions.items():
            if headings.count(headings[position]) > 1:
                raise InputError(f"{self._source.where()} has two columns {column!r}; rename one")
        header = self._row(self._sheet.header)
        for line, cells in self._sheet.rows:
            self._line = line
            row = self._row(cells + [""] * (width - len(cells)))
            if not any(row.values()) or row == header or cells[0].startswith("# "):
                continue
            try:
                # In a workbook, a cell beyond the header cannot come from a split name.
                if not self._sheet.title and "".join(cells[width:]).strip():
                    raise InputError(
                        f"it has {len(cells)} cells and the header {width}; "
                        "put quotes around a name that holds the separator"
                    )
                yield self._entity(row)
            except InputError as error:
                self._warn(f"skipped a row: {error}")

    def _row(self, cells: list[str]) -> dict[str, str]:
        return {column: _visible(cells[at]) for column, at in self._positions.items()}

    def _entity(self, row: dict[str, str]) -> NamedEntity:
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
        names = [Name(text) for text in [name, *_items(row.get("synonyms"))]]
        return NamedEntity(identifier, type_name, name, names, _items(row.get("xrefs")), organism)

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
        title = self._sheet.title
        self._source.warn(f"{message} (sheet {title!r})" if title else message, self._line)


def _visible(cell: str) -> str:
    """The cell as its author sees it. An invisible character would make an id another one."""
    cell = " ".join(cell.split())
    return cell if cell.isprintable() else _INVISIBLE.sub("", cell).strip()


def _items(cell: str | None) -> list[str]:
    return [item.strip() for item in cell.split("|") if item.strip()] if cell else []


TABLE = Reader(_read, TableOptions)
