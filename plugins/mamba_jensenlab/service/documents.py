"""The tagging actions' common part: their options, and a document that is given or fetched."""

import re
import sys
from collections.abc import Sequence, Sized
from functools import partial
from urllib.parse import quote

from mamba.budget import Scope, hold
from mamba.errors import InputError
from mamba.formats import Shown
from mamba.jobs import as_http_errors
from mamba.outbound import host_of
from mamba.server import Deferred, HttpError, Next, Outcome, Priority
from mamba.sources import Fetch, Missing, PubMed
from mamba.tagger import IndexTagger, Matches
from mamba_jensenlab.matching import Found, mentions, scan
from mamba_jensenlab.service.action import Action
from mamba_jensenlab.service.form import Form, entity_types
from mamba_jensenlab.tags import in_page, shown_of

_MAX_ID_CHARACTERS = 8192
_MAX_HASH_CHARACTERS = 256
# A longer text yields to the short ones that people are waiting for.
_INTERACTIVE_CHARACTERS = 200_000
_BYTES_PER_MENTION = 150
_FEW_MATCHES = 200
_AMBIGUITY = 10  # Entities to a match, on average, in the largest reply.
_SETTING = "(plugins.jensenlab.max_matches)"
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_DOI_PREFIX = re.compile(r"\Adoi:\s*", re.IGNORECASE)
_IDENTIFYING = ("doi", "document_identifier", "uri", "url", "pmid", "hash")
_RARE = frozenset((*_IDENTIFYING, "auto_detect", "ignore_blacklist", "auto_detect_doi"))


class TaggingAction(Action):
    """A subclass overrides `answer`, which is called on a tag worker once `text` is there."""

    text: str
    #: Whether `text` is known to be no markup, as a fetched abstract is.
    plain = False
    #: Whether `text` is the HTML of a page that was fetched or stored.
    is_page = False
    #: Where the sections of a plain text start.
    breaks: Sequence[int] = ()
    document_id: str | None = None
    url: str | None = None
    pmid: str | None = None
    hash: str | None = None
    is_open = True
    _auto_detect = True

    def answer(self) -> Outcome:
        raise NotImplementedError

    def default_types(self) -> frozenset[int]:
        return frozenset(self.plugin.settings.entity_types)

    def answer_from_store(self, page: str) -> Outcome:
        """For a request that has only a hash."""
        self.is_page = True
        return self._tag_later(page)

    def mentions(self, text: str, types: frozenset[int] | None = None) -> list[Found]:
        """Of the types that were asked for, or of just `types`."""
        tagger = self.plugin.dictionary.tagger
        with Scope():  # The text without its markup goes with the matches.
            shown, matches = self.scan(tagger, text, types)
            found = in_page(shown, mentions(tagger, matches))
        hold("the matches", len(found) * _BYTES_PER_MENTION)
        self.check_ambiguity([candidates for _, _, candidates in found])
        return found

    def scan(
        self, tagger: IndexTagger, text: str, types: frozenset[int] | None = None
    ) -> tuple[Shown, Matches]:
        auto_detect = types is None and self._auto_detect
        if types is None:
            types = self._types
            if self.document_id:
                types |= self.plugin.curation.added_types(self.document_id)
        try:
            shown = shown_of(text, self.plain, self.breaks)
            matches = scan(tagger, shown.text, self.document_id, types, auto_detect, shown.breaks)
        except InputError as error:
            raise HttpError(413, str(error)) from None
        self.check_count(matches)
        return shown, matches

    def check_count(self, matches: Matches) -> None:
        if len(matches) > (limit := self.plugin.settings.max_matches):
            raise HttpError(
                413, f"the document has more than {limit:,} matches; send it in parts {_SETTING}"
            )

    def check_ambiguity(self, entities: Sequence[Sized]) -> None:
        """One name can mean a protein in each of thousands of organisms."""
        most = _AMBIGUITY * self.plugin.settings.max_matches
        if len(entities) > _FEW_MATCHES and sum(map(len, entities)) > most:
            raise HttpError(
                413,
                "the document's names mean too many entities; send it in parts, or ask for "
                f"fewer types {_SETTING}",
            )

    def run(self, form: Form) -> Outcome:
        given = form.get("entity_types")
        self._types = self.default_types() if given is None else entity_types(given)
        if not _RARE.isdisjoint(form):
            self._read_rare_parameters(form)
        text = form["document"] if "document" in form else form.get("text")
        if text is not None:
            self.text = text
            return self.answer()
        if self.url or self.pmid:
            self.request.refuse_foreign("have documents fetched")
        if self.url:
            return Next("download", partial(self._download, self.url), lane=host_of(self.url))
        if self.pmid:
            if PubMed().canonical(self.pmid) is None:
                raise InputError(f"pmid must be a PubMed id, not {self.pmid[:40]!r}")
            return self._ask_pubmed(self.plugin.sources.start(PubMed(), [self.pmid]))
        if self.hash:
            # A link to a stored page opens, as the page that holds the link cannot read it.
            if self.request.headers.get("sec-fetch-mode") != "navigate":
                self.request.refuse_foreign("read stored pages")
            with as_http_errors():
                page = self.plugin.pages.get(self.hash)
            hold("the page", sys.getsizeof(page))
            return self.answer_from_store(page)
        raise InputError("give the text as the parameter document, or give uri, pmid, doi or hash")

    def _read_rare_parameters(self, form: Form) -> None:
        self._auto_detect = form.integer("auto_detect") != 0
        for without_effect in ("ignore_blacklist", "auto_detect_doi"):
            form.integer(without_effect)
        self.pmid, self.hash = form.first("pmid"), form.first("hash")
        if doi := _DOI_PREFIX.sub("", form.first("doi", "document_identifier") or ""):
            self.url = self.plugin.settings.doi_url + quote(doi)
        elif uri := form.first("uri", "url"):
            self.url = uri if _SCHEME.match(uri) else f"http://{uri}"
        self.document_id = doi or self.url or self.pmid or self.hash
        if len(self.document_id or "") > _MAX_ID_CHARACTERS:
            raise InputError(f"a doi, uri or pmid has at most {_MAX_ID_CHARACTERS:,} characters")
        if len(self.hash or "") > _MAX_HASH_CHARACTERS:
            raise InputError(f"a hash has at most {_MAX_HASH_CHARACTERS} characters")

    def _tag_later(self, text: str) -> Next:
        self.text = text
        is_long = len(text) > _INTERACTIVE_CHARACTERS
        return Next("tag", self.answer, Priority.BULK if is_long else Priority.INTERACTIVE)

    def _download(self, url: str) -> Outcome:
        from mamba_jensenlab.service.download import download_text

        text, media_type = download_text(self.plugin.outbound, url, trusted=self.request.admin)
        self.is_page = "html" in media_type
        self.plain = not self.is_page and "xml" not in media_type
        return self._tag_later(text)

    def _ask_pubmed(self, fetch: Fetch) -> Next:
        lane = self.plugin.sources.host(PubMed())
        return Next("download", partial(self._pubmed_step, fetch), lane=lane)

    def _pubmed_step(self, fetch: Fetch) -> Outcome:
        with as_http_errors():
            delay = fetch.step()
        if delay is not None:
            waiting = Deferred()
            self.server.call_later(delay, partial(waiting.resolve, self._ask_pubmed(fetch)))
            return waiting
        [record] = fetch.documents
        if isinstance(record, Missing):
            is_absent = record.reason.startswith(("not ", "deleted"))
            raise HttpError(404 if is_absent else 502, f"PMID {record.id}: {record.reason}")
        self.plain, self.breaks = True, record.breaks
        return self._tag_later(record.text)
