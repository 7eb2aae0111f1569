"""A document as a source gives it, or the reason why it could not."""

import sys
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from mamba.document import Document, Section

INTERNAL_ERROR = "an internal error; the server's log has the details"
OUT_OF_MEMORY = "the server ran out of memory; send less text at a time"


class Record(Struct, frozen=True, array_like=True, tag="record"):
    """A `Document` without layers: cheap to make and to store."""

    id: str
    text: str
    sections: tuple[Section, ...] = ()
    metadata: dict[str, Any] | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.id, document.text, document.sections, document.metadata)

    @classmethod
    def titled(cls, id: str, title: str, abstract: str) -> Self:
        return cls.of(Document.from_sections(id, [("title", title), ("abstract", abstract)]))

    @property
    def breaks(self) -> tuple[int, ...]:
        return tuple([section.start for section in self.sections if section.start])

    @property
    def warning(self) -> str | None:
        """Why some of its text may be absent."""
        return self.metadata.get("warning") if self.metadata else None

    @property
    def memory(self) -> int:
        """Roughly, in bytes."""
        return sys.getsizeof(self.text) + 200 * (2 + len(self.sections))

    def with_warning(self, warning: str) -> Self:
        return replace(self, metadata={**(self.metadata or {}), "warning": warning})

    def to_document(self) -> Document:
        return Document(self.id, self.text, self.sections, self.metadata)


class Missing(Struct, frozen=True, array_like=True, tag="missing"):
    id: str
    reason: str
