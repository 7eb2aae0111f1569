"""A `getAnnotations` request as an order for a job."""

import logging
from collections import defaultdict
from datetime import UTC, datetime
from itertools import pairwise
from typing import cast, get_args
from urllib.parse import quote, urlencode

from mamba.errors import InputError
from mamba.jobs import AnySource, Callback, Order
from mamba.sources import DocumentServer, Missing, Pmc, PubMed, Record
from mamba_becalm.messages import (
    CustomParameters,
    DocumentEntry,
    Incomplete,
    Parameters,
    is_set,
    spelt,
)
from mamba_becalm.output import Options
from mamba_becalm.settings import BeCalmSettings, Format

log = logging.getLogger(__name__)


def order_for(
    asked: Parameters, custom: CustomParameters, settings: BeCalmSettings, *, trusted: bool
) -> Order:
    """`trusted` says that the caller showed the secret or the admin token."""
    if not asked.documents:
        raise Incomplete("no documents")
    if asked.communication_id in (None, ""):
        raise Incomplete("no communication_id")
    if _has_passed(asked.expired):
        log.warning("a BeCalm request arrived after its deadline, and is processed anyway")
    options = Options(
        types=[spelt(name) for name in asked.types or ()],
        disambiguate=is_set(custom.disambiguate, settings.disambiguate),
        counts_bytes=not is_set(custom.utf8, settings.offsets == "characters"),
        format=_format(custom.format or settings.format),
    )
    given, ids = _documents(asked.documents, _sources(custom, settings, trusted))
    return Order(
        options=options,
        given=given,
        ids=ids,
        callback=_callback(str(asked.communication_id), options.format, custom, settings, trusted),
        cached=is_set(custom.cache, True),
    )


def _format(name: str) -> Format:
    if name.upper() not in get_args(Format):
        raise InputError(f"custom_parameters.format must be one of {', '.join(get_args(Format))}")
    return cast(Format, name.upper())


def _has_passed(deadline: object) -> bool:
    try:
        moment = datetime.fromisoformat(str(deadline).strip())
    except ValueError:
        return False
    return moment.replace(tzinfo=moment.tzinfo or UTC) < datetime.now(UTC)


def _callback(
    communication_id: str,
    format: Format,
    custom: CustomParameters,
    settings: BeCalmSettings,
    trusted: bool,
) -> Callback:
    configured = (settings.apiurl or "").rstrip("/")
    base = (custom.apiurl or "").strip().rstrip("/") or configured
    if not base:
        raise Incomplete("no apiurl, in custom_parameters or in the config (plugins.becalm.apiurl)")
    if "?" in base or "#" in base:
        raise InputError("apiurl cannot have a query or a fragment")
    is_ours = base == configured
    # The configured key never goes to a place that a caller chose.
    key = custom.apikey or (is_ours and settings.apikey) or ""
    query = urlencode({"apikey": key, "communicationId": communication_id}, quote_via=quote)
    return Callback(f"{base}/saveAnnotations/{format}?{query}", trusted or is_ours)


def _sources(
    custom: CustomParameters, settings: BeCalmSettings, trusted: bool
) -> dict[str, AnySource]:
    sources: dict[str, AnySource] = {"PUBMED": PubMed(), "PMC": Pmc()}
    for name, ours in settings.servers.items():
        sources[spelt(name)] = DocumentServer(ours.url, ours.key, trusted=True)
    our_urls = {ours.url for ours in settings.servers.values()}
    for name, theirs in dict(custom.servers or {}).items():
        sources[spelt(name)] = DocumentServer(
            theirs.url, theirs.key, trusted or theirs.url in our_urls
        )
    return sources


def _documents(
    entries: list[DocumentEntry], sources: dict[str, AnySource]
) -> tuple[list[Record | Missing], list[tuple[AnySource, list[str]]]]:
    spellings = {name: spelt(name or "") for name in {entry.source for entry in entries}}
    given: list[Record | Missing] = []
    ids: defaultdict[str, list[str]] = defaultdict(list)
    # The callback names a document by its id alone, so a repeat would overlap the first.
    # Sorting finds repeats in a fraction of the memory that a set of all ids would take.
    repeated = {a for a, b in pairwise(sorted(str(e.document_id) for e in entries)) if a == b}
    taken: dict[str, str] = {}
    for entry in entries:
        id, name = str(entry.document_id), spellings[entry.source]
        if entry.text or (name not in sources and (entry.abstract or (entry.title and not name))):
            name = "INLINE"
        if name not in sources and name != "INLINE":
            unknown = f"the source {entry.source!r:.80} is unknown"
            given.append(Missing(id, f"{unknown}; list it in custom_parameters.servers"))
            continue
        if id in taken:
            if taken[id] != name:
                given.append(Missing(id, "a document of another source has the same id"))
            continue
        if id in repeated:
            taken[id] = name
        if name in sources and not entry.text:
            ids[name].append(id)
        elif entry.text and entry.abstract and entry.text != entry.abstract:
            given.append(Missing(id, "it has both text and abstractText; give one"))
        else:
            record = Record.titled(id, entry.title or "", entry.text or entry.abstract or "")
            entry.title = entry.text = entry.abstract = None  # So that the text is held once.
            given.append(record)
    return given, [(sources[name], group) for name, group in ids.items()]
