"""PubMed XML as NCBI writes it, cut into runs of whole records that any core can parse.

libxml2 checks every byte once, in `outline`, without building a tree. Only then are authors and
references dropped, and trees built of the rest.
A file that is in any way different raises `Irregular`, and is left to `pubmed_xml.read`.
"""

import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from lxml import etree

from mamba.formats.detection import COMPRESSED
from mamba.formats.metering import Meter, resumed
from mamba.formats.opening import decompressed
from mamba.formats.pubmed_xml import RECORDS, TEXT_PATHS, records_in, steps_within
from mamba.formats.source import FileRecord
from mamba.formats.xml_records import SAFE_PARSING, Element, local_name
from mamba.tagger import prune_xml

RUN_BYTES = 1 << 21
_LONGEST_RUN = 1 << 26
_LONGEST_PROLOG = 1000
_ROOT, _ROOT_END, _RECORD_END = b"<PubmedArticleSet>", b"</PubmedArticleSet>", b"</PubmedArticle>"
_READ = {"PubmedArticle": steps_within("")}
_TEXTS = {"PubmedArticle": steps_within("", TEXT_PATHS)}
_IDS = {"PubmedArticle": steps_within("", ("PMID",))}
# What that leaves of nearly every record.
_USUAL_ARTICLE = re.compile(
    rb'(<PubmedArticle><MedlineCitation(?: [A-Z]\w*="[^"]*")*>'
    rb'<PMID Version="([1-9]\d{0,8})">(\d+)</PMID></MedlineCitation></PubmedArticle>)'
)


class Citation(NamedTuple):
    id: str
    version: int


class Irregular(Exception):
    """The file may be broken, or only unusual."""


def runs(stream: IO[bytes]) -> Iterator[bytes]:
    """The root's content, in the same pieces each time. The stream may be compressed."""
    head = stream.read(_LONGEST_PROLOG)
    if COMPRESSED.match(head):
        head, stream = decompressed(resumed(head, stream), Meter(""), _LONGEST_PROLOG)
    prolog, root, rest = head.partition(_ROOT)
    # Each run is parsed without it, so it must change nothing. A "[" would begin declarations.
    if not root or b"[" in prolog or not _is_utf8(_parsed(b"", prolog=prolog)):
        raise Irregular
    while more := stream.read(RUN_BYTES):
        if (cut := more.rfind(_RECORD_END)) >= 0:
            cut += len(_RECORD_END)
            yield b"".join((rest, memoryview(more)[:cut]))
            rest = more[cut:]
        elif len(rest := rest + more) > _LONGEST_RUN:
            raise Irregular
    if not (rest := rest.rstrip(b" \t\r\n")).endswith(_ROOT_END):
        raise Irregular
    yield rest.removesuffix(_ROOT_END)


def outline(run: bytes) -> list[Citation | FileRecord]:
    """One for each record, with little more than its id. Raises `Irregular` unless all is sound."""
    _parsed(run, target=_Unbuilt())
    ids = prune_xml(run, _IDS)
    usual = _USUAL_ARTICLE.findall(ids)
    if sum(len(article) for article, _, _ in usual) == len(ids):
        return [Citation(pmid.decode(), int(version)) for _, version, pmid in usual]
    return [*records_of(ids)]


def pruned(run: bytes, *, metadata: bool = True) -> bytes:
    """A sound run without the elements that are not read, which are most of it."""
    return prune_xml(run, _READ if metadata else _TEXTS)


def records_of(run: bytes) -> list[FileRecord]:
    records: list[FileRecord] = []
    for element in _parsed(run):
        if not (local_name(element) in RECORDS and (found := records_in(element))):
            raise Irregular
        records += found
    return records


class _Unbuilt:
    """With this as its target, the parser only checks, and lets go of the GIL."""

    def close(self) -> None: ...


def _parsed(run: bytes, target: Any = None, prolog: bytes = b"") -> Any:
    parser = etree.XMLParser(target=target, **SAFE_PARSING)
    try:
        root = etree.fromstring(b"".join((prolog, _ROOT, run, _ROOT_END)), parser)
    except etree.XMLSyntaxError:
        raise Irregular from None
    if parser.error_log:  # Such as an undeclared prefix, which a target lets pass.
        raise Irregular
    return root


def _is_utf8(root: Element) -> bool:
    return str(root.getroottree().docinfo.encoding).lower() == "utf-8"
