"""One job while this process works on it: download, tag and deliver, a batch to a task."""

import hashlib
import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import msgspec

from mamba import __version__
from mamba.batching import batches
from mamba.budget import Charge, Scope, Shortage, decoded_cost, hold
from mamba.errors import InputError, UnavailableError
from mamba.jobs.delivery import Delivery
from mamba.jobs.order import CHARACTERS_PER_DOCUMENT, GIVEN, StoredOrder, text_length
from mamba.jobs.output import Output
from mamba.jobs.settings import JobSettings
from mamba.jobs.sources import DocumentSources
from mamba.jobs.taggers import Taggers
from mamba.outbound import HttpClient
from mamba.server import Lease, Priority, QueueFull, Server
from mamba.sources import DocumentServer, Fetch, Missing, Record
from mamba.sources.records import INTERNAL_ERROR, OUT_OF_MEMORY
from mamba.store import NotFoundError, QuotaError, StoreError
from mamba.store.job_tables import Batch, Job, State
from mamba.store.jobs import JobStore
from mamba.store.results import Claim
from mamba.tagger import IndexTagger

log = logging.getLogger(__name__)

_FULL_QUEUE_SECONDS = 0.2
_SHORTAGE_SECONDS = 1  # Until the next try, if disk or memory was lacking.
_MEMORY_ATTEMPTS = 3
_TASK_CHARACTERS = 1_000_000
_LONGEST_ID_SHOWN = 1000
# Enough to use NCBI's rate limit, and few enough to leave turns for other jobs.
_NCBI_BATCHES = 4
_decode_ids = msgspec.json.Decoder(list[str]).decode
_decode_documents = msgspec.json.Decoder(list[Record | Missing]).decode


@dataclass(frozen=True)
class Workshop:
    """What all runs share."""

    server: Server
    settings: JobSettings
    store: JobStore
    sources: DocumentSources
    callbacks: HttpClient
    taggers: Taggers
    #: How many batches one job may have under way now.
    window: Callable[[], int]
    on_stop: Callable[["Run"], None]


class Run:
    """Nothing here needs saving: whatever stops a run, the next one starts from the store."""

    def __init__(
        self, shop: Workshop, job: Job, kind: type[Output], claim: Claim, lease: Lease
    ) -> None:
        self.job = job
        #: When to stop this run for a new one, after a shortage of disk or memory.
        self.retry_at = math.inf
        self._shop = shop
        self._store = shop.store
        self._kind = kind
        self._claim = claim
        self._lease = lease
        self._priority = self._priority_for(job.wanted - job.done, 0)
        self._lock = threading.Lock()
        self._waiting: deque[Batch] = deque()
        self._under_way = 0
        self._error: str | None = None
        self._stopped = False

    def start(self) -> None:
        self._queue("parse", self._resume)

    def stop(self) -> None:
        """Let go of the job, from any thread. Tasks already queued will do nothing."""
        self._stopped = True
        self._lease.release()
        self._claim.release()
        self._shop.on_stop(self)

    def _resume(self) -> None:
        """Go on with the tagger that made the results so far, if this process still has it."""
        self._plan = plan = msgspec.json.decode(self._store.plan(self.job.id), type=StoredOrder)
        taggers, options = self._shop.taggers, bytes(plan.options)
        kept = (tagger for tagger in taggers.kept() if tagger.index.is_unchanged)
        earlier = {_fingerprint(t, options): t for t in kept} if self.job.done else {}
        self._tagger = earlier.get(self.job.fingerprint or "") or taggers.current()
        self._output = self._kind(options, self._tagger)
        self._go_on(self._store.resume(self._claim, _fingerprint(self._tagger, options)), 0)

    def _priority_for(self, documents: int, length: int) -> Priority:
        most = self._shop.settings.batch_documents
        is_small = documents <= most and length <= most * CHARACTERS_PER_DOCUMENT
        return Priority.INTERACTIVE if is_small else Priority.BULK

    def _go_on(self, job: Job, position: int) -> None:
        """Do what the job's state calls for. The documents before `position` are done."""
        self.job = job
        if job.state == State.RUNNING:
            self._waiting.extend(self._store.unfinished(job.id, position, job.wanted))
            length = sum(batch.length for batch in self._waiting)
            self._priority = self._priority_for(job.wanted - job.done, length)
            self._advance(finished=0)
        elif job.state == State.DELIVERING and self._plan.callback:
            shop, callback = self._shop, self._plan.callback
            delivery = Delivery(
                job, callback, self._output, shop.store, shop.callbacks, shop.settings.callbacks
            )
            self._queue("deliver", partial(self._deliver, delivery), delivery.host)
        else:
            self.stop()

    def _advance(self, finished: int) -> None:
        """Count `finished` batches as ended, and begin as many as the window has room for."""
        with self._lock:
            self._under_way -= finished
            if self._error or self._shop.server.draining:
                self._waiting.clear()
            while self._waiting and self._under_way < self._window(self._waiting[0]):
                self._under_way += 1
                self._begin(self._waiting.popleft())
            is_idle = not self._under_way
        if is_idle:
            self._queue("parse", self._settle)

    def _window(self, batch: Batch) -> int:
        if batch.source == GIVEN or isinstance(self._plan.sources[batch.source], DocumentServer):
            return self._shop.window()
        return min(_NCBI_BATCHES, self._shop.window())

    def _begin(self, batch: Batch) -> None:
        if batch.source == GIVEN:
            self._queue("tag", partial(self._tag, batch))
        else:
            host = self._shop.sources.host(self._plan.sources[batch.source])
            self._queue("download", partial(self._download, batch, host), host)

    def _input(self, batch: Batch) -> bytes:
        hold("a batch of documents", 2 * batch.length)
        return b"[%b]" % self._store.lines(self.job.id, batch).replace(b"\n", b",")

    def _documents(self, batch: Batch, fetch: Fetch | None) -> list[Record | Missing]:
        """The batch's documents or, if they are long, the first of them."""
        if fetch:
            return next(batches(fetch.documents_from(-batch.size), text_length, _TASK_CHARACTERS))
        with Scope():
            data = self._input(batch)
            hold("a batch of documents", decoded_cost(data))
            documents = _decode_documents(data)
        hold("a batch of documents", sum(d.memory for d in documents if isinstance(d, Record)))
        return documents

    def _download(self, batch: Batch, host: str, fetch: Fetch | None = None) -> None:
        if self._shop.server.draining:
            self._advance(finished=1)
            return
        if fetch is None:
            source, ids = self._plan.sources[batch.source], _decode_ids(self._input(batch))
            fetch = self._shop.sources.start(source, ids, cached=self._plan.cached)
        if (delay := fetch.step()) is None:
            self._queue("tag", partial(self._tag, batch, fetch))
        else:
            self._later(delay, "download", partial(self._download, batch, host, fetch), host)

    def _tag(self, batch: Batch, fetch: Fetch | None = None, attempt: int = 1) -> None:
        try:
            done = self._store_result(batch, fetch, last_try=attempt == _MEMORY_ATTEMPTS)
            if done < batch.size and not self._shop.server.draining:
                length = batch.length if fetch else self._length_after(batch, done)
                rest = Batch(batch.first + done, batch.size - done, batch.source, length)
                self._queue("tag", partial(self._tag, rest, fetch))
                return
        except Shortage:
            self._later(_SHORTAGE_SECONDS, "tag", partial(self._tag, batch, fetch, attempt))
            return
        except (InputError, QuotaError) as error:
            self._error = str(error)
        except MemoryError:
            if attempt < _MEMORY_ATTEMPTS:
                log.warning("job %.8s waits for memory", self.job.id)
                again = partial(self._tag, batch, fetch, attempt + 1)
                self._later(_SHORTAGE_SECONDS * attempt, "tag", again)
                return
            self._error = OUT_OF_MEMORY
        self._advance(finished=1)

    def _length_after(self, batch: Batch, done: int) -> int:
        rest = self._store.unfinished(self.job.id, batch.first + done, batch.first + batch.size)
        return sum(each.length for each in rest)

    def _store_result(self, batch: Batch, fetch: Fetch | None, *, last_try: bool) -> int:
        """Return how many of the batch's documents are now done."""
        documents = self._documents(batch, fetch)
        content = self._output.encode(documents, last_try=last_try)
        missing = [
            Missing(each.id[:_LONGEST_ID_SHOWN], each.reason)
            for each in documents
            if isinstance(each, Missing)
        ]
        warned = [each for each in documents if isinstance(each, Record) and each.warning]
        done, failures = batch._replace(size=len(documents)), msgspec.json.encode(missing)
        with Charge("a document's results", len(content)):
            self._store.add_result(self._claim, done, content, len(missing), failures, len(warned))
        if missing:
            log.warning(
                "job %.8s: %d documents could not be had; %.80r: %s",
                *(self.job.id, len(missing), missing[0].id, missing[0].reason),
            )
        return done.size

    def _settle(self) -> None:
        """Every batch that was started has ended."""
        job = self._store.get(self.job.id)
        if job.done < job.total and not self._error:
            if self._shop.server.draining:
                self.stop()
            else:
                self._shop.taggers.keep(self._tagger)
                self._go_on(self._store.pause(self._claim), self.job.wanted)
            return
        if self._kind.keeps_results:
            self._claim.sync()
        if self._plan.callback:
            self._go_on(self._store.start_delivery(self._claim, self._error), job.total)
        else:
            self._end(self._error)

    def _deliver(self, delivery: Delivery) -> None:
        if (delay := delivery.attempt()) is None:
            self._end(self.job.error or delivery.error)
        else:
            log.warning("job %.8s: %s; again in %g s", self.job.id, delivery.error, delay)
            self._later(delay, "deliver", partial(self._deliver, delivery), delivery.host)

    def _end(self, error: str | None) -> None:
        if self._stopped:  # A transfer that our own shutdown cut is no verdict on the job.
            return
        self._lease.release()  # Before the client can see that it may send another.
        try:
            self._store.end(self.job.id, State.FAILED if error else State.DONE, error)
        except (StoreError, MemoryError) as shortage:  # A new run would repeat the callback.
            self._later(_SHORTAGE_SECONDS, "parse", partial(self._end, error))
            self._log_wait(shortage)
            return
        if error:
            log.warning("job %.8s failed: %s", self.job.id, error)
        if not self._kind.keeps_results:
            self._store.drop_results(self.job.id)
        self.stop()

    def _later(
        self, delay: float, queue: str, task: Callable[[], None], lane: str | None = None
    ) -> None:
        self._shop.server.call_later(delay, partial(self._queue, queue, task, lane))

    def _queue(self, queue: str, task: Callable[[], None], lane: str | None = None) -> None:
        if self._stopped:
            return
        try:
            work = partial(self._perform, task)
            self._shop.server.submit(
                queue, work, client=self.job.client, priority=self._priority, lane=lane
            )
        except QueueFull:
            self._later(_FULL_QUEUE_SECONDS, queue, task, lane)
        except MemoryError as shortage:
            self._start_over(shortage)

    def _perform(self, task: Callable[[], None]) -> None:
        if self._stopped:
            return
        try:
            try:
                task()
            except (NotFoundError, StoreError, OSError, MemoryError):
                raise
            except InputError as error:
                self._end(str(error))
            except BaseException:
                self._end(INTERNAL_ERROR)
                raise
        except NotFoundError:  # It was cancelled or deleted.
            self.stop()
        except (StoreError, OSError, MemoryError) as shortage:
            self._start_over(shortage)

    def _start_over(self, shortage: Exception) -> None:
        """Have the runner replace this run shortly. It does so without a queue or a new thread."""
        if not self._stopped:
            self.retry_at = time.monotonic() + _SHORTAGE_SECONDS
            self._stopped = True
            self._log_wait(shortage)

    def _log_wait(self, shortage: Exception) -> None:
        if isinstance(shortage, UnavailableError):
            what = "a whole index"
        else:
            what = "memory" if isinstance(shortage, MemoryError) else f"the disk: {shortage}"
        log.error("job %.8s waits for %s", self.job.id, what)


def _fingerprint(tagger: IndexTagger, options: bytes) -> str:
    made_with = f"{__version__} {tagger.fingerprint} ".encode() + options
    return hashlib.sha256(made_with).hexdigest()[:32]
