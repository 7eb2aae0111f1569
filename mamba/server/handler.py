"""A class per request type, and what its stages may return."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, TypeAlias

from mamba.server.context import Server
from mamba.server.queues import Priority
from mamba.server.request import Request
from mamba.server.response import HttpError, Response


class Next(NamedTuple):
    """Go on with `stage`, on a worker of `queue`. A full queue answers 503."""

    queue: str
    stage: Callable[[], "Outcome"]
    priority: Priority = Priority.INTERACTIVE
    #: What the stage waits for, such as a remote host. One lane gets only some of the workers.
    lane: str | None = None


class Deferred:
    """Return one to wait, without a worker, until background work calls `resolve` or `fail`.

    The request still ends with 504 after `timeouts.request`. Then, or if the client leaves first,
    `on_abandon` is called; it must not block. Both methods are safe from any thread, and only
    the first call counts.
    """

    def __init__(self, on_abandon: Callable[[], object] | None = None) -> None:
        self._on_abandon = on_abandon
        self._future: Future[Outcome] = Future()

    def resolve(self, outcome: "Outcome") -> None:
        with suppress(InvalidStateError):
            self._future.set_result(outcome)

    def fail(self, error: Exception) -> None:
        """Answer as if a stage had raised `error`."""
        with suppress(InvalidStateError):
            self._future.set_exception(error)


Outcome: TypeAlias = Response | Next | Deferred


class Handler:
    """One request type. Each request gets an instance, which carries its state between stages.

    A stage is a method that takes no arguments and returns an `Outcome`; the first is `start`.
    In a stage `InputError` gives 400, `HttpError` its status, and any other exception a 500
    without its text.

    A route is given by `path`, by `segment` or by overriding `matches`, which are tried in that
    order. Several handlers may share a route if their methods differ.
    """

    #: Such as `/v1/jobs/{id}`. A placeholder takes one segment, found in `request.params`.
    path: ClassVar[str | None] = None
    #: Takes every path that has this segment, in any letter case. The last segment wins.
    segment: ClassVar[str | None] = None
    #: GET implies HEAD. The server answers OPTIONS unless it is listed.
    methods: ClassVar[Sequence[str]] = ("GET",)
    #: Where `start` runs. `None` is the listener thread: the request waits behind nothing and,
    #: with a body of up to 16 KiB, meets no limit unless it returns `Next`. It must not block.
    queue: ClassVar[str | None] = "parse"
    #: Whether the body is only stored as a job, so that `limits.job_body_bytes` bounds it.
    stores_body: ClassVar[bool] = False
    #: The OpenAPI path item for `path`: `{"get": {...}}`. A msgspec `Struct` class may stand
    #: wherever a schema does. The error responses are added for you.
    openapi: ClassVar[Mapping[str, Any]] = {}

    #: The plugin that lists this handler. Annotate it in a subclass to give it its type.
    plugin: Any

    def __init__(self, plugin: Any, request: Request) -> None:
        """Runs on the listener thread, before the body has arrived."""
        self.plugin = plugin
        self.server: Server = plugin.server
        self.request = request

    @classmethod
    def matches(cls, plugin: Any, path: str) -> bool:
        """Whether to take a path that no other route took. It must not block."""
        return False

    def start(self) -> Outcome:
        """The first stage, called once the whole body is there."""
        raise NotImplementedError

    def render_error(self, error: HttpError) -> Response:
        """The reply to every error on this route, the server's refusals too. It must not block.

        The server adds `error.headers`.
        """
        return Response.problem(error)

    def reply_headers(self) -> Mapping[str, str]:
        """Headers for every reply on this route, refusals and OPTIONS too. It must not block.

        By default they let the origins in `cors_origins` call the routes under `/v1`.
        """
        origins = self.server.config.cors_origins
        if not origins or not self.request.path.startswith("/v1/"):
            return {}
        origin = self.request.headers.get("origin")
        if origin is None or not (origin in origins or "*" in origins):
            return {"Vary": "Origin"}
        return {
            "Vary": "Origin",
            "Access-Control-Allow-Origin": origin,
            "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
            "Access-Control-Allow-Headers": "Authorization, Content-Type",
            "Access-Control-Expose-Headers": "Location, Retry-After, X-Request-Id",
        }
