"""A bounded, fair priority queue, and the pool of threads that serves it."""

import logging
import threading
from collections import OrderedDict, deque
from collections.abc import Callable
from enum import IntEnum
from time import monotonic

import msgspec

from mamba.server.config import QueueSettings
from mamba.server.histogram import Histogram
from mamba.server.response import HttpError

log = logging.getLogger(__name__)


class Priority(IntEnum):
    #: Short, and somebody is waiting for it.
    INTERACTIVE = 0
    #: One batch of something large. It yields to interactive work, but never starves.
    BULK = 1


_INTERACTIVE, _BULK = Priority


class QueueFull(HttpError):
    """The queue has no room at that priority. Try again later, or let it become a 503."""

    def __init__(self, queue: str) -> None:
        super().__init__(503, f"the {queue} queue is full (queues.{queue}.size)")


class Task(msgspec.Struct):
    work: Callable[[], object]
    client: str
    priority: Priority
    lane: str | None
    queued_at: float


class _Cap:
    """How many workers one client, or one lane, may hold."""

    def __init__(self, cap: int | None, workers: int) -> None:
        # Interactive work may go half over, so that it need not wait for its owner's bulk work.
        # However the two are set, a cap leaves one worker for everybody else.
        most = max(1, workers - 1)
        self._by_priority = (min(cap + (cap + 1) // 2, most), min(cap, most)) if cap else None
        self._held: dict[str, int] = {}

    def allows(self, key: str | None, priority: Priority) -> bool:
        caps = self._by_priority
        return not caps or key is None or self._held.get(key, 0) < caps[priority]

    def add(self, key: str | None, amount: int) -> None:
        if self._by_priority and key is not None:
            self._held[key] = self._held.get(key, 0) + amount
            if not self._held[key]:
                del self._held[key]


class FairQueue:
    """Decides which task runs next. It has no threads and no lock.

    Interactive tasks go first, and bulk tasks leave them one worker. Within a priority clients
    take turns, and each client's tasks keep their order, except that those of a lane at its cap
    are passed over.
    """

    def __init__(self, settings: QueueSettings) -> None:
        self._bulk_every = settings.bulk_every
        self._turns: list[OrderedDict[str, deque[Task]]] = [OrderedDict() for _ in Priority]
        self._clients = _Cap(settings.client_workers, settings.workers)
        self._lanes = _Cap(settings.lane_workers, settings.workers)
        self._bulk_workers = max(1, settings.workers - 1)
        self._bulk_passed_over = 0
        #: Both by priority.
        self.waiting = [0, 0]
        self.running = [0, 0]

    def put(self, task: Task) -> None:
        turns = self._turns[task.priority]
        if task.client not in turns:
            turns[task.client] = deque()
        turns[task.client].append(task)
        self.waiting[task.priority] += 1

    def take(self) -> Task | None:
        """The next task that may run, which must be reported to `done`."""
        if not self.waiting[_BULK] or self.running[_BULK] >= self._bulk_workers:
            return self._take(_INTERACTIVE)
        starving = not self.running[_BULK]
        if starving and self._bulk_passed_over >= self._bulk_every:
            task = self._take(_BULK) or self._take(_INTERACTIVE)
        else:
            task = self._take(_INTERACTIVE) or self._take(_BULK)
        if task and starving:
            self._bulk_passed_over = 0 if task.priority is _BULK else self._bulk_passed_over + 1
        return task

    def done(self, task: Task) -> None:
        self._count_running(task, -1)

    def _take(self, priority: Priority) -> Task | None:
        # The first task fits unless a cap is reached; at worst this reads the whole queue.
        turns = self._turns[priority]
        for client, tasks in turns.items():
            if not self._clients.allows(client, priority):
                continue
            for place, task in enumerate(tasks):
                if self._lanes.allows(task.lane, priority):
                    del tasks[place]
                    if tasks:
                        turns.move_to_end(client)
                    else:
                        del turns[client]
                    self.waiting[priority] -= 1
                    self._count_running(task, 1)
                    return task
        return None

    def _count_running(self, task: Task, amount: int) -> None:
        self.running[task.priority] += amount
        self._clients.add(task.client, amount)
        self._lanes.add(task.lane, amount)


class Pool:
    """A queue and its workers, which start when they are first needed.

    At most one worker is being woken at a time, and it wakes the next if work remains. So a burst
    of short tasks costs one wake-up.
    """

    def __init__(self, name: str, settings: QueueSettings) -> None:
        self.name = name
        self.settings = settings
        self.queue = FairQueue(settings)
        self.wait_seconds = Histogram()
        self.work_seconds = Histogram()
        self.refusals = 0
        self.restarts = 0
        self._lock = threading.Lock()
        self._sleepers: list[threading.Lock] = []
        self._threads = 0
        self._waking = False
        self._closed = False

    def submit(
        self, work: Callable[[], object], client: str, priority: Priority, lane: str | None = None
    ) -> None:
        with self._lock:
            if self.queue.waiting[priority] >= self.settings.size:
                self.refusals += 1
                raise QueueFull(self.name)
            self.queue.put(Task(work, client, priority, lane, monotonic()))
            self._wake_one()

    def close(self) -> None:
        """Start no more tasks."""
        self._closed = True

    @property
    def idle(self) -> bool:
        with self._lock:
            return not any(self.queue.waiting) and not any(self.queue.running)

    @property
    def fullness(self) -> float:
        return max(self.queue.waiting) / self.settings.size

    def _wake_one(self) -> None:
        if self._waking:
            return
        if self._sleepers:
            self._sleepers.pop().release()
            self._waking = True
        elif self._threads < self.settings.workers:
            try:
                threading.Thread(target=self._serve, name=self.name, daemon=True).start()
            except RuntimeError as error:
                log.error("no further %s worker could be started: %s", self.name, error)
            else:
                self._threads += 1
                self._waking = True

    def _serve(self) -> None:
        alarm = threading.Lock()
        alarm.acquire()
        try:
            while True:
                self._work_until_idle(alarm)
                alarm.acquire()
        except BaseException:
            log.exception("a %s worker died, and is replaced", self.name)
            with self._lock:
                self.restarts += 1
                self._threads -= 1
                self._wake_one()

    def _work_until_idle(self, alarm: threading.Lock) -> None:
        with self._lock:
            self._waking = False
            task = self._next_or_sleep(alarm)
        while task:
            started = monotonic()
            try:
                task.work()
            except Exception:
                log.exception("work in the %s queue failed", self.name)
            finally:
                with self._lock:
                    self.queue.done(task)
                    self.wait_seconds.observe(started - task.queued_at)
                    self.work_seconds.observe(monotonic() - started)
            with self._lock:
                task = self._next_or_sleep(alarm)

    def _next_or_sleep(self, alarm: threading.Lock) -> Task | None:
        task = None if self._closed else self.queue.take()
        if task is None:
            self._sleepers.append(alarm)
        elif any(self.queue.waiting):
            self._wake_one()
        return task
