"""Writing records into an index, with the respellings of their names."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from mamba.dictionary.curation import NameSet
from mamba.dictionary.priors import respelling_prior
from mamba.dictionary.records import (
    Dropped,
    Entry,
    Heading,
    Listed,
    NamedEntity,
    Ortholog,
    Parents,
    Relation,
    distinct,
)
from mamba.dictionary.reporter import Reporter
from mamba.dictionary.respellings import respellings
from mamba.files import StrPath
from mamba.tagger import IndexWriter, NameRule
from mamba.tagger.model import Model


class Compiler:
    """Feeds an `IndexWriter`. A `Dropped` record counts for the entities that follow it."""

    def __init__(self, writer: IndexWriter, reporter: Reporter, *, respell: bool = True) -> None:
        self.writer = writer
        self._reporter = reporter
        self._respell = respell
        self._dropped = NameSet()

    def add(self, record: Entry) -> None:
        match record:
            case NamedEntity():  # To unpack it in the pattern would take five times as long.
                identifier, type_name, name, _, xrefs, organism, note = record
                handle = self.writer.add_entity(
                    identifier, type_name, name, xrefs, organism, note=note
                )
                self.add_names(handle, record)
            case Listed(text, blocked, document_id):
                (self.writer.block if blocked else self.writer.allow)(text, document_id)
            case Dropped(text, type_name):
                self._dropped.add(text, type_name)

    def relate(self, relation: Relation) -> None:
        match relation:
            case Parents():
                self.writer.relations.add_parents(relation.id, relation.parents)
            case Ortholog():
                self.writer.relations.add_ortholog(*relation)
            case Heading():
                self.writer.add_heading(*relation)

    def add_names(self, handle: int, entity: NamedEntity) -> None:
        names = distinct(entity.names)  # A recipe's adjective may be a name already: "equine".
        add_name, type_name = self.writer.add_name, entity.type
        for text, rules, as_given, prior in names.values():
            if not add_name(handle, text, rules, prior):
                self._reporter.warn(f"{entity.id}: {why_skipped(text)}")
            elif self._respell and not as_given:
                for respelling in respellings(text, type_name):
                    if respelling not in names and not self._dropped.has(respelling, type_name):
                        weaker_rules, weaker_prior = _weakened(rules, prior)
                        add_name(handle, respelling, weaker_rules, weaker_prior)


@cache
def _weakened(rules: NameRule, prior: int) -> tuple[NameRule, int]:
    return rules | NameRule.FALLBACK, respelling_prior(prior)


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
    respell: bool = True,
    reporter: Reporter | None = None,
    model: Model = (),
    relations: Iterable[Relation] = (),
) -> None:
    """Compile records that are already merged: one entity for each entity, in one pass."""
    reporter = reporter or Reporter()
    with open_writer(path, reporter) as writer:
        compiler = Compiler(writer, reporter, respell=respell)
        for record in records:
            compiler.add(record)
        for relation in relations:
            compiler.relate(relation)
        writer.add_model(model)
        writer.info["sources"] = list(sources)
