"""Writing records into an index, with the variants of their names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mamba.dictionary.records import Concept, Dropped, Listed, Record
from mamba.dictionary.reporter import Reporter
from mamba.dictionary.variants import variants as variants_of
from mamba.files import StrPath
from mamba.tagger import IndexWriter, NameRule, fold


class Compiler:
    """Feeds an `IndexWriter`. A `Dropped` record counts for the concepts that follow it."""

    def __init__(self, writer: IndexWriter, reporter: Reporter, *, variants: bool = True) -> None:
        self.writer = writer
        self._reporter = reporter
        self._variants = variants
        self._dropped: dict[str, set[str]] = {}

    def add(self, record: Record) -> None:
        match record:
            case Concept(identifier, type_name, name, _, xrefs, organism, note):
                handle = self.writer.add_entity(
                    identifier, type_name, name, tuple(xrefs), organism, note=note
                )
                self.add_names(handle, record)
            case Listed(text, blocked, document_id):
                (self.writer.block if blocked else self.writer.allow)(text, document_id)
            case Dropped(text, type_name):
                self._dropped.setdefault(fold(text), set()).add(type_name)

    def add_names(self, handle: int, concept: Concept) -> None:
        known = {name.text for name in concept.names}
        for text, rules, as_given in concept.names:
            if self.is_dropped(text, concept.type):
                continue
            if not self.writer.add_name(handle, text, rules):
                self._reporter.warn(f"{concept.id}: {why_skipped(text)}")
            elif self._variants and not as_given:
                for variant in variants_of(text, concept.type):
                    if variant not in known and not self.is_dropped(variant, concept.type):
                        self.writer.add_name(handle, variant, rules | NameRule.FALLBACK)

    def is_dropped(self, text: str, type_name: str) -> bool:
        types = self._dropped.get(fold(text)) if self._dropped else None
        return types is not None and ("" in types or type_name in types)


def why_skipped(name: str) -> str:
    """Why the index refused a name."""
    if any(character.isalnum() for character in name):
        return f"skipped the name {name[:40]!r}..., which is too long"
    return f"skipped the name {name[:40]!r}, which has no letter or digit"


def compile_records(
    records: Iterable[Record],
    path: StrPath,
    *,
    sources: Sequence[Mapping[str, Any]] = (),
    variants: bool = True,
    reporter: Reporter | None = None,
) -> None:
    """Compile records that are already merged: one entity for each concept, in one pass."""
    with IndexWriter(path) as writer:
        compiler = Compiler(writer, reporter or Reporter(), variants=variants)
        for record in records:
            compiler.add(record)
        writer.info["sources"] = list(sources)
