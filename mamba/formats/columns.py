"""Finding a document's id and text among the named columns of a table or keys of an object."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mamba.document import Document
from mamba.formats.options import ReadOptions

_LONGEST_NAME = 500
_REMEDY = "name the one that holds the text (--text-columns, or text_columns)"
_ID_NAMES = ("id", "pmid", "pubmedid", "documentid", "docid", "document", "pmcid", "doi")
# Each section with the names that exports give it, in the order of the text.
_TEXT_NAMES = {
    "title": ("title", "articletitle", "documenttitle"),
    "abstract": ("abstract", "abstracttext", "abstractnote"),
    "text": ("text", "fulltext", "body", "content"),
}


class Columns(NamedTuple):
    id: int | None
    texts: list[tuple[str, int]]

    def document(self, cells: Sequence[str], fallback_id: int) -> Document:
        """Cells missing from the end of a row are empty, as spreadsheets leave them."""

        def cell(index: int | None) -> str:
            return cells[index] if index is not None and index < len(cells) else ""

        parts = [(section, cell(index)) for section, index in self.texts]
        return Document.from_sections(cell(self.id).strip() or str(fallback_id), parts)


def find_columns(header: Iterable[str], options: ReadOptions) -> Columns | None:
    """None unless the header has every column that was named, and some text."""
    keys = [_key(name) for name in header]

    def first(*names: str) -> int | None:
        return next((keys.index(name) for name in names if name in keys), None)

    named = [options.id_column, *options.text_columns]
    if any(name and _key(name) not in keys for name in named):
        return None
    wanted = {name.lower(): (_key(name),) for name in options.text_columns} or _TEXT_NAMES
    texts = [(part, at) for part, names in wanted.items() if (at := first(*names)) is not None]
    id_index = first(_key(options.id_column)) if options.id_column else first(*_ID_NAMES)
    return Columns(id_index, texts) if texts else None


def missing_columns(header: Sequence[str], options: ReadOptions, noun: str = "column") -> str:
    """Why `find_columns` found none."""
    keys = [_key(name) for name in header]
    among = f"among {', '.join(map(repr, header)):.300}"
    for name in (options.id_column, *options.text_columns):
        if name and _key(name) not in keys:
            return f"there is no {noun} {name!r} {among}"
    return f"there is no {noun} title, abstract or text {among}; {_REMEDY}"


def _key(name: str) -> str:
    # Cut short, as a row that is tried as the header may hold a whole article.
    return "".join(filter(str.isalnum, name[:_LONGEST_NAME].casefold())) or name
