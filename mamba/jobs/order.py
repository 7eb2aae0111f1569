"""What a job is asked to do, and how that is cut into batches."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct

from mamba.batching import batches
from mamba.budget import Charge
from mamba.jobs.settings import JobSettings
from mamba.sources import DocumentServer, Missing, Pmc, PubMed, Record

AnySource = PubMed | Pmc | DocumentServer

#: The source number of a batch whose documents came with the order.
GIVEN = -1
CHARACTERS_PER_DOCUMENT = 2000  # A long abstract.


class Callback(Struct, frozen=True):
    url: str
    trusted: bool = False


class StoredOrder(Struct, frozen=True):
    """All of an order but its documents, as stored."""

    sources: list[AnySource]
    options: msgspec.Raw
    callback: Callback | None
    cached: bool


class Order(Struct, frozen=True, kw_only=True):
    options: Struct  # For its `Output`.
    given: Iterable[Record | Missing] = ()
    ids: Sequence[tuple[AnySource, Sequence[str]]] = ()
    callback: Callback | None = None
    limit: int | None = None  # Pause after this many documents.
    cached: bool = True

    def plan(self) -> StoredOrder:
        options = msgspec.Raw(msgspec.json.encode(self.options))
        return StoredOrder([source for source, _ in self.ids], options, self.callback, self.cached)

    def batches(self, settings: JobSettings, parallel: int) -> Iterator[tuple[int, list[bytes]]]:
        """Each batch's source number, and a line of JSON for each of its documents.

        `parallel` is how many batches are downloaded from one host at a time.
        """
        size = settings.batch_documents
        for documents in batches(self.given, text_length, size * CHARACTERS_PER_DOCUMENT, size):
            # As lines, joined, and in SQLite.
            memory = sum(each.memory for each in documents if isinstance(each, Record))
            with Charge("the job's documents", 4 * memory):
                yield GIVEN, list(map(msgspec.json.encode, documents))
        for number, (source, ids) in enumerate(self.ids):
            if isinstance(source, DocumentServer):
                cuts = even_cuts(len(ids), size, parallel)
            else:  # NCBI counts requests, so the fewer the better.
                cuts = even_cuts(len(ids), source.most_ids(settings.ncbi), 1)
            for start, end in pairwise(cuts):
                yield number, list(map(msgspec.json.encode, ids[start:end]))


def even_cuts(total: int, size: int, parallel: int) -> list[int]:
    """Equal batches of at most `size`, in whole rounds, so that all workers end together."""
    count = min(total, parallel * math.ceil(total / (size * parallel)))
    return [0, *(total * number // count for number in range(1, count + 1))]


def text_length(document: Record | Missing) -> int:
    return len(document.text) if isinstance(document, Record) else 0
