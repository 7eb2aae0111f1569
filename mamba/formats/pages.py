"""The page of a mention, in a document that was read from a PDF."""

from bisect import bisect_right
from collections.abc import Callable

from mamba.document import Document

_PREFIX = "page "


def page_section(number: int) -> str:
    return f"{_PREFIX}{number}"


def page_finder(document: Document) -> Callable[[int], int | None] | None:
    """Gives the page that an offset is on, counted from 1. None if the document has no pages."""
    if "pages" not in document.metadata:
        return None
    pages = [
        (section.start, int(number))
        for section in document.sections
        if section.name.startswith(_PREFIX)
        and (number := section.name[len(_PREFIX) :][:9]).isdecimal()
    ]

    def page_at(offset: int) -> int | None:
        at = bisect_right(pages, offset, key=lambda page: page[0])
        return pages[at - 1][1] if at else None

    return page_at if pages else None
