"""Which handler takes a path."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mamba.errors import MambaError
from mamba.server.handler import Handler
from mamba.server.plugin import Plugin
from mamba.server.request import Request

_PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")


class Endpoint(NamedTuple):
    handler: type[Handler]
    plugin: Plugin


class Route:
    def __init__(self, label: str) -> None:
        #: Stands for the path in logs and metrics, where a job's id must not appear.
        self.label = label
        self.endpoints: dict[str, Endpoint] = {}

    def add(self, endpoint: Endpoint) -> None:
        for method in endpoint.handler.methods:
            if (other := self.endpoints.setdefault(method, endpoint)) is not endpoint:
                raise MambaError(
                    f"the plugins {other.plugin.name} and {endpoint.plugin.name} "
                    f"both take {method} {self.label}"
                )

    def endpoint(self, method: str) -> Endpoint | None:
        return self.endpoints.get(method) or self.endpoints.get("GET" if method == "HEAD" else "")

    @property
    def first(self) -> Endpoint:
        """Speaks for the route when no handler takes the method."""
        return next(iter(self.endpoints.values()))

    @property
    def allowed(self) -> str:
        implied = ["HEAD", "OPTIONS"] if "GET" in self.endpoints else ["OPTIONS"]
        return ", ".join(dict.fromkeys([*self.endpoints, *implied]))


class Router:
    def __init__(self, plugins: Iterable[Plugin]) -> None:
        self._exact: dict[str, Route] = {}
        self._patterns: dict[re.Pattern[str], Route] = {}
        self._pattern_starts: tuple[str, ...] = ()
        self._segments: dict[str, Route] = {}
        self._custom: list[Route] = []
        for plugin in plugins:
            for handler in plugin.handlers:
                self._add(Endpoint(handler, plugin))

    def _add(self, endpoint: Endpoint) -> None:
        handler = endpoint.handler
        if handler.queue is not None and handler.queue not in endpoint.plugin.server.config.queues:
            raise MambaError(f"config: queues: {handler.__name__} needs `{handler.queue}`")
        if path := handler.path:
            if "{" in path:
                pattern = re.compile(_PLACEHOLDER.sub(r"(?P<\1>[^/]+)", re.escape(path)))
                self._patterns.setdefault(pattern, Route(path)).add(endpoint)
                self._pattern_starts += (path.partition("{")[0],)
            else:
                self._exact.setdefault(path, Route(path)).add(endpoint)
        if segment := handler.segment:
            self._segments.setdefault(segment.lower(), Route(f"/{segment}")).add(endpoint)
        if not path and not segment:
            self._custom.append(Route(handler.__name__))
            self._custom[-1].add(endpoint)

    def find(self, request: Request) -> Route | None:
        """Also fills in `request.params`."""
        path = request.path
        if route := self._exact.get(path):
            return route
        if path.startswith(self._pattern_starts):
            for pattern, route in self._patterns.items():
                if match := pattern.fullmatch(path):
                    request.params = match.groupdict()
                    return route
        for segment in reversed(path.lower().replace(" ", "").split("/")):
            if route := self._segments.get(segment):
                return route
        for route in self._custom:
            if route.first.handler.matches(route.first.plugin, path):
                return route
        return None
