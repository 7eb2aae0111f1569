"""Taking a handler from stage to stage, across the queues, until it has an answer."""

import errno
import logging
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from mamba.budget import Shortage
from mamba.errors import InputError, LimitError, UnavailableError
from mamba.server.account import Account
from mamba.server.handler import Deferred, Next, Outcome
from mamba.server.queues import Priority
from mamba.server.request import Request
from mamba.server.response import HttpError, Response
from mamba.server.runtime import Runtime

log = logging.getLogger(__name__)

Result = Response | HttpError | None

_SHORTAGES = {
    errno.EMFILE: "file descriptors",
    errno.ENFILE: "file descriptors",
    errno.ENOMEM: "memory",
    errno.ENOSPC: "disk space",
    errno.EDQUOT: "disk space",
}


def as_http_error(error: BaseException, request_id: str) -> HttpError:
    """What the client may know of an exception. The rest goes to the log."""
    if isinstance(error, HttpError):
        # A fresh one, since a traceback would keep the stage's data alive.
        return HttpError(error.status, error.detail, error.headers)
    if isinstance(error, InputError):
        return HttpError(413 if isinstance(error, LimitError) else 400, str(error))
    if isinstance(error, UnavailableError):
        return HttpError(503, str(error))
    if isinstance(error, Shortage):
        return HttpError(429 if error.is_clients_own else 503, str(error))
    if isinstance(error, MemoryError):
        error = OSError(errno.ENOMEM, "out of memory")
    if isinstance(error, OSError) and error.errno in _SHORTAGES:
        log.error("request %s failed: %s", request_id, error)
        return HttpError(503, f"the server is out of {_SHORTAGES[error.errno]}")
    log.error("request %s failed", request_id, exc_info=error)
    return HttpError(500, f"the server failed; its log has the cause under the id {request_id}")


class Stages:
    """Passes from thread to thread, with one at a time in charge.

    `on_result` is called exactly once, on the listener thread, when no queue holds the request
    any longer. It gets `None` if the request was abandoned before it had an answer.
    """

    __slots__ = ("_account", "_deferred", "_on_result", "_request", "_runtime")

    def __init__(
        self,
        runtime: Runtime,
        request: Request,
        account: Account,
        on_result: Callable[[Result], None],
    ) -> None:
        self._runtime = runtime
        self._request = request
        self._account = account
        self._on_result = on_result
        self._deferred: Deferred | None = None

    def enqueue(
        self,
        queue: str,
        stage: Callable[[], Outcome],
        priority: Priority = Priority.INTERACTIVE,
        lane: str | None = None,
    ) -> None:
        try:
            work = partial(self._run, stage)
            self._runtime.pools[queue].submit(work, self._request.client, priority, lane)
        except Exception as error:
            self._fail(error)

    def follow(self, outcome: Outcome | None) -> None:
        try:
            if isinstance(outcome, Response):
                self._end(outcome)
            elif isinstance(outcome, Next):
                self.enqueue(*outcome)
            elif isinstance(outcome, Deferred):
                self._deferred = outcome
                outcome._future.add_done_callback(partial(self._resume, outcome._on_abandon))
                if self._request.abandoned:
                    outcome._future.cancel()
            else:
                raise TypeError(f"a stage returned a {type(outcome).__name__}, not an Outcome")
        except Exception as error:
            self._fail(error)

    def abandon(self) -> None:
        self._request.abandoned = True
        if deferred := self._deferred:
            deferred._future.cancel()

    def _run(self, stage: Callable[[], Outcome]) -> None:
        if self._request.abandoned:
            self._end(None)
            return
        try:
            outcome = self._account.run(stage)
        except BaseException as error:
            self._fail(error)
            if not isinstance(error, Exception):
                raise  # The client has its answer; the pool replaces the worker.
        else:
            self.follow(outcome)

    def _resume(self, on_abandon: Callable[[], object] | None, future: Future[Outcome]) -> None:
        if future.cancelled():
            if on_abandon:
                self._runtime.loop.post(on_abandon)
            self._end(None)
        elif error := future.exception():
            self._fail(error)
        else:
            self.follow(future.result())

    def _fail(self, error: BaseException) -> None:
        self._end(as_http_error(error, self._request.id))

    def _end(self, result: Result) -> None:
        self._deferred = None
        self._runtime.loop.post(self._on_result, result)
