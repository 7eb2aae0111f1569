"""PubMed baseline and update files as a source, so that PMIDs need no network."""

import hashlib
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from mamba.errors import InputError
from mamba.sources.ncbi import PubMed
from mamba.sources.records import Missing, Record
from mamba.store.pubmed import FILE_NAME, PubMedStore

_NUMBERED_FILE = re.compile(r"(?:pubmed|medline)([0-9]{2})n([0-9]{4})")
_decode = msgspec.json.Decoder(Record).decode


class LocalPubMed:
    """Finds the copy in the state folder, also if it is first loaded while we run."""

    def __init__(self, state_dir: Path) -> None:
        self._state_dir = state_dir
        self._store: PubMedStore | None = None
        self._lock = threading.Lock()

    def get(self, pmids: Sequence[str]) -> list[Record | Missing]:
        with self._lock:
            if not self._store and (self._state_dir / FILE_NAME).exists():
                self._store = PubMedStore(self._state_dir)
        known = self._store.get([int(pmid) for pmid in pmids]) if self._store else {}
        return [
            _decode(content) if content else Missing(str(pmid), "deleted from PubMed")
            for pmid, content in known.items()
        ]

    def close(self) -> None:
        if self._store:
            self._store.close()


def file_number(path: Path) -> int | None:
    """A file's place in NCBI's series: `pubmed25n1300.xml.gz` gives 251300."""
    found = _NUMBERED_FILE.match(path.name)
    return int(found[1] + found[2]) if found else None


def load_file(
    store: PubMedStore, path: Path, warn: Callable[[object], None]
) -> tuple[int, int] | None:
    """Return how many citations and deletions the file holds, or None if it was loaded before."""
    from mamba import formats

    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    if store.has_file(sha256):
        return None
    counts: Counter[str] = Counter()

    def changes() -> Iterator[tuple[int, int, bytes | None]]:
        for item in formats.read_records(path, "pubmed-xml", on_error=warn):
            if not (pmid := PubMed().canonical(item.id)):
                warn(f"{path}: {item.id!r} is not a PMID")
            elif isinstance(item, formats.Deletion):
                counts["deletions"] += 1
                yield int(pmid), item.version, None
            else:
                counts["citations"] += 1
                item.id = pmid
                yield int(pmid), item.metadata["version"], msgspec.json.encode(Record.of(item))
        if not counts:
            raise InputError(f"{path} holds no PubMed citations")

    store.apply(ascii(path.name), sha256, file_number(path), changes())
    return counts["citations"], counts["deletions"]
