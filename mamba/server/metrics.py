"""Plain counters, turned into Prometheus metrics or a status only when somebody asks."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from time import monotonic

import msgspec
from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from mamba.server.histogram import Histogram
from mamba.server.limits import Ledger
from mamba.server.pool import Pool
from mamba.server.queues import Priority

_RECENT_SECONDS = 10
_RECENT_REQUESTS = 2000
_REFUSALS = frozenset({408, 413, 414, 429, 431, 503})

#: When each reply ended, and how long it took.
_Recent = deque[tuple[float, float]]


class QueueStatus(msgspec.Struct, frozen=True):
    waiting: int
    running: int
    workers: int
    completed: int
    restarts: int


class Status(msgspec.Struct, frozen=True):
    """The rates and the latencies cover the last ten seconds, or the last 2,000 requests.

    A request that is refused for being over a limit counts only as that.
    """

    uptime_seconds: float
    connections: int
    open_requests: int
    open_jobs: int
    answered: int
    requests_per_second: float
    median_seconds: float
    p99_seconds: float
    queues: dict[str, QueueStatus]
    refused: int
    refusals_per_second: float


def _rate_and_durations(replies: _Recent, now: float) -> tuple[float, list[float]]:
    recent = [reply for reply in replies.copy() if reply[0] > now - _RECENT_SECONDS]
    span = now - recent[0][0] if len(recent) == _RECENT_REQUESTS else _RECENT_SECONDS
    return len(recent) / span, [seconds for _, seconds in recent]


class Metrics(Collector):
    """Only the listener thread writes. Readers copy a container in one step before they loop."""

    def __init__(self, pools: Mapping[str, Pool], ledger: Ledger) -> None:
        self._pools = pools
        self._ledger = ledger
        self._started = monotonic()
        self._replies: defaultdict[tuple[str, int], Histogram] = defaultdict(Histogram)
        self._answers: _Recent = deque(maxlen=_RECENT_REQUESTS)
        self._refusals: _Recent = deque(maxlen=_RECENT_REQUESTS)
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)

    def count_reply(self, route: str, status: int, now: float, seconds: float) -> None:
        self._replies[route, status].observe(seconds)
        (self._refusals if status in _REFUSALS else self._answers).append((now, seconds))

    def status(self) -> Status:
        now = monotonic()
        rate, durations = _rate_and_durations(self._answers, now)
        latencies = sorted(durations) or [0.0]
        counts = [(status, replies.count) for (_, status), replies in self._replies.copy().items()]
        quotas = self._ledger.quotas
        return Status(
            uptime_seconds=now - self._started,
            connections=quotas["connections"].total,
            open_requests=quotas["requests"].total,
            open_jobs=quotas["jobs"].total,
            answered=sum(count for status, count in counts if status not in _REFUSALS),
            refused=sum(count for status, count in counts if status in _REFUSALS),
            requests_per_second=rate,
            refusals_per_second=_rate_and_durations(self._refusals, now)[0],
            median_seconds=latencies[len(latencies) // 2],
            p99_seconds=latencies[len(latencies) * 99 // 100],
            queues={
                name: QueueStatus(
                    waiting=sum(pool.queue.waiting),
                    running=sum(pool.queue.running),
                    workers=pool.settings.workers,
                    completed=pool.work_seconds.count,
                    restarts=pool.restarts,
                )
                for name, pool in self._pools.items()
            },
        )

    def collect(self) -> Iterator[Metric]:
        yield from self._request_metrics()
        yield from self._queue_metrics()
        for kind, quota in self._ledger.quotas.items():
            yield GaugeMetricFamily(
                f"mamba_open_{kind}", f"What counts against limits.{kind}.", quota.total
            )

    def _request_metrics(self) -> Iterator[Metric]:
        durations = HistogramMetricFamily(
            "mamba_request_seconds", "From head to last byte.", labels=["route", "status"]
        )
        refused = dict.fromkeys(sorted(_REFUSALS), 0)
        for (route, status), replies in self._replies.copy().items():
            durations.add_metric([route, str(status)], replies.buckets(), replies.sum)
            if status in refused:
                refused[status] += replies.count
        refusals = CounterMetricFamily(
            "mamba_refusals", "Requests and connections over a limit.", labels=["status"]
        )
        for status, count in refused.items():
            refusals.add_metric([str(status)], count)
        yield from (durations, refusals)

    def _queue_metrics(self) -> Iterator[Metric]:
        label = ["queue"]
        depth = GaugeMetricFamily("mamba_queue_depth", "Waiting.", labels=[*label, "priority"])
        busy = GaugeMetricFamily("mamba_workers_busy", "Workers in a stage.", labels=label)
        wait = HistogramMetricFamily("mamba_queue_wait_seconds", "Time in a queue.", labels=label)
        work = HistogramMetricFamily("mamba_stage_seconds", "Time in a stage.", labels=label)
        full = CounterMetricFamily("mamba_queue_refusals", "Met a full queue.", labels=label)
        restarts = CounterMetricFamily("mamba_worker_restarts", "Workers replaced.", labels=label)
        for name, pool in self._pools.items():
            for priority in Priority:
                depth.add_metric([name, priority.name.lower()], pool.queue.waiting[priority])
            busy.add_metric([name], sum(pool.queue.running))
            wait.add_metric([name], pool.wait_seconds.buckets(), pool.wait_seconds.sum)
            work.add_metric([name], pool.work_seconds.buckets(), pool.work_seconds.sum)
            full.add_metric([name], pool.refusals)
            restarts.add_metric([name], pool.restarts)
        yield from (depth, busy, wait, work, full, restarts)
