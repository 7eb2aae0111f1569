"""The files of `www_dir`."""

import mimetypes
from pathlib import Path

from mamba.server import FileStream, Handler, HttpError, Outcome, Response
from mamba_jensenlab.service.shared import Service

INDEX_PAGE = "index.html"


class StaticFiles(Handler):
    """Takes every path that nothing else does, as looking for a file may block."""

    methods = ("GET", "POST")
    plugin: Service

    @classmethod
    def matches(cls, plugin: Service, path: str) -> bool:
        return plugin.settings.www_dir is not None

    def start(self) -> Outcome:
        folder = self.plugin.settings.www_dir
        if folder and (file := static_file(folder, self.request.path)):
            return file
        raise HttpError(404, "no action or file is served at this path")


def static_file(folder: Path, url_path: str) -> Response | None:
    """None for a path that is hidden, is no file, or leads out of the folder, also by a link."""
    parts = url_path.split("/")
    if any(part.startswith(".") and part != ".well-known" for part in parts):
        return None
    try:
        path = folder.joinpath(*parts)
        if path.is_dir():
            path /= INDEX_PAGE
        if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
            return None
        if path.stat().st_size > FileStream.PIECE_BYTES:
            return Response(FileStream(path.open("rb")), _media_type(path))
        return Response(path.read_bytes(), _media_type(path))
    except (OSError, ValueError):
        return None


def _media_type(path: Path) -> str:
    media_type, encoding = mimetypes.guess_type(path)
    if encoding:
        return "application/gzip" if encoding == "gzip" else "application/octet-stream"
    return media_type or "text/plain"
