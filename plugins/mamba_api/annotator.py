"""One request's options, applied to its documents."""

from collections.abc import Iterable

from mamba.tagger import IndexTagger, within_limit
from mamba_api.annotate_request import AnnotateRequest, InputDocument


class Annotator:
    """Gives a document's annotations as a JSON array. It keeps to one dictionary version."""

    def __init__(self, tagger: IndexTagger, asked: AnnotateRequest) -> None:
        self._search = tagger.search(asked)

    def one(self, document: InputDocument | AnnotateRequest) -> bytes:
        return within_limit(self._search.tag(*_tagger_input(document))).to_json()

    def many(self, documents: Iterable[InputDocument]) -> Iterable[bytes]:
        found = self._search.tag_many(map(_tagger_input, documents), threads=1)
        return (within_limit(matches).to_json() for matches in found)


def _tagger_input(
    document: InputDocument | AnnotateRequest,
) -> tuple[str, tuple[int, ...], str | None]:
    text, title = document.text or "", document.title
    document_id = None if document.id is None else str(document.id)
    if title is not None:
        return f"{title} {text}", (len(title) + 1,), document_id
    return text, (), document_id
