"""Accepting and steering jobs, and running those that no other process runs."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import msgspec

from mamba.budget import hold
from mamba.errors import InputError
from mamba.jobs.order import Order
from mamba.jobs.output import Output
from mamba.jobs.run import Run, Workshop
from mamba.jobs.settings import JobSettings
from mamba.jobs.sources import DocumentSources
from mamba.jobs.taggers import Taggers
from mamba.outbound import HttpClient, RefusedError
from mamba.server import Lease, Server
from mamba.sources import DocumentServer
from mamba.store.job_tables import Job, State
from mamba.store.jobs import JobStore
from mamba.tagger import IndexTagger

log = logging.getLogger(__name__)

_BATCHES_BEING_TAGGED = 4
_MAX_DOCUMENT_SERVERS = 32
_LONGEST_URL = 8000
_BYTES_PER_DOCUMENT = 200  # In an order, beside its text.
# For all of a job's host names together. One that takes longer is checked when it is used.
_LOOK_UP_SECONDS = 1


class JobRunner:
    """Safe from many threads. Call `look_around` a few times a second."""

    def __init__(
        self,
        server: Server,
        settings: JobSettings,
        sources: DocumentSources,
        callbacks: HttpClient,
        tagger: Callable[[], IndexTagger],
    ) -> None:
        self.settings = settings
        self.store = JobStore(server.state_dir, settings.jobs)
        self._server = server
        downloads = server.config.queues["download"]
        self._parallel = downloads.lane_workers or downloads.workers
        self._kinds: dict[str, type[Output]] = {}
        self._runs: set[Run] = set()
        self._lock = threading.Lock()
        taggers = Taggers(tagger)
        self._shop = Workshop(
            server, settings, self.store, sources, callbacks, taggers, self._window, self._forget
        )

    def register(self, kind: type[Output]) -> None:
        """Jobs of a kind that is not registered are left for another process."""
        self._kinds[kind.kind] = kind

    def check_size(self, documents: int) -> None:
        """Call it before building an order, which can be thirty times the size of its request."""
        if documents > (most := self.settings.max_documents):
            raise InputError(f"a job takes at most {most} documents (plugins.jobs.max_documents)")
        hold("the job's list of documents", documents * _BYTES_PER_DOCUMENT)

    def submit(self, kind: type[Output], order: Order, client: str) -> Job:
        """On return the job is on disk, and counts against `client` until it ends or pauses."""
        self._check_hosts(order)
        batches = order.batches(self.settings, self._parallel)
        plan = msgspec.json.encode(order.plan())
        return self._admit(
            client, partial(self.store.create, kind.kind, client, plan, batches, order.limit)
        )

    def want_more(self, job_id: str, count: int) -> Job:
        """Let a job go `count` documents further before it pauses."""
        job = self.store.get(job_id)
        extend = partial(self.store.want_more, job_id, count)
        return self._admit(job.client, extend) if job.state == State.PAUSED else extend()

    def cancel(self, job_id: str) -> Job:
        """Any results that could be read stay."""
        self.store.get(job_id)  # Ending an expired job would renew it.
        job = self.store.end(job_id, State.CANCELLED)
        self._stop(job_id)
        if (kind := self._kinds.get(job.kind)) and not kind.keeps_results:
            self.store.drop_results(job_id)
        return job

    def delete(self, job_id: str) -> None:
        self._stop(job_id)  # First, as a file that is still open would free no space.
        self.store.get(job_id)  # The id will name a file, so it must be a real job's.
        self.store.delete(job_id)

    def look_around(self) -> None:
        """Follow what other processes did to our jobs, and take over the jobs of dead ones."""
        runs = self._current_runs()  # First, or a job accepted meanwhile would look ended.
        unattended = {job.id: job for job in self.store.active()}
        for run in runs:
            if unattended.pop(run.job.id, None) is None or run.retry_at <= time.monotonic():
                run.stop()
        for job in unattended.values():
            self._adopt(job)
        self._shop.taggers.prune()

    def close(self) -> None:
        self._kinds.clear()
        for run in self._current_runs():
            run.stop()

    def _check_hosts(self, order: Order) -> None:
        places = [source for source, _ in order.ids if isinstance(source, DocumentServer)]
        if len(places) > _MAX_DOCUMENT_SERVERS:
            raise InputError(f"a job may use at most {_MAX_DOCUMENT_SERVERS} document servers")
        deadline = time.monotonic() + _LOOK_UP_SECONDS
        for place in filter(None, (order.callback, *places)):
            if len(place.url) + len(getattr(place, "key", "")) > _LONGEST_URL:
                raise InputError(f"a URL, with its key, may have {_LONGEST_URL} characters")
            seconds = max(0, deadline - time.monotonic())
            try:
                self._shop.callbacks.check(place.url, trusted=place.trusted, seconds=seconds)
            except RefusedError as error:
                which = "the callback" if place is order.callback else "the document server"
                raise InputError(f"{which}: {error}") from None

    def _admit(self, client: str, save: Callable[[], Job]) -> Job:
        """If `client` may have another job, `save` it and run it."""
        lease, is_running = self._server.lease(client), False
        try:
            job = save()
            is_running = self._adopt(job, lease)
        finally:
            if not is_running:
                lease.release()
        return job

    def _adopt(self, job: Job, lease: Lease | None = None) -> bool:
        """Whether the job now runs here. If not, it is on disk for the next `look_around`."""
        kind = self._kinds.get(job.kind)
        if not kind or self._server.draining:
            return False
        try:
            with ExitStack() as on_failure:
                if not (claim := self.store.claim(job.id)):
                    return False
                on_failure.callback(claim.release)
                lease = lease or self._server.lease(job.client, force=True)
                on_failure.callback(lease.release)
                run = Run(self._shop, job, kind, claim, lease)
                on_failure.callback(run.stop)
                with self._lock:
                    self._runs.add(run)
                run.start()
                on_failure.pop_all()
        except (OSError, MemoryError) as error:
            log.error("job %.8s cannot start yet: %r", job.id, error)
            return False
        return True

    def _window(self) -> int:
        share = self.settings.batches_in_memory // max(1, len(self._runs))
        return max(1, min(share, self._parallel + _BATCHES_BEING_TAGGED))

    def _current_runs(self) -> list[Run]:
        with self._lock:
            return list(self._runs)

    def _stop(self, job_id: str) -> None:
        for run in self._current_runs():
            if run.job.id == job_id:
                run.stop()

    def _forget(self, run: Run) -> None:
        with self._lock:
            self._runs.discard(run)
