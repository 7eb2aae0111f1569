"""The sources of one build, on their way from their readers through staging."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from mamba.dictionary.compiler import Compiler
from mamba.dictionary.copier import Copier
from mamba.dictionary.curation import Curation, Filter
from mamba.dictionary.detect import detect_format
from mamba.dictionary.downloads import Downloads
from mamba.dictionary.plan import BuildPlan, PlannedSource
from mamba.dictionary.readers import FinishedReader, Options, Reader, reader_for
from mamba.dictionary.readers.edits import changes_of
from mamba.dictionary.recipe import validated
from mamba.dictionary.records import Dropped, Entry, Heading, Listed, NamedEntity, Relation
from mamba.dictionary.reporter import Reporter
from mamba.dictionary.source import Vocabulary, Workspace
from mamba.dictionary.staging import Staging
from mamba.errors import InputError
from mamba.store.edits import Change
from mamba.tagger import TYPES, Index
from mamba.tagger.layout import Section

# A whole public database is nobody's own word: with zebrafish genes added, TP53 is still human.
_DATABASES = ("gene_info", "hgnc", "string", "taxdump", "pubchem", "medic", "mesh", "umls")


class _Input(NamedTuple):
    planned: PlannedSource
    source: Vocabulary
    format: str
    reader: Reader[Any] | FinishedReader[Any]
    options: Options


@contextmanager
def gather(
    plan: BuildPlan, reporter: Reporter, downloads: Downloads | None, scratch_parent: Path | None
) -> Iterator["Gathering"]:
    """Fetch and recognise the plan's sources. Archives unpack in a folder in `scratch_parent`."""
    with tempfile.TemporaryDirectory(prefix=".mamba-build-", dir=scratch_parent) as scratch:
        workspace = Workspace(reporter, downloads or Downloads(reporter), Path(scratch).absolute())
        inputs = [_open(planned, workspace) for planned in plan.sources]
        _put_users_names_first(inputs)
        with closing(Gathering(plan, inputs, reporter)) as gathering:
            yield gathering


def _open(planned: PlannedSource, workspace: Workspace) -> _Input:
    spec = planned.spec
    location = spec.path or spec.url
    source = Vocabulary(
        workspace,
        location,
        folder=planned.folder,
        sha256=spec.sha256,
        type=spec.type,
        encoding=spec.encoding,
    )
    format_name = spec.format or detect_format(source)
    name = spec.name or (source.path.absolute().name if location else format_name)
    source.info.update(name=name, format=format_name)
    reader = reader_for(format_name)
    options = validated(planned.options, reader.options, f"{planned.where} ({format_name})")
    return _Input(planned, source, format_name, reader, options)


def _put_users_names_first(inputs: list[_Input]) -> None:
    """Beside the starter, a user's names come before its meanings."""
    others = [each for each in inputs if not _holds_starter(each)]
    for each in others if len(others) < len(inputs) else ():
        if each.format not in _DATABASES:
            each.planned.curation.filters.append(Filter(own=True))


def _holds_starter(each: _Input) -> bool:
    if each.format == "index":
        # Only the starter's vocabularies come from packages.
        return any("package" in source for source in Index(each.source.content).info["sources"])
    return each.format == "starter"


def _relate(compiler: Compiler, curation: Curation, relation: Relation) -> None:
    if not isinstance(relation, Heading):
        compiler.relate(relation)
    elif type_name := curation.type(relation.type):
        compiler.relate(relation._replace(type=type_name))


class Gathering:
    """Call `stage` first, then `copy_finished`, and `entities` last."""

    def __init__(self, plan: BuildPlan, inputs: list[_Input], reporter: Reporter) -> None:
        self._plan = plan
        self._inputs = inputs
        self._reporter = reporter
        self._staging = Staging(reporter)
        self._source_lists: dict[tuple[str, str | None], Listed] = {}
        self.dropped = list(plan.dropped)
        #: A curator's, in order. They apply to all that the other sources give.
        self.changes: list[Change] = []

    def close(self) -> None:
        self._staging.close()

    @property
    def listed(self) -> Iterable[Listed]:
        """One entry for each text. A recipe's own beats that of its sources."""
        own = {(entry.text, entry.document_id): entry for entry in self._plan.listed}
        return (self._source_lists | own).values()

    def profile(self) -> str:
        """That of the first index among the sources, or else the default."""
        indexes = (Index(each.source.content) for each in self._inputs if each.format == "index")
        return next((index.profile for index in indexes), "mamba")

    def has_starter(self) -> bool:
        return any(each.format == "starter" for each in self._inputs)

    def relate_in(self, compiler: Compiler) -> None:
        """Have the sources' hierarchies go into the index as they are read."""
        for each in self._inputs:
            each.source.relate = partial(_relate, compiler, each.planned.curation)

    def stage(self) -> None:
        """Read and merge all sources but the finished dictionaries, which only show their ids."""
        for each in self._inputs:
            if each.format == "index" and (
                stored := Index(each.source.content).section(Section.EDITS)
            ):
                self.changes += changes_of(stored, each.source.where())
            if isinstance(each.reader, Reader):
                before = self._staging.size + len(self.changes)
                records = each.reader.read(each.source, each.options)
                self._staging.add(
                    self._curated(each, records), extend_only=each.planned.extend_only
                )
                each.source.finish(gave_nothing=self._staging.size + len(self.changes) == before)
            elif each.reader.outline and len(self._inputs) > 1:
                self._staging.add(self._curated(each, each.reader.outline(each.source)))
        self._staging.link(self._plan.prefer)

    def copy_finished(self, compiler: Compiler) -> bool:
        """Copy the finished dictionaries into the index. Tells whether they had any name."""
        has_names = False
        several = sum(isinstance(each.reader, FinishedReader) for each in self._inputs) > 1
        for number, each in enumerate(self._inputs):
            if isinstance(each.reader, FinishedReader):
                curation, adjectives = each.planned.curation, self._plan.adjectives
                copier = Copier(
                    compiler, self._staging, curation, adjectives, number if several else None
                )
                has_names |= each.reader.copy(each.source, each.options, copier)
                each.source.finish()
        return has_names

    def records(self) -> Iterator[Entry]:
        for each in self._inputs:
            if isinstance(each.reader, FinishedReader):
                raise InputError(f"{each.source.where()} can only be compiled into an index")
        yield from self.dropped
        yield from self.listed
        yield from self.entities()

    def entities(self) -> Iterator[NamedEntity]:
        yield from map(self._plan.adjectives.added_to, self._staging.entities())
        self._warn_of_idle_settings()

    def _warn_of_idle_settings(self) -> None:
        for key in sorted(self._plan.adjectives.unused):
            self._reporter.warn(f"adjectives: no entity has the id or preferred name {key!r}")
        seen = (name for each in self._inputs for name in each.planned.curation.seen_types)
        types = dict.fromkeys((*TYPES, *sorted(seen)))
        for name in sorted(self._plan.named_types.difference(types)):
            self._reporter.warn(f"no source has the type {name}; the types are {', '.join(types)}")

    def sources_info(self) -> list[dict[str, Any]]:
        described = []
        for each in self._inputs:
            spec = each.planned.spec
            stated = {"name": spec.name, "version": spec.version, "licence": spec.licence}
            own = each.source.info | {key: value for key, value in stated.items() if value}
            if each.source.left_out:
                own["left_out"] = dict(each.source.left_out)
            described += own.get("sources", [own])
        return described

    def _curated(self, each: _Input, records: Iterable[Entry]) -> Iterator[NamedEntity]:
        # Whoever adds a name to the starter would not guess that the starter blocks it.
        blocked = self._blocked_by_sources() if each.format == "table" else set()
        warn = each.source.warn
        for record in records:
            if isinstance(record, Dropped):
                self.dropped.append(record)
            elif isinstance(record, Change):
                self.changes.append(record)
            elif isinstance(record, Listed):
                self._source_lists[record.text, record.document_id] = record
            elif entity := each.planned.curation.entity(record):
                for text, *_ in entity.names if blocked else ():
                    if text in blocked:
                        warn(f"{text!r} is blocked by another source; a recipe can allow it")
                yield entity

    def _blocked_by_sources(self) -> set[str]:
        settled = {entry.text for entry in self._plan.listed}
        entries = self._source_lists.values()
        return {each.text for each in entries if each.blocked and not each.document_id} - settled
