"""What a run does to each document, in a form that can be sent to any worker."""

import hashlib
import io
import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from mamba.document import ENTITIES, Document
from mamba.errors import InputError
from mamba.formats import Writer
from mamba.formats.compression import COMPRESSORS
from mamba.live import Tagger
from mamba.mentions import TagOptions
from mamba.pipeline.entities import Entities
from mamba.pipeline.timings import Timing, Timings
from mamba.store.edits import Change
from mamba.tagger import IndexTagger, Matches

if TYPE_CHECKING:
    from mamba.pipeline.definition import Definition
    from mamba.pipeline.runner import Pipeline


@dataclass(frozen=True, kw_only=True)
class RunPlan:
    writer: Writer
    compression: str | None = None
    dictionary: Path | None = None
    options: TagOptions = field(default_factory=TagOptions)
    #: Takes the place of `options`.
    pipeline: "Definition | None" = None
    state_dir: Path | None = None
    #: Read once, so that every worker follows the same ones.
    edits: tuple[Change, ...] = ()
    skip_failures: bool = False
    run_id: str = field(default_factory=secrets.token_hex)

    def packed(self, data: bytes) -> bytes:
        if not (self.compression and data):
            return data
        output = io.BytesIO()
        with COMPRESSORS[self.compression](output) as compressed:
            compressed.write(data)
        return output.getvalue()

    def prepare(self) -> None:
        self.engine()

    def engine(self) -> "Engine":
        """Made once in each process, so that a worker maps the index once."""
        with _lock:
            if self.run_id not in _engines:
                # A Dask worker outlives its runs, and may serve a few at once.
                for old in list(_engines)[: 1 - _ENGINES_KEPT]:
                    del _engines[old]
                _engines[self.run_id] = Engine(self)
            return _engines[self.run_id]


class Engine:
    """A plan with its dictionary opened and its pipeline built."""

    def __init__(self, plan: RunPlan) -> None:
        self._writer = plan.writer
        tagger = cache(lambda: _tagger_for(plan))
        self.pipeline: Pipeline | None = None
        files: set[Path] = set()
        if plan.pipeline:
            from mamba.pipeline.definition import store_in

            self.pipeline = plan.pipeline.build(tagger, store_in(plan.state_dir))
            files = plan.pipeline.files
        else:
            self._entities = Entities(tagger(), **plan.options.changed())
        self.gives_scores = (self.pipeline or self._entities).gives_scores
        used = [tagger().fingerprint] if tagger.cache_info().currsize else []
        #: Changes with the dictionary and with the files that the pipeline names, such as terms.
        self.fingerprint = " ".join([*used, *(_digest(f) for f in sorted(files) if f.is_file())])

    def tag_ahead(self, documents: Sequence[Document], timings: Timings) -> list[Matches]:
        """For `encode`. Scans in a row find the model in the processor's cache.

        Empty if a pipeline does the tagging, or if one of the documents is refused.
        """
        if self.pipeline or not documents:
            return []
        start = perf_counter()
        try:
            found = self._entities.matches_of_each(documents)
        except InputError:
            return []
        timings.add([Timing(self._entities.name, len(found), perf_counter() - start)])
        return found

    def encode(
        self, document: Document, matches: Matches | None, timings: Timings
    ) -> tuple[bytes, int]:
        """The document's part of the output, and the number of its entities."""
        if self.pipeline:
            document = self.pipeline.process(document, timings)
        elif matches is None:
            start = perf_counter()
            matches = self._entities.matches(document)
            timings.add_document(self._entities.name, perf_counter() - start)
        start = perf_counter()
        data = self._writer.encode(document, matches)
        timings.add_document("(writing)", perf_counter() - start)
        return data, len(document.layers.get(ENTITIES, ()) if matches is None else matches)


def _tagger_for(plan: RunPlan) -> IndexTagger:
    if not plan.edits:
        return Tagger(plan.dictionary)
    from mamba.live.editor import Editor

    return Editor(Tagger(plan.dictionary)).apply(plan.edits)


_ENGINES_KEPT = 4
_engines: dict[str, Engine] = {}
_lock = threading.Lock()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
