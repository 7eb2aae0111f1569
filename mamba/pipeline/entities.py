"""The steps that find names: in the dictionary, and in a short list."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mamba.document import ENTITIES, Document, entities_of
from mamba.errors import InputError
from mamba.files import open_text, without_compression
from mamba.pipeline.processor import Processor
from mamba.pipeline.terms import Term, TermList, leftmost_longest, merged
from mamba.tagger import IndexTagger, Matches


class Entities(Processor):
    """The options are those of `Tagger.tag`. Without a tagger it uses the starter dictionary."""

    name = "entities"

    def __init__(
        self,
        tagger: IndexTagger | None = None,
        types: Sequence[str] | None = None,
        *,
        overlaps: bool = False,
        abbreviations: bool = True,
        context: bool = True,
        layer: str = ENTITIES,
    ) -> None:
        if tagger is None:
            from mamba.dictionary.starter import Tagger

            tagger = Tagger()
        tagger.check_types(types)
        self.tagger = tagger
        self.writes = (layer,)
        self._entity_types = types
        self._switches: dict[str, Any] = {
            "overlaps": overlaps,
            "abbreviations": abbreviations,
            "context": context,
        }

    def matches(self, document: Document) -> Matches:
        """What `process` would store, for a caller that needs no layer."""
        return self.tagger.tag(
            document.text,
            self._entity_types,
            breaks=document.breaks,
            document_id=document.id,
            **self._switches,
        )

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
        self._terms = TermList([*terms, *(_read_terms(Path(file)) if file else ())])
        if not self._terms.types:
            raise InputError("there are no terms; give `terms`, or a `file` that holds some")
        self._overlaps = overlaps
        self.writes = (layer,)

    def process(self, document: Document) -> None:
        [layer] = self.writes
        old = {document.mention(each): each for each in document.layers.get(layer, ())}
        found = self._terms.find(document.text, document.breaks)
        if found or layer not in document.layers:
            matches = merged([*found, *old])
            if not self._overlaps:
                matches = leftmost_longest(matches)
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
    from mamba.dictionary.records import Concept
    from mamba.dictionary.reporter import Reporter
    from mamba.dictionary.source import Source, Workspace

    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Reporter(), Downloads(Reporter()), Path(scratch))
        for record in TABLE.read(Source(workspace, str(path)), TABLE.options()):
            if isinstance(record, Concept):
                yield from (Term(name.text, record.id, record.type) for name in record.names)
