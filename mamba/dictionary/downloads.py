"""Downloading vocabularies into a cache, taking up where an interrupted transfer stopped."""

import fcntl
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from mamba.dictionary.checksums import check_sha256, file_sha256
from mamba.dictionary.reporter import Reporter
from mamba.errors import InputError, MambaError
from mamba.files import atomic_write
from mamba.folders import cache_folder
from mamba.outbound import AddressPolicy, HttpClient, ReplyStream, TransferError

_ATTEMPT_SECONDS = 3600
_MAX_BYTES = 100_000_000_000


class _Receipt(msgspec.Struct):
    """What the server said of the file that is cached, or partly so."""

    etag: str = ""
    last_modified: str = ""
    encoded: bool = False  # A range would count the bytes as sent, and the file has them decoded.


def is_url(location: str) -> bool:
    return re.match(r"[A-Za-z]+://", location) is not None


class Downloads:
    def __init__(
        self,
        reporter: Reporter,
        *,
        cache: Path | None = None,
        allow_hosts: Iterable[str] = (),
        refresh: bool = False,
    ) -> None:
        self._reporter = reporter
        # The last part is the version of the cache's layout.
        self._cache = (cache or cache_folder() / "downloads") / "v1"
        self._client = HttpClient(
            AddressPolicy(allow_hosts), timeout=_ATTEMPT_SECONDS, max_bytes=_MAX_BYTES
        )
        self._refresh = refresh
        self._refreshed: set[str] = set()

    def fetch(self, url: str, sha256: str | None = None) -> tuple[Path, dict[str, str]]:
        """The cached file, and what an index should record about it."""
        shown = _public_url(url)
        folder = self._cache / hashlib.sha256(url.encode()).hexdigest()[:24]
        folder.mkdir(parents=True, exist_ok=True)
        # The file keeps its name, which tells its compression and often its version.
        path = folder / (re.sub(r"[^\w.-]", "_", shown.rpartition("/")[2]).lstrip(".") or "file")
        with (folder / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            is_stale = self._refresh and url not in self._refreshed
            found = file_sha256(path) if path.exists() and not is_stale else None
            if found is None or (sha256 and found != sha256.lower()):
                found = self._download(url, path, sha256)
                self._refreshed.add(url)
            provenance = {"url": shown, "sha256": found}
            if last_modified := _receipt(folder / ".receipt").last_modified:
                provenance["version"] = last_modified
        return path, provenance

    def _download(self, url: str, path: Path, sha256: str | None) -> str:
        partial, receipt = path.with_name(".partial"), path.with_name(".partial-receipt")
        while True:
            before = _size(partial)
            try:
                self._transfer(url, partial, receipt, path.name)
                break
            except TransferError as error:
                if _size(partial) <= before:  # Try again for as long as that gets further.
                    hint = "; build again to resume" if _size(partial) else ""
                    raise MambaError(f"cannot download {_public_url(url)}: {error}{hint}") from None
        try:
            found = check_sha256(partial, sha256, _public_url(url))
        except InputError:
            partial.unlink()  # Or the next build would resume it.
            raise
        receipt.replace(path.with_name(".receipt"))
        partial.replace(path)
        return found

    def _transfer(self, url: str, partial: Path, receipt_path: Path, name: str) -> None:
        receipt = _receipt(receipt_path)
        # With If-Range, a server whose file has changed sends all of the new one.
        validator = receipt.etag or receipt.last_modified
        start = _size(partial) if validator and not receipt.encoded else 0
        headers = {"Accept-Encoding": "identity"}
        if start:
            headers |= {"Range": f"bytes={start}-", "If-Range": validator}
        with self._client.stream(url, headers=headers, trusted=True) as reply:
            if reply.status == 200:
                partial.write_bytes(b"")
                _save_receipt(receipt_path, reply)
                return self._append(reply, partial, name)
            resumes = reply.headers.get("Content-Range", "").startswith(f"bytes {start}-")
            if start and reply.status == 206 and resumes:
                return self._append(reply, partial, name)
            if not start or reply.status not in (206, 416):
                raise TransferError(f"the server answered {reply.status}")
        partial.unlink()
        return self._transfer(url, partial, receipt_path, name)

    def _append(self, reply: ReplyStream, partial: Path, name: str) -> None:
        length = reply.headers.get("Content-Length", "")
        with partial.open("ab") as stream:
            total = stream.tell() + int(length) if length.isdecimal() else None
            for chunk in reply.chunks:
                stream.write(chunk)
                self._reporter.progress(f"Downloading {name}", stream.tell(), total)


def _public_url(url: str) -> str:
    """The URL without the password or query that it may have, as indexes get passed around."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise InputError(f"a source's URL is malformed: {error}") from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _receipt(path: Path) -> _Receipt:
    return msgspec.json.decode(path.read_bytes(), type=_Receipt) if path.exists() else _Receipt()


def _save_receipt(path: Path, reply: ReplyStream) -> None:
    etag = reply.headers.get("ETag", "")
    receipt = _Receipt(
        "" if etag.startswith("W/") else etag,  # A weak tag does not promise the same bytes.
        reply.headers.get("Last-Modified", ""),
        "Content-Encoding" in reply.headers,
    )
    with atomic_write(path) as stream:
        stream.write(msgspec.json.encode(receipt))
