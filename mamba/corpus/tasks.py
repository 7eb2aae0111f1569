"""The pieces of a run that a worker does, and the parts of the output that come of them."""

import io
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from mamba.batching import batches
from mamba.corpus.inputs import Failure, File, Input
from mamba.corpus.plan import RunPlan
from mamba.corpus.pubmed import CutFile, RecordRun
from mamba.corpus.workers import is_stopping
from mamba.document import Document
from mamba.errors import MambaError
from mamba.formats import Note
from mamba.pipeline.timings import Timing, Timings

BATCH_SIZE = 256 * 1024
_SIZE_OF_A_RECORD = 256

# The index of an input, and the number of a record in it.
Position = tuple[int, int]
# The last is how much of the input is read, from 0 to 1.
Item = tuple[Position, Document | Failure | Note, float]


@dataclass
class Part:
    """What a task has added to the output, and how far it came."""

    fingerprint: str
    #: Everything before this is done. None if the task's first document stopped it.
    next: Position | None = None
    share: float = 0
    documents: int = 0
    entities: int = 0
    failures: list[tuple[Position, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    #: Of its documents, except PubMed's, which are known to come once.
    ids: list[str] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)


class ReadDocuments(NamedTuple):
    """Documents that the main process has read."""

    items: list[Item]
    size: int


class Unread(NamedTuple):
    """Records that the worker reads, from the one at `start` on."""

    source: File | CutFile | RecordRun
    start: Position
    current: frozenset[int] | None

    @property
    def size(self) -> int:
        return self.source.size


Task = ReadDocuments | Unread


def perform(plan: RunPlan, scratch: Path | None, task: Task) -> tuple[memoryview | Path, Part]:
    """The encoded documents, in a file if there is a `scratch` folder, and the account of them.

    Dask sends a memoryview that leads a tuple as it is. Inside an object it would be copied twice.
    """
    if scratch:
        spilled = scratch / secrets.token_hex(8)
        with spilled.open("wb") as file:
            return spilled, _write(plan, task, file)
    memory = io.BytesIO()
    part = _write(plan, task, memory)
    return memoryview(memory.getvalue()), part


def items_of(
    source: Input | CutFile | RecordRun, start: Position, current: frozenset[int] | None
) -> Iterator[Item]:
    """`current` holds the numbers of the documents that are wanted, if not all are."""
    for number, record, share in source.records(start[1]):
        is_current = current is None or number in current
        if isinstance(record, Failure | Note) or (isinstance(record, Document) and is_current):
            yield (start[0], number), record, share


def in_batches(items: Iterable[Item], limit: int = BATCH_SIZE) -> Iterator[ReadDocuments]:
    for batch in batches(items, _size, limit):
        yield ReadDocuments(batch, sum(map(_size, batch)))


def in_runs(file: CutFile, start: Position, current: frozenset[int] | None) -> Iterator[Unread]:
    for run in file.runs(start[1]):
        yield Unread(run, start, current and current.intersection(run.numbers))


def _size(item: Item) -> int:
    return _SIZE_OF_A_RECORD + (len(item[1].text) if isinstance(item[1], Document) else 0)


def _write(plan: RunPlan, task: Task, output: IO[bytes]) -> Part:
    part, timings = Part(plan.engine().fingerprint), Timings()
    for batch in [task] if isinstance(task, ReadDocuments) else in_batches(items_of(*task)):
        if is_stopping():
            raise MambaError("the run has stopped")
        before = [b""] if part.documents else []
        if encoded := list(_encoded(plan, batch, part, timings)):
            output.write(plan.packed(plan.writer.separator.join(before + encoded)))
        if part.failures and not plan.skip_failures:
            break
    else:
        if isinstance(task, Unread) and not isinstance(task.source, RecordRun):
            part.next, part.share = (task.start[0] + 1, 0), 0
    part.timings = list(timings)
    return part


def _encoded(plan: RunPlan, batch: ReadDocuments, part: Part, timings: Timings) -> Iterator[bytes]:
    engine = plan.engine()
    documents = [record for _, record, _ in batch.items if isinstance(record, Document)]
    tagged = iter(engine.tag_ahead(documents, timings))
    for position, record, share in batch.items:
        if isinstance(record, Note):
            part.notes.append(record)
            continue
        try:
            if isinstance(record, Failure):
                raise MambaError(record.message)
            data, entities = engine.encode(record, next(tagged, None), timings)
        except MambaError as error:
            part.failures.append((position, str(error)))
            if not plan.skip_failures:
                return
        else:
            if warning := record.metadata.get("warning"):
                part.warnings.append(f"{record.id}: {warning}")
            if "version" not in record.metadata:
                part.ids.append(record.id)
            part.documents += 1
            part.entities += entities
            yield data
        part.next, part.share = (position[0], position[1] + 1), share
