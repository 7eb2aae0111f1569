"""Health, readiness and metrics. They are answered on the listener thread, behind nothing."""

from typing import TYPE_CHECKING

from prometheus_client import generate_latest

from mamba.server import Handler, HttpError, Outcome, Response

if TYPE_CHECKING:
    from mamba_api import Api

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def _describe(summary: str, media_type: str) -> dict[str, object]:
    reply = {"description": summary, "content": {media_type: {}}}
    return {"get": {"summary": summary, "responses": {"200": reply}}}


class Health(Handler):
    path = "/healthz"
    queue = None
    openapi = _describe("The process is alive, however busy", "application/json")

    def start(self) -> Outcome:
        return Response.json({"status": "ok"})


class Readiness(Handler):
    path = "/readyz"
    queue = None
    openapi = _describe(
        "The server has a whole dictionary, and is neither overloaded nor stopping",
        "application/json",
    )
    plugin: "Api"

    def start(self) -> Outcome:
        if self.server.draining:
            raise HttpError(503, "the server is stopping")
        if self.server.overloaded:
            raise HttpError(503, "the server is overloaded")
        if not self.plugin.dictionary.is_whole:
            raise HttpError(503, "the dictionary's file was written to, and is not whole yet")
        return Response.json({"status": "ready"})


class Metrics(Handler):
    path = "/metrics"
    queue = None
    openapi = _describe("Prometheus metrics; a public server wants the admin token", "text/plain")

    def start(self) -> Outcome:
        if self.server.public:
            self.server.require_admin(self.request)
        return Response(generate_latest(self.server.registry), _METRICS_TYPE)
