"""The `jobs` plugin: `/v1/jobs`, `/v1/checkpoints`, and the services that they rest on."""

import logging
import threading
from contextlib import suppress
from itertools import count

from prometheus_client import Counter

from mamba.dictionary.live import LiveDictionary
from mamba.errors import InputError, UnavailableError
from mamba.jobs import CallbackSettings, DocumentSources, JobRunner, JobSettings, OutboundSettings
from mamba.outbound import AddressPolicy, HttpClient, RefusedError, host_of
from mamba.store import CheckpointStore, StoreError
from mamba_api.jobs.checkpoints import Checkpoints, OneCheckpoint
from mamba_api.jobs.lines import JsonLines
from mamba_api.jobs.results import Results, ResultStream
from mamba_api.jobs.route import JobServices
from mamba_api.jobs.steering import Cancel, More, OneJob
from mamba_api.jobs.submit import AllJobs

__all__ = ["Jobs"]

log = logging.getLogger(__name__)

_ROUND_SECONDS = 0.5
_ROUNDS_BETWEEN_EXPIRIES = 20


class Jobs(JobServices):
    name = "jobs"
    handlers = (AllJobs, OneJob, Cancel, More, Results, ResultStream, Checkpoints, OneCheckpoint)
    offers = ("outbound", "sources", "checkpoints", "runner")
    settings: JobSettings

    def preload(self) -> None:
        server, settings = self.server, self.settings
        try:
            host_of(settings.ncbi.url)
        except RefusedError as error:
            raise InputError(f"config: plugins.jobs.ncbi.url: {error}") from None
        self.dictionary = server.require("dictionary", LiveDictionary)
        self.outbound = self._client(settings.outbound, "outbound")
        self._callbacks = self._client(settings.callbacks, "callbacks")
        self.sources = self._sources()
        self.checkpoints = CheckpointStore(server.state_dir, settings.checkpoints)
        self.runner = JobRunner(
            server, settings, self.sources, self._callbacks, lambda: self.dictionary.tagger
        )
        self.runner.register(JsonLines)
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep_house, name="jobs", daemon=True)
        self._keeper.start()

    def close(self) -> None:
        self._closing.set()
        self._keeper.join()
        self.runner.close()
        self.outbound.interrupt()
        self._callbacks.interrupt()
        for resource in (self.runner.store, self.checkpoints, self.sources):
            resource.close()

    def _client(self, limits: OutboundSettings | CallbackSettings, section: str) -> HttpClient:
        return HttpClient(
            AddressPolicy(self.server.allow_hosts, public=self.server.public),
            timeout=limits.timeout,
            max_bytes=limits.max_bytes,
            settings=f"plugins.jobs.{section}",
        )

    def _sources(self) -> DocumentSources:
        fetched = Counter(
            "mamba_documents_fetched",
            "Documents had by id, from the local copy, the cache or a download.",
            ["origin"],
            registry=self.server.registry,
        )
        counters = {origin: fetched.labels(origin) for origin in ("local", "cache", "download")}
        return DocumentSources(
            self.outbound,
            self.server.state_dir,
            self.settings,
            lambda origin, documents: counters[origin].inc(documents),
        )

    def _keep_house(self) -> None:
        """On a thread of its own, so that full queues cannot delay a takeover."""
        for round_ in count():
            if self._closing.wait(_ROUND_SECONDS):
                return
            with suppress(MemoryError):  # Even logging can raise it, and this thread must live.
                self._do_round(expire=round_ % _ROUNDS_BETWEEN_EXPIRIES == 0)

    def _do_round(self, *, expire: bool) -> None:
        try:
            self.runner.look_around()
            if expire:
                for store in (self.runner.store, self.checkpoints, self.sources):
                    store.expire()
        except UnavailableError:
            pass  # The dictionary has said so itself.
        except (StoreError, OSError) as error:
            log.error("the state folder failed: %s", error)
        except Exception:
            log.exception("looking after the jobs failed")
