"""What a handler answers with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from http.client import responses as REASONS
from typing import IO, Self

import msgspec

from mamba.errors import MambaError


class HttpError(MambaError):
    """Raise it in a stage to refuse the request. The client sees `detail`."""

    def __init__(self, status: int, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status = status
        # It may quote the caller, and must stay encodable.
        self.detail = detail.encode(errors="backslashreplace").decode()
        self.headers = dict(headers or {})
        if status in (429, 503):
            self.headers.setdefault("Retry-After", "1")

    @property
    def title(self) -> str:
        return REASONS.get(self.status, "Error")


class Stream(ABC):
    """A body that is produced piece by piece, no faster than the client reads it.

    It holds no worker while it waits for the client, or for something to send.
    """

    #: The queue whose workers call `read`, at bulk priority.
    queue = "parse"
    _on_wake: Callable[[], None] | None = None

    @abstractmethod
    def read(self) -> bytes | None:
        """Return the next piece, `None` at the end, or `b""` for "nothing until I call `wake`".

        It is called when all earlier pieces have left, and never twice at once. An exception
        cuts the connection, so that the client cannot take the body for complete.
        """

    def wake(self) -> None:
        """Have `read` called again. Safe from any thread and at any time, even during `read`."""
        if on_wake := self._on_wake:
            on_wake()

    def close(self) -> None:  # noqa: B027
        """Called once after the last `read`, also if the client left. It must not block."""


class FileStream(Stream):
    """The rest of an open file, which it closes."""

    PIECE_BYTES = 256 * 1024

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self) -> bytes | None:
        return self._file.read(self.PIECE_BYTES) or None

    def close(self) -> None:
        self._file.close()


class Response:
    """A `str` body is sent as UTF-8. The server adds the length, the date and the request id."""

    __slots__ = ("body", "content_type", "headers", "status")

    def __init__(
        self,
        body: bytes | str | Stream = b"",
        content_type: str = "text/plain; charset=utf-8",
        *,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.body = body.encode(errors="replace") if isinstance(body, str) else body
        self.content_type = content_type
        self.status = status
        self.headers = dict(headers) if headers else {}

    @classmethod
    def json(
        cls, value: object, *, status: int = 200, headers: Mapping[str, str] | None = None
    ) -> Self:
        """`value` is anything that msgspec encodes; `msgspec.Raw` embeds finished JSON."""
        return cls(msgspec.json.encode(value), "application/json", status=status, headers=headers)

    @classmethod
    def problem(cls, error: HttpError) -> Self:
        """An RFC 9457 problem document."""
        problem = {
            "type": "about:blank",
            "title": error.title,
            "status": error.status,
            "detail": error.detail,
        }
        return cls(msgspec.json.encode(problem), "application/problem+json", status=error.status)
