"""One request's life on the listener thread: admitted, handled, answered, accounted for."""

from collections.abc import Mapping
from time import monotonic
from typing import Protocol

from mamba.server import wire
from mamba.server.account import Account
from mamba.server.config import KIB
from mamba.server.handler import Handler, Outcome
from mamba.server.limits import Lease
from mamba.server.loop import guarded
from mamba.server.parser import Head
from mamba.server.pump import Pump
from mamba.server.response import HttpError, Response, Stream
from mamba.server.site import Site
from mamba.server.stages import Result, Stages, as_http_error
from mamba.server.trust import Peer

#: What a request may hold without counting against a limit, if it needs no worker either.
UNCOUNTED_BYTES = 16 * KIB
NO_ROUTE = "-"
_CLIENT_LEFT = 499
_RARE_HEADERS = frozenset(
    {"sec-fetch-site", "origin", "referer", "authorization", "content-encoding"}
)
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


class Channel(Protocol):
    """What an exchange needs of its connection."""

    def send(self, data: bytes, *, last: bool) -> None: ...

    def close(self) -> None: ...


class Exchange:
    """The connection calls `admit`, then `start` or `refuse`, and always `end`."""

    def __init__(self, site: Site, channel: Channel, peer: Peer, head: Head) -> None:
        self._site = site
        self._runtime = site.runtime
        self._channel = channel
        self._head = head
        self._started = monotonic()
        self._label = NO_ROUTE
        self._status = _CLIENT_LEFT
        self._sent = 0
        self._handler: Handler | None = None
        self._lease: Lease | None = None
        self._stages: Stages | None = None
        self._preflight: Response | None = None
        self._answered = self._ended = False
        self.pump: Pump | None = None
        self.keep_alive = head.keep_alive
        request = self._request = head.request
        request.id = next(site.request_ids)
        request.client = peer.client
        if peer.is_proxy and "x-forwarded-for" in request.headers:
            request.client = site.trust.client_behind(peer, request.headers["x-forwarded-for"])
        self._account = Account(self._runtime, request.client)
        request.spool = self._account.spool

    def admit(self) -> None:
        """Route the request and count it, before its body is read. Raises to refuse it."""
        site, head, request = self._site, self._head, self._request
        headers = request.headers
        route = site.router.find(request)
        if not route:
            site.trust.check_host(headers.get("host", "localhost"))
            raise HttpError(404, "nothing is served at this path; /openapi.json lists the routes")
        endpoint = route.endpoint(request.method)
        self._label = route.label
        kind, plugin = endpoint or route.first
        handler = self._handler = kind(plugin, request)
        site.trust.check_host(headers.get("host", "localhost"))
        if not endpoint:
            allow = {"Allow": route.allowed}
            if request.method != "OPTIONS":
                raise HttpError(405, f"this path takes only {route.allowed}", allow)
            self._preflight = Response(status=204, headers=allow)
        if not _RARE_HEADERS.isdisjoint(headers):
            self._check_rare_headers(handler)
        length, limits = head.length or 0, self._runtime.config.limits
        if handler.stores_body and limits.job_body_bytes:
            head.body_limit = "job_body_bytes"
        head.check_body_size(length, limits)
        if handler.queue or head.size + length > UNCOUNTED_BYTES:
            self._hold(length)

    def _check_rare_headers(self, handler: Handler) -> None:
        request, headers = self._request, self._request.headers
        request.foreign = self._site.trust.is_foreign(headers)
        # A browser lets any page send a form or plain text to any server, unasked.
        if (
            request.foreign
            and request.method not in _SAFE_METHODS
            and "access-control-allow-origin" not in map(str.lower, handler.reply_headers())
        ):
            request.refuse_foreign("call this route")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            request.admin = self._site.server.is_admin_token(token.strip())
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise HttpError(415, "send the body without a Content-Encoding")

    def _hold(self, size: int, *, force: bool = False) -> None:
        size += self._head.size
        if self._lease:
            self._lease.resize(size, force=force)
        else:
            ledger = self._runtime.ledger
            self._lease = ledger.open("requests", self._request.client, size, force=force)

    def count_chunks(self, size: int) -> None:
        """A chunked body is counted as it grows."""
        if self._head.length is None and (self._lease or size > UNCOUNTED_BYTES):
            self._hold(size)

    def count_unsent(self, size: int) -> None:
        """A reply that the client is slow to take counts too, against its next requests."""
        self._hold(len(self._request.body) + size, force=True)

    def start(self, body: bytes) -> None:
        handler = self._handler
        assert handler
        self._request.body = body
        outcome: Outcome | None = self._preflight
        try:
            self.count_chunks(len(body))
            if not outcome and not handler.queue:
                outcome = handler.start()
                if not isinstance(outcome, Response) or isinstance(outcome.body, Stream):
                    self._hold(len(body))
        except (Exception, SystemExit) as error:
            self.refuse(error)
            return
        self._stages = Stages(self._runtime, self._request, self._account, self._on_result)
        if handler.queue and not self._preflight:
            self._stages.enqueue(handler.queue, handler.start)
        else:
            self._stages.follow(outcome)

    def refuse(self, cause: BaseException) -> None:
        """Answer with an error, at any time before the reply has begun."""
        if self._stages:
            self._stages.abandon()
        error = as_http_error(cause, self._request.id)
        handler = self._handler or Handler(self._site.no_plugin, self._request)
        try:
            response = handler.render_error(error)
            response.headers.update(error.headers)
            message = self._encode(response, handler.reply_headers())
        except Exception as failure:
            message = self._encode(Response.problem(as_http_error(failure, self._request.id)), {})
        self._send(message, last=not self.pump)

    def _on_result(self, result: Result) -> None:
        self._stages = None
        if self._answered or self._ended or result is None:
            if isinstance(result, Response) and isinstance(result.body, Stream):
                guarded(result.body.close)
            self._release_if_over()
        elif isinstance(result, Response):
            assert self._handler
            try:
                message = self._encode(result, self._handler.reply_headers())
            except Exception as failure:
                self.refuse(failure)
            else:
                self._send(message, last=not self.pump)
        else:
            self.refuse(result)

    def _encode(self, response: Response, route_headers: Mapping[str, str]) -> bytes:
        """The head, and the body unless a pump is now set up for it."""
        body, request, http_1_0 = response.body, self._request, self._head.http_1_0
        has_body = request.method != "HEAD" and response.status not in wire.BODILESS_STATUSES
        stream = None if isinstance(body, bytes) else body
        if self._runtime.draining or (http_1_0 and stream is not None):
            self.keep_alive = False
        try:
            head = wire.encode_head(
                response, route_headers, request.id, keep_alive=self.keep_alive, http_1_0=http_1_0
            )
            self._status = response.status
            if not has_body:
                return head
            if isinstance(body, bytes):
                return head + body
            self.pump = Pump(
                self._runtime, request, self._account, body, self._send_piece, self._channel.close
            )
            return head
        finally:
            if stream is not None and self.pump is None:
                guarded(stream.close)

    def _send_piece(self, piece: bytes | None) -> None:
        if self._head.http_1_0:
            self._send(piece or b"", last=piece is None)
        else:
            self._send(wire.encode_chunk(piece or b""), last=piece is None)

    def _send(self, data: bytes, *, last: bool) -> None:
        self._answered = True
        self._sent += len(data)
        self._channel.send(data, last=last)

    def end(self) -> None:
        """The reply has left, or the connection has closed."""
        self._ended = True
        if self._stages:
            self._stages.abandon()
        if self.pump:
            self.pump.close()  # It closes the account, once its stream is no longer read.
        self._release_if_over()
        request, label, status, now = self._request, self._label, self._status, monotonic()
        seconds = now - self._started
        self._runtime.metrics.count_reply(label, status, now, seconds)
        self._site.access_log.add(request, label, status, self._sent, seconds)

    def _release_if_over(self) -> None:
        # A request left in a queue still counts, or leaving would be a way round the limits.
        if self._ended and not self._stages:
            if self._lease:
                self._lease.release()
            if not self.pump:
                self._account.close()
            self.pump = None
