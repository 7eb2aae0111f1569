"""One run, from its inputs to its finished output."""

import hashlib
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import accumulate, chain, groupby
from pathlib import Path

from mamba.cores import available_cores
from mamba.corpus.inputs import Checkpoints, File, Input
from mamba.corpus.output import Output
from mamba.corpus.plan import RunPlan
from mamba.corpus.progress import Progress, counted
from mamba.corpus.pubmed import CutFile, Survey, oldest_first, survey
from mamba.corpus.tasks import (
    BATCH_SIZE,
    Item,
    Part,
    Position,
    Task,
    Unread,
    in_batches,
    in_runs,
    items_of,
    perform,
)
from mamba.corpus.workers import DaskWorkers, LocalWorkers, Workers
from mamba.errors import MambaError
from mamba.formats import Note, RepeatedIds
from mamba.mentions import TAG_OPTIONS, TagOptions
from mamba.pipeline.timings import Timings
from mamba.sources.revisions import Change, Revisions

_BYTES_WORTH_STARTING_WORKERS = 1 << 20
# A pipeline's steps may be a thousand times slower than the tagger.
_PIPELINE_BATCH_SIZE = 32 * 1024
# Parsing these takes longer than tagging them, so one reader could not keep the workers busy.
_MARKUP = ("pubmed-xml", "jats", "bioc-xml", "html", "tei", "pdf")
# With fewer, cores would wait for the last files, so this process cuts each into runs for all.
_PUBMED_FILES_PER_CORE = 8
# Of those that say what was read, and of warnings. A run may have a million files.
_NOTES_SHOWN = {False: 10, True: 200}


def identity_of(plan: RunPlan, inputs: Sequence[Input]) -> dict[str, str] | None:
    """What must not change when a run resumes; None if its inputs cannot be read again.

    The journal stores these keys and digests, so a change to either is a change of its format.
    """
    stamps = [source.stamp for source in inputs]
    if None in stamps:
        return None
    things = {
        "other inputs, or they have changed since": stamps,
        "other options": (
            *_identity_of_options(plan.options),
            plan.pipeline and plan.pipeline.values,
            (type(plan.writer).__module__, plan.writer.options),
            [(it.format, it.options, it.id_prefix) for it in inputs if isinstance(it, File)],
        ),
        "another dictionary or term list": plan.engine().fingerprint,
    }
    return {what: hashlib.sha256(ascii(it).encode()).hexdigest() for what, it in things.items()}


def _identity_of_options(options: TagOptions) -> list[object]:
    """The first journals had four options. Any other counts only where it is set."""
    others = options.changed()
    types = others.pop("types", None)
    switches = tuple(
        others.pop(name, TAG_OPTIONS[name].default)
        for name in ("overlaps", "abbreviations", "context")
    )
    return [types and sorted({name.upper() for name in types}), switches, *others.items()]


class Run:
    def __init__(
        self, plan: RunPlan, inputs: Sequence[Input], output: Output, progress: Progress
    ) -> None:
        self._plan = plan
        self._inputs = inputs
        self._output = output
        self._progress = progress
        self._sizes_before = [0, *accumulate(source.size for source in inputs)]
        self._checkpoints = next((each for each in inputs if isinstance(each, Checkpoints)), None)
        self._cut: dict[int, CutFile] = {}
        self._ids = RepeatedIds()
        self._notes: Counter[bool] = Counter()
        self.timings = Timings()

    def complete(self, *, threads: int | None = None, scheduler: str | None = None) -> None:
        count = threads or available_cores()
        files = {index: each for index, each in enumerate(self._inputs) if isinstance(each, File)}
        workers: Workers
        # `whole` holds the files that workers read for themselves. This process reads the others.
        if scheduler:
            workers = DaskWorkers(scheduler, self._progress.warn)
            whole = {index: file for index, file in files.items() if file.stamp}
        else:
            least_size = 0 if self._plan.pipeline else _BYTES_WORTH_STARTING_WORKERS
            workers = LocalWorkers(count, least_size)
            whole = {index: file for index, file in files.items() if file.format in _MARKUP}
            whole = whole if count > 1 and len(whole) > 1 else {}
        pubmed = {index: file for index, file in files.items() if file.format == "pubmed-xml"}
        is_split = not scheduler and len(pubmed) < _PUBMED_FILES_PER_CORE * count
        # The copy of a pipe is on this machine only.
        if is_split or not whole.keys() >= pubmed.keys():
            changes = self._changes(pubmed, partial(map, partial(survey, threads=count)))
        else:
            changes = self._changes(pubmed, partial(workers.map, survey))
        # A process pool would wait for ever for the rest of a long reply from a killed worker.
        scratch = self._output.scratch if count > 1 and not scheduler else None
        with closing(workers), ExitStack() as stack:
            workers.expect(sum(file.size for file in pubmed.values()), self._plan.prepare)
            revisions = stack.enter_context(closing(Revisions(changes)))
            split = self._cut.keys() if is_split and not self._plan.pipeline else ()
            tasks = self._tasks(whole, split, revisions)
            for data, part in workers.map(partial(perform, self._plan, scratch), tasks):
                self._take(data, part)
        if (left := self._notes[True] - _NOTES_SHOWN[True]) > 0:
            self._progress.warn(f"There were {counted(left, 'more note')} about the inputs.")
        if repeated := self._ids.message():
            self._progress.warn(f"{repeated}.")
        self._progress.update("Finishing the output", 1)
        self._output.finish()
        self._delete_checkpoints()

    def _changes(
        self, files: dict[int, File], surveyed: Callable[[list[File]], Iterator[Survey]]
    ) -> Iterator[tuple[int, list[Change]]]:
        order = oldest_first(files) if files else []
        found = surveyed([files[index] for index in order])
        for done, (index, (changes, cut)) in enumerate(zip(order, found, strict=True), 1):
            self._progress.update("Looking for revised and deleted PMIDs", done / len(order))
            if cut:
                is_wanted = bool(self._plan.pipeline) or self._plan.writer.needs_metadata
                self._cut[index] = cut._replace(metadata=is_wanted)
            yield index, changes

    def _tasks(
        self, whole: dict[int, File], split: Container[int], revisions: Revisions
    ) -> Iterator[Task]:
        first, first_record = self._output.tally.next

        def remainder(index: int) -> tuple[Position, frozenset[int] | None]:
            source = self._inputs[index]
            is_pubmed = isinstance(source, File) and source.format == "pubmed-xml"
            start = index, first_record if index == first else 0
            return start, revisions.current(index) if is_pubmed else None

        def unread(index: int) -> Iterable[Unread]:
            if index in split:
                return in_runs(self._cut[index], *remainder(index))
            return [Unread(self._cut.get(index) or whole[index], *remainder(index))]

        def items(index: int) -> Iterator[Item]:
            return items_of(self._cut.get(index) or self._inputs[index], *remainder(index))

        size = _PIPELINE_BATCH_SIZE if self._plan.pipeline else BATCH_SIZE
        left = range(first, len(self._inputs))
        for is_unread, indices in groupby(left, lambda index: index in whole or index in split):
            if is_unread:
                yield from chain.from_iterable(map(unread, indices))
            else:
                yield from in_batches(chain.from_iterable(map(items, indices)), size)

    def _take(self, data: memoryview | Path, part: Part) -> None:
        if part.fingerprint != self._plan.engine().fingerprint:
            raise MambaError("a worker has another dictionary or term list than this process")
        self.timings.add(part.timings)
        self._output.append(data, part)
        if self._checkpoints:
            self._checkpoints.keep(number for (_, number), _ in part.failures)
        if self._output.is_immediate:
            self._delete_checkpoints()
        for id_ in part.ids:
            self._ids.add(id_)
        for note in part.notes:
            self._show(note)
        for message in part.warnings:
            self._progress.warn(f"Warning: {message}")
        for _, message in part.failures:
            if not self._plan.skip_failures:
                raise MambaError(f"{message} (--on-error skip goes on without it)")
            self._progress.warn(f"Skipped: {message}")
        self._progress.update(counted(self._output.tally.documents, "document"), self._share(part))

    def _show(self, note: Note) -> None:
        self._notes[note.is_warning] += 1
        if self._notes[note.is_warning] <= _NOTES_SHOWN[note.is_warning]:
            (self._progress.warn if note.is_warning else self._progress.note)(note.message)

    def _share(self, part: Part) -> float | None:
        index, total = self._output.tally.next[0], self._sizes_before[-1]
        if not total:
            return None
        within = part.share * self._inputs[index].size if part.share else 0
        return min(1, (self._sizes_before[index] + within) / total)

    def _delete_checkpoints(self) -> None:
        if self._checkpoints:
            self._checkpoints.delete_before(self._output.tally.next[1])
