"""One request's options, applied to its documents."""

from collections.abc import Iterable
from typing import TypedDict

import msgspec

from mamba.jobs.output import MAX_ANNOTATIONS
from mamba.pipeline.terms import TermList
from mamba.server import HttpError
from mamba.tagger import IndexTagger, Match, Matches
from mamba_api.annotate_request import AnnotateRequest, InputDocument


class _Switches(TypedDict):
    overlaps: bool
    abbreviations: bool
    context: bool


class Annotator:
    """Gives a document's annotations as a JSON array. It keeps to one dictionary version."""

    def __init__(self, tagger: IndexTagger, asked: AnnotateRequest) -> None:
        self._tagger = tagger
        self._types = asked.types
        self._terms = TermList(asked.terms) if asked.terms else None
        self._switches = _Switches(
            overlaps=asked.overlaps, abbreviations=asked.abbreviations, context=asked.context
        )

    def one(self, document: InputDocument | AnnotateRequest) -> bytes:
        text, breaks, id_ = _tagger_input(document)
        if self._terms is None:
            return _as_json(
                self._tagger.tag(
                    text, self._types, breaks=breaks, document_id=id_, **self._switches
                )
            )
        matches = self._terms.tag(
            self._tagger, text, self._types, breaks=breaks, document_id=id_, **self._switches
        )
        return _as_json(matches)

    def many(self, documents: Iterable[InputDocument]) -> Iterable[bytes]:
        if self._terms is not None:
            return map(self.one, documents)
        texts = map(_tagger_input, documents)
        found = self._tagger.tag_many(texts, self._types, threads=1, **self._switches)
        return map(_as_json, found)


def _as_json(matches: Matches | list[Match]) -> bytes:
    if len(matches) > MAX_ANNOTATIONS:
        raise HttpError(413, f"a text has over {MAX_ANNOTATIONS:,} names; send it in parts")
    if isinstance(matches, list):
        return msgspec.json.encode([match._asdict() for match in matches])
    return matches.to_json()


def _tagger_input(
    document: InputDocument | AnnotateRequest,
) -> tuple[str, tuple[int, ...], str | None]:
    text, title = document.text or "", document.title
    document_id = None if document.id is None else str(document.id)
    if title:
        return f"{title} {text}", (len(title) + 1,), document_id
    return text, (), document_id
