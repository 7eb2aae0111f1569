"""The server's load over the last two minutes, so that the plots are full when they open."""

from collections import deque

import msgspec

from mamba.server import Server

_SPAN_SECONDS = 120


class Sample(msgspec.Struct, frozen=True):
    uptime_seconds: float
    requests_per_second: float
    refusals_per_second: float
    median_seconds: float
    p99_seconds: float
    waiting: dict[str, int]


class History:
    """Samples each second. Only the listener thread may read it."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._samples: deque[Sample] = deque(maxlen=_SPAN_SECONDS)
        server.call_later(0, self._sample)

    @property
    def samples(self) -> list[Sample]:
        return list(self._samples)

    def _sample(self) -> None:
        self._server.call_later(1, self._sample)
        now = self._server.status()
        self._samples.append(
            Sample(
                now.uptime_seconds,
                now.requests_per_second,
                now.refusals_per_second,
                now.median_seconds,
                now.p99_seconds,
                {name: queue.waiting for name, queue in now.queues.items()},
            )
        )
