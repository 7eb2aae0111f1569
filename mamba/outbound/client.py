"""GET and POST under an address policy, a size limit and one deadline."""

import io
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from mamba import __version__
from mamba.budget import hold
from mamba.outbound.decoding import decoded
from mamba.outbound.errors import RefusedError, TooLargeError, TransferError
from mamba.outbound.policy import AddressPolicy, host_of, split_url
from mamba.outbound.watchdog import WATCHDOG

if TYPE_CHECKING:  # requests is slow to import, so the first transfer does it.
    import requests

    from mamba.outbound.transfer import Transfer

_MAX_REDIRECTS = 5
_CHUNK_BYTES = 256 * 1024
_HEADERS = {"User-Agent": f"mamba-ner/{__version__}", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class StreamedBody:
    """A request body of known length that is never whole in memory."""

    length: int
    chunks: Callable[[], Iterable[bytes]]  # Called again after a redirect.

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.chunks())


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]  # Names ignore case.
    url: str  # After redirects.
    body: bytes

    @property
    def may_be_cut(self) -> bool:
        """Whether only the end of the connection marked the end of the body."""
        coding = self.headers.get("Content-Encoding", "") + self.headers.get(
            "Transfer-Encoding", ""
        )
        is_framed = any(name in coding.lower() for name in ("gzip", "deflate", "chunked"))
        return not is_framed and "Content-Length" not in self.headers


@dataclass(frozen=True)
class ReplyStream:
    status: int
    headers: Mapping[str, str]
    url: str
    chunks: Iterator[bytes]


class HttpClient:
    """Safe from many threads. It uses no proxy, `.netrc` or cookie.

    `settings` is the config section that holds `timeout` and `max_bytes`, for messages.
    """

    def __init__(
        self,
        policy: AddressPolicy | None = None,
        *,
        timeout: float = 60,
        max_bytes: int = 32_000_000,
        settings: str = "outbound",
    ) -> None:
        self._policy = policy or AddressPolicy()
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._settings = settings
        self._transfers: set[Transfer] = set()
        self._lock = threading.Lock()
        WATCHDOG.start()

    def check(self, url: str, *, trusted: bool = False, seconds: float = 1) -> None:
        """Raise `RefusedError` now for a URL that a later transfer would refuse.

        A name that is not resolved within `seconds` passes.
        """
        from mamba.outbound.transfer import checked_addresses

        host, port = split_url(_prepare(url, None, {}).url or "")
        with suppress(OSError):  # The name may resolve by then.
            checked_addresses(self._policy, host, port, trusted=trusted, seconds=seconds)

    def fetch(
        self,
        url: str,
        body: bytes | StreamedBody | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        trusted: bool = False,
    ) -> Reply:
        """GET, or POST if there is a body. Any status is a reply.

        `trusted` says that the operator, or a caller with a token, chose the URL.
        """
        with self.stream(url, body, headers, trusted=trusted) as reply:
            content = io.BytesIO()
            for chunk in reply.chunks:
                hold("the download", len(chunk) * 5 // 4)  # The buffer grows ahead.
                content.write(chunk)
            return Reply(reply.status, reply.headers, reply.url, content.getvalue())

    @contextmanager
    def stream(
        self,
        url: str,
        body: bytes | StreamedBody | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        trusted: bool = False,
    ) -> Iterator[ReplyStream]:
        """`fetch`, with the reply's body in pieces."""
        with self._transfer(trusted) as transfer, closing(transfer.adapter()) as adapter:
            # A requests.Session would read the environment, and each redirect's body unbounded.
            for _ in range(1 + _MAX_REDIRECTS):
                request = _prepare(url, body, {**_HEADERS, **(headers or {})})
                with self._explained(url, transfer):
                    response = adapter.send(request, stream=True)
                with response:
                    if not response.is_redirect:
                        chunks = self._chunks(response, url, transfer)
                        yield ReplyStream(response.status_code, response.headers, url, chunks)
                        return
                with self._explained(url, transfer):
                    url = urljoin(url, response.headers["Location"])
                if response.status_code == 303:
                    body = None
            raise TransferError(f"{host_of(url)} redirected more than {_MAX_REDIRECTS} times")

    def interrupt(self) -> None:
        """Make the transfers under way fail now."""
        with self._lock:
            for transfer in self._transfers:
                transfer.cut()

    @contextmanager
    def _transfer(self, trusted: bool) -> Iterator["Transfer"]:
        from mamba.outbound.transfer import Transfer

        transfer = Transfer(self._policy, trusted, self._timeout)
        with closing(transfer), WATCHDOG.watching(transfer.deadline, transfer.cut):
            with self._lock:
                self._transfers.add(transfer)
            try:
                yield transfer
            finally:
                with self._lock:
                    self._transfers.remove(transfer)

    def _chunks(
        self, response: "requests.Response", url: str, transfer: "Transfer"
    ) -> Iterator[bytes]:
        declared = response.raw.length_remaining or 0
        received = 0
        with self._explained(url, transfer):
            self._check_size(declared, url)
            # iter_content would drop what came before a cut, which a download resumes from.
            raw = iter(lambda: response.raw.read1(_CHUNK_BYTES, decode_content=False) or b"", b"")
            for chunk in decoded(raw, response.headers.get("Content-Encoding", "")):
                received += len(chunk)
                self._check_size(received, url)
                yield chunk

    def _check_size(self, size: int, url: str) -> None:
        if size > self._max_bytes:
            raise TooLargeError(
                f"{host_of(url)} sent more than {self._max_bytes} bytes "
                f"({self._settings}.max_bytes)"
            )

    @contextmanager
    def _explained(self, url: str, transfer: "Transfer") -> Iterator[None]:
        from urllib3.exceptions import HTTPError

        try:
            yield
        except RefusedError:
            raise
        except (OSError, HTTPError, ValueError, EOFError, zlib.error) as error:
            if transfer.seconds_left > 0:
                raise TransferError(f"{host_of(url)} failed: {_root_cause(error)}") from None
        # Also without an error: a reply of undeclared length looks complete when it is cut.
        if transfer.seconds_left <= 0:
            raise TransferError(
                f"{host_of(url)} did not finish within {self._timeout:g} s "
                f"({self._settings}.timeout)"
            )


def _prepare(
    url: str, body: bytes | StreamedBody | None, headers: Mapping[str, str]
) -> "requests.PreparedRequest":
    import requests

    split_url(url)
    try:
        return requests.Request(
            "GET" if body is None else "POST", url, headers, data=body
        ).prepare()
    except ValueError:
        raise RefusedError("the URL is malformed") from None


def _root_cause(error: BaseException) -> str:
    """requests' own messages quote the URL, keys included."""
    if isinstance(error, EOFError):
        return "its reply was cut short"
    while cause := error.__cause__ or error.__context__:
        error = cause
        if isinstance(error, OSError) and error.strerror:
            return error.strerror
    return f"its reply was broken ({type(error).__name__})"
