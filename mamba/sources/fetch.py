"""Getting one batch of documents, in steps between which no worker need wait."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from msgspec.structs import replace

from mamba.budget import Scope, Shortage
from mamba.errors import LimitError
from mamba.outbound import RefusedError, Reply, TooLargeError, TransferError
from mamba.sources.records import INTERNAL_ERROR, OUT_OF_MEMORY, Missing, Record
from mamba.sources.settings import Retries
from mamba.sources.shelf import Shelf
from mamba.sources.source import BadReplyError

log = logging.getLogger(__name__)

# Enough to single out two or three documents that make a server fail.
_MAX_SPLITS = 16
_SHORTAGE_SECONDS = 1
_TRY_LATER = frozenset({408, 429, 502, 503, 504})
_NOT_ABOUT_THE_IDS = _TRY_LATER | {401, 403, 405}


class Origin(Protocol):
    """One source, joined to the stores and the HTTP client."""

    host: str

    def canonical(self, id: str) -> str | None: ...
    def stored(self, ids: Sequence[str]) -> Iterable[Record | Missing]: ...
    def take_turn(self) -> float: ...
    def ask(self, ids: Sequence[str]) -> Reply: ...
    def accept(self, ids: Sequence[str], reply: Reply) -> list[Record | Missing]: ...


class Fetch:
    """Call `step` until it returns None, waiting the seconds that it returns; then `documents`.

    A failed download is tried again. If the source still fails, the batch is halved, so that one
    bad document does not lose the rest.
    """

    def __init__(self, origin: Origin, ids: Sequence[str], retries: Retries) -> None:
        self._origin = origin
        self._retries = retries
        self._ids = [(id, origin.canonical(id)) for id in ids]
        self._known = Shelf()
        self._to_ask: list[list[str]] | None = None
        self._failures = 0
        self._splits = 0

    def step(self) -> float | None:
        """Make at most one request."""
        try:
            with Scope():
                return self._step()
        except Shortage:
            return _SHORTAGE_SECONDS

    def _step(self) -> float | None:
        if self._to_ask is None:
            wanted = list(dict.fromkeys(id for _, id in self._ids if id is not None))
            self._learn(self._origin.stored(wanted))
            unknown = [id for id in wanted if id not in self._known]
            self._to_ask = [unknown] if unknown else []
        if not self._to_ask:
            return None
        delay = self._origin.take_turn() or self._ask(self._to_ask)
        return delay if self._to_ask else None

    @property
    def documents(self) -> list[Record | Missing]:
        """One for each id, in order, and under the id as the caller spelt it."""
        return list(self.documents_from(0))

    def documents_from(self, start: int) -> Iterator[Record | Missing]:
        for asked, id in self._ids[start:]:
            if id is None:
                yield Missing(asked, "not a valid id for its source")
            elif id in self._known:
                known = self._known.get(id)
                yield known if asked == id else replace(known, id=asked)
            else:
                yield Missing(asked, f"not found on {self._origin.host}")

    def _ask(self, pending: list[list[str]]) -> float:
        """Request the last list of ids, put back what must be asked again, and return the wait."""
        ids, retry_after = pending.pop(), ""
        try:
            reply = self._origin.ask(ids)
            if reply.status == 200:
                self._learn(self._origin.accept(ids, reply))
                return 0
            reason = f"{self._origin.host} answered with HTTP status {reply.status}"
            may_pass = reply.status >= 500 or reply.status in _TRY_LATER or reply.status == 400
            may_be_one_document = reply.status not in _NOT_ABOUT_THE_IDS
            retry_after = reply.headers.get("Retry-After", "")
        except BadReplyError as error:
            reason, may_pass, may_be_one_document = f"{self._origin.host} {error}", True, True
        except (Shortage, OSError):  # Ours, and no fault of the source or its documents.
            pending.append(ids)
            raise
        except (TooLargeError, LimitError) as error:
            reason, may_pass, may_be_one_document = str(error), False, True
        except TransferError as error:
            reason, may_pass, may_be_one_document = str(error), True, False
        except RefusedError as error:
            reason, may_pass, may_be_one_document = str(error), False, False
        except MemoryError:
            reason, may_pass, may_be_one_document = OUT_OF_MEMORY, True, True
        except Exception:
            log.exception("a download from %s failed", self._origin.host)
            reason, may_pass, may_be_one_document = INTERNAL_ERROR, True, True

        if may_pass and self._failures + 1 < self._retries.attempts:
            self._failures += 1
            pending.append(ids)
            return self._retries.delay(self._failures, retry_after)
        if may_be_one_document and len(ids) > 1 and self._splits < _MAX_SPLITS:
            self._splits += 1
            pending += [ids[len(ids) // 2 :], ids[: len(ids) // 2]]
        else:
            self._learn(Missing(id, reason) for id in ids)
        return 0

    def _learn(self, documents: Iterable[Record | Missing]) -> None:
        for document in documents:
            self._known.put(document)
