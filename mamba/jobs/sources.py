"""The sources joined to the local copy, the cache, the rate limit and the HTTP client."""

import hashlib
import logging
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import msgspec

from mamba.budget import Charge, Shortage
from mamba.document import Document
from mamba.errors import LimitError
from mamba.files import StrPath
from mamba.folders import default_state_dir
from mamba.outbound import AddressPolicy, HttpClient, RateLimiter, Reply, host_of
from mamba.sources.document_server import DocumentServer
from mamba.sources.fetch import Fetch
from mamba.sources.local import LocalPubMed
from mamba.sources.ncbi import Efetch, Pmc, PubMed
from mamba.sources.records import Missing, Record
from mamba.sources.settings import NcbiSettings, SourceSettings
from mamba.sources.source import BadReplyError, DocumentSource
from mamba.store import DamagedError, StoreError
from mamba.store.cache import DocumentCache

__all__ = ["DocumentSources", "Missing", "Pmc", "PubMed", "Record", "fetch_pubmed"]

log = logging.getLogger(__name__)

# NCBI allows 3 and 10. The margin is for requests that the network bunches up.
_NCBI_RATE, _NCBI_RATE_WITH_KEY = 2.7, 9
_MAY_BE_CUT = "its end may be missing: the reply had neither a length nor a last line break"
_ANONYMOUS = NcbiSettings(api_key="", email="")
_decode_records = msgspec.json.Decoder(list[Record]).decode


class DocumentSources:
    """One to a process, as NCBI's rate limit is. Safe from many threads.

    `count` is told how many documents came from where: "local", "cache" or "download".
    """

    def __init__(
        self,
        client: HttpClient,
        state_dir: Path,
        settings: SourceSettings,
        count: Callable[[str, int], None] = lambda origin, documents: None,
    ) -> None:
        self._client = client
        self._settings = settings
        self._count = count
        self._local = LocalPubMed(state_dir)
        self._cache = DocumentCache(state_dir, settings.cache) if settings.cache.enabled else None
        allowed = _NCBI_RATE_WITH_KEY if settings.ncbi.api_key else _NCBI_RATE
        self._ncbi_limiter = RateLimiter(settings.ncbi.requests_per_second or allowed)

    def host(self, source: DocumentSource) -> str:
        """What a download from `source` waits for: its lane in the download queue."""
        return host_of(source.address(self._settings.ncbi))

    def most_ids(self, source: Efetch) -> int:
        """In one batch."""
        return source.most_ids(self._settings.ncbi)

    def start(self, source: DocumentSource, ids: Sequence[str], *, cached: bool = True) -> Fetch:
        """Prepare to get one batch. Nothing happens before its first `step`."""
        return Fetch(_Origin(self, source, cached), ids, self._settings.downloads)

    def get(self, source: DocumentSource, ids: Sequence[str]) -> list[Record | Missing]:
        """Get one batch, sleeping through any waits."""
        fetch = self.start(source, ids)
        while (delay := fetch.step()) is not None:
            time.sleep(delay)
        return fetch.documents

    def expire(self) -> None:
        if self._cache:
            self._cache.expire()

    def close(self) -> None:
        self._local.close()
        if self._cache:
            self._cache.close()


class _Origin:
    def __init__(self, sources: DocumentSources, source: DocumentSource, cached: bool) -> None:
        self.host = sources.host(source)
        self.canonical = source.canonical
        self._sources = sources
        self._source = source
        self._open_ended: set[int] = set()  # The CRCs of replies that may have been cut.
        self._cache = sources._cache if cached else None
        self._ncbi = sources._settings.ncbi
        self._url = source.address(self._ncbi)
        # The query without ids tells PubMed from PMC, and one list of a server from another.
        identity = self._url.encode() + source.query([], _ANONYMOUS).body
        self._key_prefix = hashlib.sha256(identity).hexdigest()[:32]

    def stored(self, ids: Sequence[str]) -> Iterable[Record | Missing]:
        known: dict[str, Record | Missing] = {}
        if isinstance(self._source, PubMed):
            known = {found.id: found for found in self._local(ids)}
            self._sources._count("local", len(known))
        cached = self._cached([id for id in ids if id not in known])
        self._sources._count("cache", len(cached))
        known.update((record.id, record) for record in cached)
        if isinstance(self._source, Efetch) and not self._ncbi.enabled:
            reason = "not stored here, and downloads are off (plugins.jobs.ncbi.enabled)"
            return [known.get(id) or Missing(id, reason) for id in ids]
        return known.values()

    def take_turn(self) -> float:
        return self._sources._ncbi_limiter.take_turn() if isinstance(self._source, Efetch) else 0

    def ask(self, ids: Sequence[str]) -> Reply:
        body, content_type = self._source.query(ids, self._ncbi)
        return self._sources._client.fetch(
            self._url, body, {"Content-Type": content_type}, trusted=self._source.is_trusted()
        )

    def accept(self, ids: Sequence[str], reply: Reply) -> list[Record | Missing]:
        asked = set(ids)
        found = list(self._source.parse(reply.body, asked))
        if reply.may_be_cut and not self._source.shows_its_end(reply.body):
            if (crc := zlib.crc32(reply.body)) not in self._open_ended:
                self._open_ended.add(crc)
                raise BadReplyError("sent a reply that ends in the middle of a line")
            if found and isinstance(last := found[-1], Record):  # It may be this server's way.
                found[-1] = last.with_warning(_MAY_BE_CUT)
        found = [document for document in found if document.id in asked]
        records = [document for document in found if isinstance(document, Record)]
        self._sources._count("download", len(records))
        if isinstance(self._source, DocumentServer):
            records = [record for record in records if not record.warning]
        if self._cache and records:
            try:
                with Charge("documents to cache", 4 * sum(record.memory for record in records)):
                    encode = msgspec.json.encode
                    self._cache.put({self._key_prefix + r.id: encode(r) for r in records})
            except (StoreError, LimitError, Shortage) as error:
                log.warning("documents were not cached: %s", error)
        return found

    def _local(self, ids: Sequence[str]) -> list[Record | Missing]:
        try:
            return self._sources._local.get(ids)
        except (DamagedError, zlib.error, msgspec.DecodeError) as error:
            log.error("the local copy of PubMed was passed over: %s", error)
            reason = (
                "the local copy of PubMed is damaged; move pubmed.sqlite away and load it again"
            )
            return [] if self._ncbi.enabled else [Missing(id, reason) for id in ids]

    def _cached(self, ids: Sequence[str]) -> list[Record]:
        if self._cache and ids:
            try:
                found = _decode_records(self._cache.get([self._key_prefix + id for id in ids]))
                return list(map(self._source.from_cache, found))
            except Shortage:
                raise
            except (StoreError, LimitError, ValueError, msgspec.DecodeError, MemoryError) as error:
                log.warning("the document cache was passed over: %r", error)
        return []


def fetch_pubmed(
    pmids: Iterable[str], state_dir: StrPath | None = None, config: SourceSettings | None = None
) -> Iterator[Document | Missing]:
    """Each PMID's document, in order, without a server."""
    config = config or SourceSettings()
    client = HttpClient(AddressPolicy([host_of(config.ncbi.url)]))
    folder = Path(state_dir) if state_dir else default_state_dir()
    remaining = iter(pmids)
    with closing(DocumentSources(client, folder, config)) as sources:
        sources.expire()
        while batch := list(islice(remaining, config.ncbi.ids_per_request)):
            for found in sources.get(PubMed(), batch):
                yield found.to_document() if isinstance(found, Record) else found
