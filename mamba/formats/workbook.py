"""The cells of an Excel workbook, as text.

openpyxl's own loader unpacks and keeps whole parts where no limit can see them, so the parts are
streamed here, and openpyxl is asked only what a number's format means.
"""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from posixpath import dirname, join, normpath
from typing import Any

from lxml import etree

from mamba.budget import Scope, hold
from mamba.errors import InputError
from mamba.formats.cost import BYTES_PER_BYTE
from mamba.formats.detection import WORKBOOK_PART
from mamba.formats.metering import Meter
from mamba.formats.tables import Row, Score, Table, sheet_table
from mamba.formats.zip_files import opened_member

_RELATIONS_PART = "xl/_rels/workbook.xml.rels"
_COLUMN = re.compile("[A-Z]{1,3}")
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F)_")  # As Excel stores a pasted line end.
_BYTES_PER_STRING = 150
_LONGEST_FORMAT = 255


def workbook_tables(
    archive: zipfile.ZipFile, name: str, score: Score, meter: Meter
) -> Iterator[Table]:
    """A table for each sheet that is not empty. Read its rows before asking for the next."""
    with meter.keeping() as keep:
        workbook = _Workbook(archive, name, meter, keep)
        for title, part in workbook.sheets:
            if table := sheet_table(title, workbook.rows(part), score):
                yield table


class _Workbook:
    def __init__(
        self, archive: zipfile.ZipFile, name: str, meter: Meter, keep: Callable[[int], None]
    ) -> None:
        self._archive, self._name, self._meter, self._keep = archive, name, meter, keep
        parts, self._parts_by_kind = {}, {}
        for relation in self._elements(_RELATIONS_PART, "Relationship"):
            part = normpath(join(dirname(WORKBOOK_PART), relation.get("Target", ""))).lstrip("/")
            kind = relation.get("Type", "").rpartition("/")[2]
            parts[self._kept(relation.get("Id", ""))] = self._kept(part)
            self._parts_by_kind[self._kept(kind)] = part
        self.sheets: list[tuple[str, str]] = []
        self._is_1904 = False
        for element in self._elements(WORKBOOK_PART, "sheet", "workbookPr"):
            self._is_1904 |= element.get("date1904") in ("1", "true")
            for key, value in element.items():
                if key.endswith("}id") and value in parts:
                    self.sheets.append((self._kept(element.get("name") or "?"), parts[value]))
        self._strings = self._each("sharedStrings", lambda item: self._kept(_rich_text(item)), "si")
        self._is_used = bytearray(len(self._strings))

    def rows(self, part: str) -> Iterator[Row]:
        """Those that hold something."""
        numbers, elements = count(1), self._elements(part, "row")
        while True:
            with Scope():
                if (row := next(elements, None)) is None:
                    return
                try:
                    number, cells = int(row.get("r") or next(numbers)), self._cells(row)
                except InputError:
                    raise
                except (ValueError, IndexError):
                    raise self._damaged("a cell's place or value makes no sense") from None
            if any(map(str.strip, cells)):
                hold("a row", sum(map(len, cells)) * BYTES_PER_BYTE + len(cells) * 8)
                yield number, cells, ""

    def _cells(self, row: Any) -> list[str]:
        cells: list[str] = []
        column = -1
        for cell in row:
            letters = _COLUMN.match(cell.get("r") or "")
            column = _column_index(letters[0]) if letters else column + 1
            if len(cell) and (text := self._text(cell)):
                if column > len(cells):
                    self._meter.count(column - len(cells))
                    cells += [""] * (column - len(cells))
                cells.append(text)
        return cells

    def _text(self, cell: Any) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell.iterchildren("{*}is")))
        value: str = next((each.text or "" for each in cell.iterchildren("{*}v")), "")
        if not value:
            return ""
        if kind == "s":
            text: str = self._strings[index := int(value)]
            self._meter.count(len(text) * self._is_used[index])
            self._is_used[index] = True
            return text
        if kind == "b":
            return str(value == "1")
        return self._number(value, int(cell.get("s") or 0)) if kind == "n" else value

    def _number(self, value: str, style: int) -> str:
        if style and style in self._date_styles:
            from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

            with suppress(OverflowError, ValueError):
                return str(from_excel(float(value), MAC_EPOCH if self._is_1904 else WINDOWS_EPOCH))
        return value if value.isdigit() else f"{float(value):.15G}"  # The id 7157 is not 7157.0.

    @cached_property
    def _date_styles(self) -> set[int]:
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

        is_date = {str(key): is_date_format(code) for key, code in BUILTIN_FORMATS.items()}

        def style(element: Any) -> bool | None:
            key = self._kept(element.get("numFmtId", "0"))
            if code := element.get("formatCode"):
                is_date[key] = is_date_format(code[:_LONGEST_FORMAT])
            parent = element.getparent()
            is_of_cells = parent is not None and parent.tag.endswith("cellXfs")
            return bool(is_date.get(key)) if is_of_cells else None

        styles = [each for each in self._each("styles", style, "numFmt", "xf") if each is not None]
        return {index for index, is_dated in enumerate(styles) if is_dated}

    def _each(self, kind: str, convert: Callable[[Any], Any], *tags: str) -> list[Any]:
        """What is charged for parsing an element is given back once it is converted."""
        found: list[Any] = []
        if kind in self._parts_by_kind:
            elements = self._elements(self._parts_by_kind[kind], *tags)
            while True:
                with Scope():
                    if (element := next(elements, None)) is None:
                        break
                    found.append(convert(element))
        return found

    def _elements(self, part: str, *tags: str) -> Iterator[Any]:
        try:
            entry = self._archive.getinfo(part)
        except KeyError:
            raise self._damaged(f"it lacks the part {part:.100}") from None
        with opened_member(self._archive, entry, self._meter) as member:
            parser = etree.iterparse(
                self._meter.content(member),
                tag=[f"{{*}}{tag}" for tag in tags],
                resolve_entities=False,
                remove_comments=True,
                remove_pis=True,
            )
            element: Any
            try:
                for _, element in parser:
                    if element.getroottree().docinfo.doctype:
                        raise self._damaged(f"{part:.100} has a DOCTYPE")
                    yield element
                    element.clear()
                    for node in (element, *element.iterancestors())[:-1]:
                        while node.getprevious() is not None:
                            del node.getparent()[0]
            except etree.XMLSyntaxError as error:
                raise self._damaged(error.msg) from None

    def _kept(self, text: str) -> str:
        self._keep(_BYTES_PER_STRING + len(text) * (1 if text.isascii() else 4))
        return text

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{self._name} is not a readable Excel workbook: {cause}")


def _column_index(letters: str) -> int:
    index = 0
    for letter in letters:
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def _rich_text(item: Any) -> str:
    """Its runs of text, less the hints on how to pronounce them."""
    runs = (run for run in item.iter("{*}t") if not run.getparent().tag.endswith("rPh"))
    text = "".join(run.text or "" for run in runs)
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
