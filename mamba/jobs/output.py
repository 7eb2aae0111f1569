"""What one kind of job makes of its documents."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from mamba.errors import InputError, UnavailableError
from mamba.outbound import Reply
from mamba.sources import Missing, Record
from mamba.sources.records import INTERNAL_ERROR, OUT_OF_MEMORY
from mamba.tagger import IndexTagger, Matches, Search, within_limit

log = logging.getLogger(__name__)


class Rejection(NamedTuple):
    """Why a callback's receiver did not take the results."""

    reason: str
    retry: bool


class Output(ABC):
    """Made each time a job starts or resumes. Its tagger stays the same throughout.

    A callback's body is `header + separator.join(parts) + footer`, empty parts left out.
    """

    #: Stored with each job.
    kind: ClassVar[str]
    #: If not, the results are for the callback alone, and go once it is done with.
    keeps_results: ClassVar[bool]

    content_type: str
    header = b""
    separator = b""
    footer = b""

    @abstractmethod
    def __init__(self, options: bytes, tagger: IndexTagger) -> None:
        """`options` is the JSON of the order's."""

    @abstractmethod
    def encode(self, documents: Sequence[Record | Missing]) -> bytes:
        """Tag one batch and return its part of the results. Several threads may be in here."""

    def encode_around_faults(self, documents: list[Record | Missing], *, last_try: bool) -> bytes:
        """`encode`, after replacing in `documents` each one that makes it fail.

        Other work may have taken the memory, so only the `last_try` blames a document for its lack.
        """
        try:
            return self.encode(documents)
        except MemoryError:
            if not last_try:
                raise
        except UnavailableError:
            raise
        except Exception:
            self.encode([])  # Raises if no document is to blame.
        documents[:] = map(self._tried, documents)
        return self.encode(documents)

    def _tried(self, document: Record | Missing) -> Record | Missing:
        try:
            self.encode([document])
        except InputError as error:
            return Missing(document.id, str(error))
        except MemoryError:
            return Missing(document.id, OUT_OF_MEMORY)
        except UnavailableError:
            raise
        except Exception:
            log.exception("the document %.80r could not be tagged", document.id)
            return Missing(document.id, INTERNAL_ERROR)
        return document

    def rejection(self, reply: Reply) -> Rejection | None:
        """None if the reply to the callback means that the results were taken."""
        if 200 <= reply.status < 300:
            return None
        retry = reply.status >= 500 or reply.status in (408, 429)
        return Rejection(f"HTTP status {reply.status}", retry)


def tag_records(search: Search, records: Sequence[Record]) -> Iterator[Matches]:
    """One call, in this thread, that gives up the GIL for the whole batch."""
    texts = [(record.text, record.breaks, record.id) for record in records]
    return map(within_limit, search.tag_many(texts, threads=1))
