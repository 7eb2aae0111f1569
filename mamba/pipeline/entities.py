"""The steps that find names: in the dictionary, and in a short list."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mamba.document import ENTITIES, Document, entities_of
from mamba.errors import InputError
from mamba.files import open_text, without_compression
from mamba.mentions import TagOptions, Term
from mamba.pipeline.processor import Processor
from mamba.tagger import IndexTagger, Matches, Search
from mamba.tagger.terms import empty_index, merged


class Entities(Processor):
    """The options are those of `Tagger.tag`. Without a tagger it uses the starter dictionary."""

    name = "entities"
    takes_tag_options = True

    def __init__(
        self,
        tagger: IndexTagger | None = None,
        types: Sequence[str] | None = None,
        *,
        layer: str = ENTITIES,
        **options: Any,
    ) -> None:
        if tagger is None:
            from mamba.live import Tagger

            tagger = Tagger()
        self.tagger = tagger
        self.writes = (layer,)
        self._options = TagOptions.of({"types": types, **options})
        self._prepared = tagger.fingerprint, tagger.search(self._options)
        self.gives_scores = self._prepared[1].is_scored

    def matches(self, document: Document) -> Matches:
        """What `process` would store, for a caller that needs no layer."""
        return self._search().tag(document.text, document.breaks, document.id)

    def matches_of_each(self, documents: Sequence[Document]) -> list[Matches]:
        texts = [(document.text, document.breaks, document.id) for document in documents]
        return list(self._search().tag_many(texts, threads=1))

    def _search(self) -> Search:
        fingerprint, search = self._prepared
        if (current := self.tagger.fingerprint) != fingerprint:  # A server's follows its edits.
            search = self.tagger.search(self._options)
            self._prepared = current, search
        return search

    def process(self, document: Document) -> None:
        document.add_layer(self.writes[0], entities_of(self.matches(document)))


class Terms(Processor):
    """Adds a short list's matches to a layer. The overlap rule covers what is there already."""

    name = "terms"
    appends = True

    def __init__(
        self,
        terms: Sequence[Term | str] = (),
        *,
        file: Path | None = None,
        overlaps: bool = False,
        layer: str = ENTITIES,
    ) -> None:
        listed = (*terms, *(_read_terms(Path(file)) if file else ()))
        if not listed:
            raise InputError("there are no terms; give `terms`, or a `file` that holds some")
        self._search = IndexTagger(empty_index()).search(TagOptions(terms=listed, overlaps=True))
        self._overlaps = overlaps
        self.writes = (layer,)

    def process(self, document: Document) -> None:
        [layer] = self.writes
        old = {document.match(each): each for each in document.layers.get(layer, ())}
        found = self._search.tag(document.text, document.breaks)
        if found or layer not in document.layers:
            matches = merged([*found, *old], self._overlaps)
            # An annotation that stays as it was keeps its own type and features.
            pairs = zip(matches, entities_of(matches), strict=True)
            document.add_layer(layer, [old.get(match, new) for match, new in pairs])


def _read_terms(path: Path) -> Iterator[Term | str]:
    """A `.txt` file has a name on each line. Any other is a term table, as `dict build` reads."""
    if without_compression(path).suffix.lower() == ".txt":
        with open_text(path) as lines:
            yield from (" ".join(line.split()) for line in lines if line.strip())
        return
    from mamba.dictionary.downloads import Downloads
    from mamba.dictionary.readers.table import TABLE
    from mamba.dictionary.records import NamedEntity
    from mamba.dictionary.reporter import Reporter
    from mamba.dictionary.source import Vocabulary, Workspace

    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Reporter(), Downloads(Reporter()), Path(scratch))
        for record in TABLE.read(Vocabulary(workspace, str(path)), TABLE.options()):
            if isinstance(record, NamedEntity):
                yield from (Term(name.text, record.id, record.type) for name in record.names)
