"""The actions that tag a document."""

import hashlib
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from io import BytesIO
from urllib.parse import quote, urlencode

from mamba.budget import decoded_cost, encoded, hold
from mamba.dictionary import ORGANISM, ORGANISM_TRIGGER
from mamba.formats import on_own_thread, read
from mamba.jobs import as_http_errors
from mamba.server import Outcome, Response
from mamba_jensenlab.matching import meanings
from mamba_jensenlab.render.entities import XML, Written, layout_named
from mamba_jensenlab.render.markup import tagged_html, user_settings_div, without_leftovers
from mamba_jensenlab.render.open_annotation import open_annotation
from mamba_jensenlab.service.documents import TaggingAction
from mamba_jensenlab.service.form import Form
from mamba_jensenlab.tags import may_have_markup

_SHORT_TEXT = 10_000
_MARKUP_OF_A_NAME = 120
_GROWTH_OF_A_REPLY = 6  # In pieces and whole, and perhaps in wide characters.
_COPIES_WHILE_STORED = 3
_PUBMED_PAGE = "https://pubmed.ncbi.nlm.nih.gov/"


class GetEntities(TaggingAction):
    segment = "GetEntities"

    def run(self, form: Form) -> Outcome:
        self._layout = layout_named(form.get("format", "xml"))
        return super().run(form)

    def answer(self) -> Outcome:
        tagger, layout, text = self.plugin.dictionary.tagger, self._layout, self.text
        self.plain = self.plain or not may_have_markup(text)
        _, matches = self.scan(tagger, text if self.plain else without_leftovers(text))
        names, counts, entities = matches.tally(meanings(tagger, layout.entities))
        if len(set(names)) < len(names):
            names, counts, entities = _one_row_for_each_name(names, counts, entities)
        self.check_ambiguity(entities)
        if len(text) > _SHORT_TEXT:
            sizes = (
                len(name) * len(each) + sum(map(len, each))
                for name, each in zip(names, entities, strict=True)
            )
            hold("the reply", _GROWTH_OF_A_REPLY * (sum(sizes) + len(names) * _MARKUP_OF_A_NAME))
        reply = layout.reply(names, counts, entities)
        return self.xml_reply(reply, "text/plain") if layout is XML else self.reply(reply)


def _one_row_for_each_name(
    names: list[str], counts: list[int], entities: list[Written]
) -> tuple[list[str], list[int], list[Written]]:
    """A name may mean one entity here and another there, but the reply lists it once."""
    totals: Counter[str] = Counter()
    merged: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name, count, written in zip(names, counts, entities, strict=True):
        totals[name] += count
        merged[name] |= dict.fromkeys(written)
    return list(totals), list(totals.values()), list(map(tuple, merged.values()))


class OpenAnnotation(TaggingAction):
    segment = "OpenAnnotation"

    def default_types(self) -> frozenset[int]:
        return frozenset((9606, -1, -2, -22, -25, -26, -27))

    def run(self, form: Form) -> Outcome:
        self._index = form.integer("annotation_index")
        return super().run(form)

    def answer(self) -> Outcome:
        graph = open_annotation(self.mentions(self.text), self.document_id, self._index)
        return self.reply(graph, "application/ld+json")


class GetHtml(TaggingAction):
    segment = "GetHTML"

    def answer(self) -> Outcome:
        if not self.hash:
            return self.answer_from_store(self.tagged_page())
        page = self.page_to_store()
        self.store(self.hash, page)
        return self.answer_from_store(page)

    def page_to_store(self) -> str:
        self.request.refuse_foreign("store pages")
        page = encoded(self.tagged_page())
        hold("the page", decoded_cost(page) + _COPIES_WHILE_STORED * len(page))
        return page.decode()

    def answer_from_store(self, page: str | Iterator[str]) -> Outcome:
        response = self.reply(page, "text/html")
        # The markup is the caller's. The operator's popups need script, which then runs in an
        # origin of its own.
        sandbox = "sandbox allow-scripts allow-popups" if self.plugin.script else "sandbox"
        response.headers["Content-Security-Policy"] = sandbox
        return response

    def tagged_page(self) -> Iterator[str]:
        text = self.text if self.plain else without_leftovers(self.text)
        return tagged_html(
            text,
            self.mentions(text),
            self.document_id,
            self.plugin.styles,
            basename="reflect",
            add_events=True,
            force_important=True,
            html_footer=user_settings_div(self.plugin.settings.user_settings),
            script=self.plugin.script,
            plain=self.plain,
        )

    def store(self, hash: str, page: str) -> None:
        with as_http_errors():
            self.plugin.pages.put(hash, page, self.request.client)


class GetUri(GetHtml):
    segment = "GetURI"

    def answer(self) -> Outcome:
        page = self.page_to_store()
        self.hash = self.hash or hashlib.md5(page.encode(), usedforsecurity=False).hexdigest()
        self.store(self.hash, page)
        return self.answer_from_store(page)

    def answer_from_store(self, page: str | Iterator[str]) -> Outcome:
        """The page's address, under the prefix by which the caller reached us."""
        headers = self.request.headers
        scheme = "https" if headers.get("x-forwarded-proto") == "https" else "http"
        site = f"{scheme}://{headers['host']}" if "host" in headers else ""
        segments = self.request.path.split("/")
        own = [each.lower().replace(" ", "") for each in segments].index("geturi")
        prefix = quote("/".join(segments[:own]), errors="replace")
        return self.reply(f"{site}{prefix}/GetHTML?{urlencode({'hash': self.hash})}")


class Extract(TaggingAction):
    segment = "Extract"
    popup = False

    def answer(self) -> Response:
        from mamba_jensenlab.render.extract import CONTENT_POLICY, extract_page

        text = self.text
        if self.is_page:
            text, self.plain = _visible_text(without_leftovers(text)), True
        mentions = self.mentions(text)
        page = extract_page(
            text,
            mentions,
            self.document_id,
            self.plugin.styles,
            source_url=self.url or (_PUBMED_PAGE + quote(self.pmid) if self.pmid else ""),
            organisms=self._named_organisms(text),
            popup=self.popup,
        )
        response = self.reply(page, "text/html")
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        return response

    def _named_organisms(self, text: str) -> dict[int, str]:
        """They label their genes, also when organisms were not asked for."""
        named = self.mentions(text, frozenset((ORGANISM, ORGANISM_TRIGGER)))
        entities = [each.entity for _, _, candidates in named for each in candidates]
        return {entity.organism: entity.name for entity in entities}


class ExtractPopup(Extract):
    segment = "ExtractPopup"
    popup = True


def _visible_text(page: str) -> str:
    # The byte order mark overrules a charset that the page declares.
    hold("the page", 2 * sys.getsizeof(page))
    stream = BytesIO(page.encode("utf-8-sig"))
    [document] = on_own_thread(lambda: list(read(stream, "html", name="the page")))
    return document.text
