"""What one kind of job makes of its documents."""

import io
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from mamba.batching import Framing
from mamba.budget import Charge, Scope, Shortage
from mamba.errors import InputError, LimitError
from mamba.outbound import Reply
from mamba.sources import Missing, Record
from mamba.sources.records import INTERNAL_ERROR, OUT_OF_MEMORY
from mamba.tagger import IndexTagger, Matches, Search, within_limit

log = logging.getLogger(__name__)

_RESULT_BYTES = 2_000_000
_UNCHARGED_BYTES = 500_000  # An ordinary batch is smaller, and spared the cost of counting.
_LONG_TEXT = 200_000


class Rejection(NamedTuple):
    """Why a callback's receiver did not take the results."""

    reason: str
    retry: bool


class Output(ABC):
    """Made each time a job starts or resumes. Its tagger stays the same throughout.

    Several threads may be in its methods.
    """

    #: Stored with each job.
    kind: ClassVar[str]
    #: If not, the results are for the callback alone, and go once it is done with.
    keeps_results: ClassVar[bool]

    content_type: str
    search: Search
    #: Goes around the documents' parts in a callback's body. Empty parts are left out.
    framing = Framing()

    @abstractmethod
    def __init__(self, options: bytes, tagger: IndexTagger) -> None:
        """`options` is the JSON of the order's."""

    @abstractmethod
    def part(self, record: Record, matches: Matches) -> Iterable[bytes]:
        """One document's results, in small pieces."""

    def failure(self, missing: Missing) -> bytes:
        """What stands in the place of a document that failed."""
        return b""

    def encode(self, documents: list[Record | Missing], *, last_try: bool) -> bytes:
        """The results of as many documents as make a result of bounded size, and at least one.

        The others are removed from `documents`, and each that fails is replaced there. Other work
        may have taken the system's memory, so only the `last_try` blames a document for its lack.
        """
        found = self._scan_together(documents)
        output = io.BytesIO()
        with Charge("a document's results") as charge:
            for number, document in enumerate(documents):
                start = output.tell()
                try:
                    self._write(self._pieces(document, found.pop(number, None)), output, charge)
                except Exception as error:
                    output.truncate(output.seek(start))
                    if number and isinstance(error, MemoryError | LimitError):
                        del documents[number:]  # It may fit once it comes first.
                        break
                    charge.resize(start)
                    reason = _blame(document, error, last_try=last_try)
                    documents[number] = missing = Missing(document.id, reason)
                    self._write([self.failure(missing)], output, charge)
                if output.tell() >= _RESULT_BYTES:
                    del documents[number + 1 :]
            return output.getvalue()

    def _scan_together(self, documents: Sequence[Record | Missing]) -> dict[int, Matches]:
        """One call that gives up the GIL for them all. If it fails, each is scanned alone."""
        texts = {
            number: (each.text, each.breaks, each.id)
            for number, each in enumerate(documents)
            if isinstance(each, Record) and len(each.text) < _LONG_TEXT
        }
        try:
            return dict(zip(texts, self.search.tag_many(texts.values(), threads=1), strict=True))
        except Exception:
            return {}

    def _pieces(self, document: Record | Missing, matches: Matches | None) -> Iterable[bytes]:
        if isinstance(document, Missing):
            return [self.failure(document)]
        if matches is None:
            text = (document.text, document.breaks, document.id)
            [matches] = self.search.tag_many([text], threads=1)
        return self.part(document, within_limit(matches))

    def _write(self, pieces: Iterable[bytes], output: io.BytesIO, charge: Charge) -> None:
        lead = self.framing.separator if output.tell() else b""
        with Scope():
            for piece in filter(None, pieces):
                if (size := output.tell() + len(piece)) > _UNCHARGED_BYTES:
                    charge.resize(size * 5 // 4)  # The buffer grows ahead.
                output.write(lead)
                output.write(piece)
                lead = b""

    def rejection(self, reply: Reply) -> Rejection | None:
        """None if the reply to the callback means that the results were taken."""
        if 200 <= reply.status < 300:
            return None
        retry = reply.status >= 500 or reply.status in (408, 429)
        return Rejection(f"HTTP status {reply.status}", retry)


def _blame(document: Record | Missing, error: Exception, *, last_try: bool) -> str:
    """Why the document failed. Raises `error` if that is no fault of the document."""
    if isinstance(error, Shortage | OSError) or (isinstance(error, MemoryError) and not last_try):
        raise error
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    if isinstance(error, InputError):
        return str(error)
    log.error("the document %.80r could not be tagged", document.id, exc_info=error)
    return INTERNAL_ERROR
