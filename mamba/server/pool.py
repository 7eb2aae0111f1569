"""A bounded queue, and the threads that serve it."""

import logging
import threading
from collections.abc import Callable
from time import monotonic

from mamba.server.config import QueueSettings
from mamba.server.histogram import Histogram
from mamba.server.loop import Loop, Timer
from mamba.server.queues import BULK, INTERACTIVE, FairQueue, Priority, QueueFull, Task

log = logging.getLogger(__name__)

_BRIEF_SECONDS = 0.005
_RETRY_SECONDS = 0.5


class Pool:
    """A queue and its workers, which start when they are first needed.

    At most one worker is being woken at a time, and it wakes the next if work remains. So a burst
    of short tasks costs one wake-up.

    Workers on brief tasks would mostly pass the GIL around, so one alone does those, half as fast
    again. Another stands by, in case a task turns out long.
    """

    def __init__(self, name: str, settings: QueueSettings, loop: Loop) -> None:
        self.name = name
        self.settings = settings
        self.queue = FairQueue(settings)
        self.wait_seconds = Histogram()
        self.work_seconds = Histogram()
        self.refusals = 0
        self.restarts = 0
        self._loop = loop
        self._retry: Timer | None = None
        self._lock = threading.Lock()
        self._sleepers: list[threading.Lock] = []
        self._threads = 0
        self._waking = False
        self._closed = False
        self._last_was_brief = False
        self._newest: Task | None = None  # While it runs, and only if it is interactive.
        self._brief_until = 0.0
        self._standby: threading.Lock | None = None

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

    def _one_worker_will_do(self) -> bool:
        return (
            self._newest is not None
            and self._last_was_brief
            and not self.queue.waiting[BULK]
            and monotonic() < self._brief_until
        )

    def _wake_one(self) -> None:
        if self._waking or (self._standby and self._one_worker_will_do()):
            return
        if self._sleepers:
            self._sleepers.pop().release()
            self._waking = True
        elif self._threads < self.settings.workers:
            try:
                threading.Thread(target=self._serve, name=self.name, daemon=True).start()
            except RuntimeError as error:
                log.error("no further %s worker could be started: %s", self.name, error)
                self._retry = self._retry or self._loop.call_later(_RETRY_SECONDS, self._wake_again)
            else:
                self._threads += 1
                self._waking = True

    def _wake_again(self) -> None:
        with self._lock:
            self._retry = None
            if any(self.queue.waiting):
                self._wake_one()

    def _serve(self) -> None:
        alarm = threading.Lock()
        alarm.acquire()
        try:
            while True:
                self._work_until_idle(alarm)
                if not (self._standby is alarm and self._stand_by(alarm)):
                    alarm.acquire()
        except BaseException:
            log.exception("a %s worker died, and is replaced", self.name)
            with self._lock:
                self.restarts += 1
                self._threads -= 1
                self._wake_one()

    def _stand_by(self, alarm: threading.Lock) -> bool:
        """Sleep while one worker will do. Returns whether the alarm rang."""
        while True:
            rang = alarm.acquire(timeout=_BRIEF_SECONDS)
            with self._lock:
                if rang or not self._one_worker_will_do():
                    self._standby = None
                    if any(self.queue.waiting):
                        self._wake_one()
                    return rang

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
                    self.work_seconds.observe(seconds := monotonic() - started)
                    self._last_was_brief = seconds < _BRIEF_SECONDS
                    if self._newest is task:
                        self._newest = None
            with self._lock:
                task = self._next_or_sleep(alarm)

    def _next_or_sleep(self, alarm: threading.Lock) -> Task | None:
        if self._one_worker_will_do():
            self._standby = self._standby or alarm
        elif not self._closed and (task := self.queue.take()):
            if task.priority is INTERACTIVE:
                self._newest, self._brief_until = task, monotonic() + _BRIEF_SECONDS
            if any(self.queue.waiting):
                self._wake_one()
            return task
        self._sleepers.append(alarm)
        return None
