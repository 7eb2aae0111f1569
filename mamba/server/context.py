"""What the server offers to a plugin."""

import hmac
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from prometheus_client import CollectorRegistry

from mamba.folders import default_state_dir
from mamba.server.account import Account
from mamba.server.limits import Lease
from mamba.server.loop import Timer
from mamba.server.metrics import Status
from mamba.server.queues import Priority
from mamba.server.request import Request
from mamba.server.response import HttpError
from mamba.server.runtime import Runtime

T = TypeVar("T")

TOKEN_VARIABLE = "MAMBA_ADMIN_TOKEN"


class Plugins(Protocol):
    """What the server needs of the loaded plugins, which in turn need the server."""

    @property
    def handlers(self) -> Sequence[Any]: ...

    def service(self, name: str) -> object: ...


class Server:
    """`self.server` in a plugin or handler. Any thread may call it, and no call blocks."""

    def __init__(self, runtime: Runtime, plugins: Plugins, *, public: bool) -> None:
        self._runtime = runtime
        self._plugins = plugins
        self.config = config = runtime.config
        #: Whether it binds beyond loopback or stands behind a proxy.
        self.public = public
        #: The `HOST[:PORT]` entries that outbound requests may reach although they are not global.
        self.allow_hosts: Sequence[str] = config.allow_hosts
        #: Exists, and is its owner's alone. Other server processes may share it.
        self.state_dir: Path = config.state_dir or default_state_dir()
        #: What `/metrics` shows: `Counter("mamba_x", "Help.", registry=server.registry)`.
        self.registry: CollectorRegistry = runtime.metrics.registry
        self._token = (os.environ.get(TOKEN_VARIABLE) or config.admin_token or "").strip()

    def require(self, name: str, kind: type[T]) -> T:
        """The service `name`, an instance of `kind`. Call it in `preload`.

        The plugin that `offers` it is preloaded first. If there is none, start-up stops.
        """
        service = self._plugins.service(name)
        if not isinstance(service, kind):
            raise TypeError(f"the service {name!r} is not a {kind.__name__}")
        return service

    @property
    def handlers(self) -> Sequence[Any]:
        """The `Handler` classes of all plugins, once they are preloaded."""
        return self._plugins.handlers

    def submit(
        self,
        queue: str,
        work: Callable[[], object],
        *,
        client: str,
        priority: Priority = Priority.BULK,
        lane: str | None = None,
    ) -> None:
        """Run `work` on a worker of `queue`, or raise `QueueFull`. Its exceptions are logged.

        Clients take turns. `lane` names what the work waits for, such as a remote host; one lane,
        like one client, gets only some of a queue's workers. Keep each piece of work short.
        """
        charged = partial(Account(self._runtime, client).run_once, work)
        self._runtime.pools[queue].submit(charged, client, priority, lane)

    def call_later(self, delay: float, callback: Callable[[], object]) -> Timer:
        """Call back on the listener thread in `delay` seconds. It must not block: `submit`."""
        return self._runtime.loop.call_later(delay, callback)

    def lease(self, client: str, size: int = 0, *, force: bool = False) -> Lease:
        """Count a job, holding `size` bytes, against its client's limits until it is released.

        Over a limit this raises a 429 or 503 `HttpError`. `force` counts it regardless, as for a
        job that was accepted before a restart.
        """
        return self._runtime.ledger.open("jobs", client, size, force=force)

    @property
    def overloaded(self) -> bool:
        """Whether a queue, or a limit for all clients together, is at least nine tenths full."""
        return self._runtime.overloaded

    @property
    def draining(self) -> bool:
        """Whether the server has been told to stop."""
        return self._runtime.draining

    def status(self) -> Status:
        """Queue depth, throughput and latency at this moment."""
        return self._runtime.metrics.status()

    def is_admin_token(self, token: str) -> bool:
        """Compares in constant time. Always false if no token is configured."""
        shown, known = (text.encode(errors="surrogatepass") for text in (token, self._token))
        return bool(known) and hmac.compare_digest(shown, known)

    def require_admin(self, request: Request) -> None:
        """Raise a 401 or 403 `HttpError` unless the request shows the admin token."""
        if request.admin:
            return
        if not self._token:
            raise HttpError(
                403, f"this needs an admin token; set admin_token or {TOKEN_VARIABLE} on the server"
            )
        raise HttpError(
            401,
            "this needs the server's admin_token, sent as 'Authorization: Bearer TOKEN'",
            {"WWW-Authenticate": "Bearer"},
        )
