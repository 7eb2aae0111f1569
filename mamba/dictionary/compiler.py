"""Writing records into an index, with the variants of their names."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from mamba.dictionary.curation import NameSet
from mamba.dictionary.records import Concept, Dropped, Entry, Listed, distinct
from mamba.dictionary.reporter import Reporter
from mamba.dictionary.variants import variants as variants_of
from mamba.files import StrPath
from mamba.tagger import IndexWriter, NameRule


class Compiler:
    """Feeds an `IndexWriter`. A `Dropped` record counts for the concepts that follow it."""

    def __init__(self, writer: IndexWriter, reporter: Reporter, *, variants: bool = True) -> None:
        self.writer = writer
        self._reporter = reporter
        self._variants = variants
        self._dropped = NameSet()

    def add(self, record: Entry) -> None:
        match record:
            case Concept(identifier, type_name, name, _, xrefs, organism, note):
                handle = self.writer.add_entity(
                    identifier, type_name, name, tuple(xrefs), organism, note=note
                )
                self.add_names(handle, record)
            case Listed(text, blocked, document_id):
                (self.writer.block if blocked else self.writer.allow)(text, document_id)
            case Dropped(text, type_name):
                self._dropped.add(text, type_name)

    def add_names(self, handle: int, concept: Concept) -> None:
        names = distinct(concept.names)  # A recipe's adjective may be a name already: "equine".
        for text, rules, as_given in names.values():
            if not self.writer.add_name(handle, text, rules):
                self._reporter.warn(f"{concept.id}: {why_skipped(text)}")
            elif self._variants and not as_given:
                for variant in variants_of(text, concept.type):
                    if variant not in names and not self._dropped.has(variant, concept.type):
                        self.writer.add_name(handle, variant, rules | NameRule.FALLBACK)


def why_skipped(name: str) -> str:
    """Why the index refused a name."""
    if any(character.isalnum() for character in name):
        return f"skipped the name {name[:40]!r}..., which is too long"
    return f"skipped the name {name[:40]!r}, which has no letter or digit"


def open_writer(path: StrPath, reporter: Reporter, profile: str = "mamba") -> IndexWriter:
    return IndexWriter(path, profile, partial(reporter.progress, "Writing the index"))


def compile_records(
    records: Iterable[Entry],
    path: StrPath,
    *,
    sources: Sequence[Mapping[str, Any]] = (),
    variants: bool = True,
    reporter: Reporter | None = None,
) -> None:
    """Compile records that are already merged: one entity for each concept, in one pass."""
    reporter = reporter or Reporter()
    with open_writer(path, reporter) as writer:
        compiler = Compiler(writer, reporter, variants=variants)
        for record in records:
            compiler.add(record)
        writer.info["sources"] = list(sources)
