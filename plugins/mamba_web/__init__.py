"""The `web` plugin: the page at `/`, its files, and the facts that only it asks for."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from mamba import __version__
from mamba.server import Handler, HttpError, Outcome, Plugin, Response
from mamba_web.history import History

__all__ = ["Web"]

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    # Trusted Types make the browser refuse to turn any string into markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    # Under `no-referrer`, some browsers hide the origin of the page's own requests.
    "Referrer-Policy": "same-origin",
    # Checked at each use, so that an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
}


class _File(NamedTuple):
    content: bytes
    media_type: str
    etag: str

    @classmethod
    def read(cls, path: Path) -> Self:
        content = path.read_bytes()
        etag = f'"{hashlib.sha256(content).hexdigest()[:16]}"'
        return cls(content, _MEDIA_TYPES[path.suffix], etag)


class _Route(Handler):
    plugin: "Web"

    def reply_headers(self) -> Mapping[str, str]:
        return _HEADERS

    def send(self, name: str) -> Response:
        file = self.plugin.files.get(name)
        if file is None:
            raise HttpError(404, "the web page has no such file")
        if file.etag in self.request.headers.get("if-none-match", ""):
            return Response(b"", file.media_type, status=304, headers={"ETag": file.etag})
        return Response(file.content, file.media_type, headers={"ETag": file.etag})


class Page(_Route):
    path = "/"

    def start(self) -> Outcome:
        return self.send("index.html")


class Asset(_Route):
    path = "/_web/{folder}/{name}"

    def start(self) -> Outcome:
        return self.send("{folder}/{name}".format_map(self.request.params))


class About(_Route):
    path = "/_web/about"

    def start(self) -> Outcome:
        config = self.server.config
        return Response.json(
            {
                "version": __version__,
                "body_bytes": config.limits.body_bytes,
                "disabled_plugins": config.disabled_plugins,
            }
        )


class Load(_Route):
    path = "/_web/status"
    # It matters most when the queues are full.
    queue = None

    def start(self) -> Outcome:
        if self.server.public:
            self.server.require_admin(self.request)
        return Response.json({"now": self.server.status(), "samples": self.plugin.history.samples})


class Web(Plugin):
    name = "web"
    handlers = (Page, Asset, About, Load)

    def preload(self) -> None:
        self.history = History(self.server)
        self.files = {
            path.relative_to(_STATIC).as_posix(): _File.read(path)
            for path in _STATIC.rglob("*")
            if path.suffix in _MEDIA_TYPES
        }
