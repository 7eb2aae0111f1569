"""What all the actions share: routing by name, the form, CORS, charsets, gzip and error pages."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import ClassVar

from mamba.budget import encoded, hold
from mamba.server import Handler, HttpError, Next, Outcome, Priority, Response
from mamba_jensenlab.service.form import Form, read_form
from mamba_jensenlab.service.shared import Service
from mamba_jensenlab.service.static import static_file

_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET,POST,OPTIONS",
    "Access-Control-Allow-Headers": (
        "Accept,Cache-Control,Content-Type,Depth,If-Modified-Since,NCBI-PHID,Origin,User-Agent,"
        "X-File-Name,X-File-Size,X-Prototype-Version,X-Requested-With"
    ),
}
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.0-9]*[1-9]))", re.IGNORECASE)
_GZIP_CONTAINER = 16
# A longer body yields to the short ones that people are waiting for.
_INTERACTIVE_BYTES = 200_000
_SMALL_BYTES = 4096


class Action(Handler):
    """A subclass sets `segment` and overrides `run`."""

    methods: ClassVar[Sequence[str]] = ("GET", "POST", "OPTIONS")
    # The first stage does all the work if it can: a change of queue costs more than an abstract.
    queue: ClassVar[str | None] = "tag"
    plugin: Service
    #: Whether a page of any origin may call it, with a text of its own.
    is_open: ClassVar[bool] = False
    charset = "utf-8"

    def start(self) -> Outcome:
        request = self.request
        if request.method == "OPTIONS":
            return Response()
        if not self.is_open:
            request.refuse_foreign(f"call {self.segment}")
        if len(request.body) > _INTERACTIVE_BYTES:
            return Next(self.queue or "tag", self._read, Priority.BULK)
        return self._read()

    def _read(self) -> Outcome:
        request = self.request
        # A file such as /extract/logo.png is not the action Extract.
        if folder := self.plugin.settings.www_dir:
            may_be_file = "." in request.path or not (request.body or request.query_string)
            if may_be_file and (file := static_file(folder, request.path)):
                return file
        self.charset = request.charset
        return self.run(read_form(request, self.charset))

    def run(self, form: Form) -> Outcome:
        raise NotImplementedError

    def reply(self, text: str | Iterable[str], media_type: str = "text/plain") -> Response:
        """In the request's charset, and compressed if the client accepts that."""
        errors = "xmlcharrefreplace" if media_type == "text/html" else "replace"
        if isinstance(text, str) and len(text) < _INTERACTIVE_BYTES:
            body = text.encode(self.charset, errors)
        else:
            body = encoded([text] if isinstance(text, str) else text, self.charset, errors)
            hold("the reply", 2 * len(body))  # Once more behind its head, or compressed.
        response = Response(body, f"{media_type}; charset={self.charset}")
        if body and media_type.startswith("text/"):
            response.headers["Vary"] = "Accept-Encoding"
            if _accepts_gzip(self.request.headers.get("accept-encoding", "")):
                response.body = _gzipped(body)
                response.headers["Content-Encoding"] = "gzip"
        return response

    def xml_reply(self, xml: str | Iterable[str], media_type: str) -> Response:
        if self.charset != "utf-8":  # Its declaration says UTF-8, which ASCII is too.
            pieces = [xml] if isinstance(xml, str) else xml
            xml = encoded(pieces, "ascii", "xmlcharrefreplace").decode()
            hold("the reply", len(xml))
        return self.reply(xml, media_type)

    def render_error(self, error: HttpError) -> Response:
        page = small_page(f"{error.status} {error.title}", f"<p>{escape(error.detail)}</p>")
        return Response(page, "text/html; charset=utf-8", status=error.status)

    def reply_headers(self) -> Mapping[str, str]:
        return _CORS if self.is_open or not self.request.foreign else {}


def small_page(title: str, markup: str) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><title>{escape(title)}</title></head>'
        f"<body><h1>{escape(title)}</h1>{markup}</body></html>"
    )


@lru_cache(maxsize=32)
def _accepts_gzip(accepted: str) -> bool:
    return _GZIP.search(accepted) is not None


def _gzipped(body: bytes) -> bytes:
    # Setting up zlib's full tables takes longer than compressing a small reply.
    window, memory = (10, 3) if len(body) < _SMALL_BYTES else (zlib.MAX_WBITS, zlib.DEF_MEM_LEVEL)
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, zlib.DEFLATED, _GZIP_CONTAINER + window, memory)
    return packer.compress(body) + packer.flush()
