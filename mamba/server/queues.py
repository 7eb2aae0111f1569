"""A fair priority queue."""

from collections import OrderedDict, deque
from collections.abc import Callable
from enum import IntEnum

import msgspec

from mamba.server.config import QueueSettings
from mamba.server.response import HttpError


class Priority(IntEnum):
    #: Short, and somebody is waiting for it.
    INTERACTIVE = 0
    #: One batch of something large. It yields to interactive work, but never starves.
    BULK = 1


# Reading a member from its class is slow.
INTERACTIVE, BULK = Priority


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
        self._has_caps = bool(settings.client_workers or settings.lane_workers)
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
        if not self.waiting[BULK] or self.running[BULK] >= self._bulk_workers:
            return self._take(INTERACTIVE)
        starving = not self.running[BULK]
        if starving and self._bulk_passed_over >= self._bulk_every:
            task = self._take(BULK) or self._take(INTERACTIVE)
        else:
            task = self._take(INTERACTIVE) or self._take(BULK)
        if task and starving:
            self._bulk_passed_over = 0 if task.priority is BULK else self._bulk_passed_over + 1
        return task

    def done(self, task: Task) -> None:
        self.running[task.priority] -= 1
        if self._has_caps:
            self._hold(task, -1)

    def _take(self, priority: Priority) -> Task | None:
        turns = self._turns[priority]
        for client, tasks in turns.items():
            place = self._first_allowed(tasks) if self._has_caps else 0
            if place is None:
                continue
            task = tasks[place]
            del tasks[place]
            if tasks:
                turns.move_to_end(client)
            else:
                del turns[client]
            self.waiting[priority] -= 1
            self.running[priority] += 1
            if self._has_caps:
                self._hold(task, 1)
            return task
        return None

    def _first_allowed(self, tasks: deque[Task]) -> int | None:
        """The first fits unless a cap is reached. At worst this reads all of one client's tasks."""
        if self._clients.allows(tasks[0].client, tasks[0].priority):
            for place, task in enumerate(tasks):
                if self._lanes.allows(task.lane, task.priority):
                    return place
        return None

    def _hold(self, task: Task, workers: int) -> None:
        self._clients.add(task.client, workers)
        self._lanes.add(task.lane, workers)
