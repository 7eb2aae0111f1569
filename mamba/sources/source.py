"""What a place to download documents from must say about itself."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import Struct

from mamba.errors import MambaError
from mamba.sources.records import Missing, Record
from mamba.sources.settings import NcbiSettings


class BadReplyError(MambaError):
    """The source answered, but not with documents."""


class Query(NamedTuple):
    body: bytes
    content_type: str


class DocumentSource(Struct, frozen=True, tag_field="source", tag=True):
    """A job stores its sources, so the names of subclasses and their fields are a format."""

    def address(self, ncbi: NcbiSettings) -> str:
        raise NotImplementedError

    def is_trusted(self) -> bool:
        """Whether the operator, or a caller with a token, chose the address."""
        return True

    def canonical(self, id: str) -> str | None:
        """The id as the source spells it, or None if it cannot be one of its ids."""
        return id

    def query(self, ids: Sequence[str], ncbi: NcbiSettings) -> Query:
        raise NotImplementedError

    def parse(self, body: bytes, asked: Collection[str] = ()) -> Sequence[Record | Missing]:
        """The documents of a reply with status 200. May raise `BadReplyError`."""
        raise NotImplementedError

    def shows_its_end(self, body: bytes) -> bool:
        """Whether `parse` would notice if `body` were cut within a document."""
        return True

    def from_cache(self, record: Record) -> Record:
        return record
