"""Doing tasks on this machine's cores or on a Dask cluster, with the results in order."""

import gc
import logging
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, Protocol, TypeVar

from mamba.errors import InputError, MambaError

_CONNECT_SECONDS = 10
# More than a task keeps alive, so that few are looked at in vain.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_stopping = threading.Event()


class _Sized(Protocol):
    @property
    def size(self) -> int: ...


T = TypeVar("T", bound=_Sized)
R = TypeVar("R")


def is_stopping() -> bool:
    """In a worker: whether nobody waits for its task any more."""
    return _stopping.is_set()


class Workers(ABC):
    @abstractmethod
    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """Takes only a few tasks ahead of the results that have been read."""

    def expect(self, size: int, prepare: Callable[[], None]) -> None:  # noqa: B027
        """Work of this size will come. Workers that have to start can call `prepare` meanwhile."""

    @abstractmethod
    def close(self) -> None: ...


class LocalWorkers(Workers):
    """Processes, since parsing, encoding and users' steps hold the GIL.

    Work of less than `least_size`, or of one task, is done sooner than they could start.
    """

    def __init__(self, count: int, least_size: int) -> None:
        self._count = count
        self._least_size = least_size
        self._pool: Any = None

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        if self._count == 1:
            return map(function, tasks)
        tasks, first, size = iter(tasks), [], 0
        for task in tasks:
            first.append(task)
            size += task.size
            if len(first) > 1 and size >= self._least_size:
                return self._on_pool(function, chain(first, tasks))
        return map(function, first)

    def expect(self, size: int, prepare: Callable[[], None]) -> None:
        if self._count > 1 and size > self._least_size:
            for _ in range(self._count):
                self._submit(prepare)

    def close(self) -> None:
        if self._pool:
            self._lifeline.send("stop")
            self._pool.shutdown(cancel_futures=True)
            self._lifeline.close()

    def _on_pool(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        from concurrent.futures import BrokenExecutor

        try:
            yield from in_order(partial(self._submit, function), tasks, lambda: self._count)
        except BrokenExecutor:
            raise MambaError("a worker process died, perhaps for lack of memory") from None

    def _submit(self, function: Callable[..., object], *arguments: object) -> Any:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._watched, self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(self._count, context, _start_worker, (self._watched,))
        # A worker that starts here inherits the mask, so Ctrl-C is for this process alone.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return self._pool.submit(function, *arguments)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class DaskWorkers(Workers):
    """Dask does a task again if its worker is lost."""

    def __init__(self, address: str, warn: Callable[[str], None]) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except ModuleNotFoundError:
            raise InputError('--scheduler needs Dask: pip install ".[dask]" in a clone') from None
        try:
            resolve_address(address)  # A client with a bad address prints a traceback as it dies.
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach the Dask scheduler at {address}: {error}") from None
        if not self._client.nthreads():
            warn(f"the Dask scheduler at {address} has no workers yet; waiting for some")

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        def submit(task: T) -> Any:
            # As an argument, the task would be taken apart in search of futures.
            return self._client.submit(partial(function, task), pure=False)

        try:
            yield from in_order(submit, tasks, lambda: sum(self._client.nthreads().values()))
        except KilledWorker:
            raise MambaError("one task killed several Dask workers; they may lack memory") from None
        except (CancelledError, ConnectionError):
            raise MambaError("the connection to the Dask scheduler was lost") from None
        except ImportError as error:
            raise MambaError(f"a Dask worker lacks this release of mamba-ner: {error}") from None

    def close(self) -> None:
        self._client.close()


def in_order(
    submit: Callable[[R], Any], tasks: Iterable[R], workers: Callable[[], int]
) -> Iterator[Any]:
    """The results of the futures that `submit` gives, with a few tasks ahead for each worker."""
    running: deque[Any] = deque()
    for task in tasks:
        running.append(submit(task))
        if len(running) > 2 * workers() + 1:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _start_worker(lifeline: Any) -> None:
    import multiprocessing

    def watch() -> None:
        lifeline.poll(None)  # Nobody reads the message, so every worker sees it.
        _stopping.set()

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)  # It was killed, and this process would wait for tasks for ever.

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # The main process has already given the warnings about term tables.
    logging.getLogger("mamba.dictionary").setLevel(logging.ERROR)
    for target in (watch, follow_parent):
        threading.Thread(target=target, daemon=True).start()
