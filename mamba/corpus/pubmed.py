"""A run's PubMed XML files: what they revise or delete, and their records in runs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from mamba.corpus.inputs import File, Numbered
from mamba.corpus.workers import in_order
from mamba.document import Document
from mamba.errors import InputError, MambaError
from mamba.files import open_binary
from mamba.formats import Deletion, pubmed_runs
from mamba.formats.pubmed_runs import Citation, Irregular
from mamba.sources.revisions import Change


class RecordRun(NamedTuple):
    """Records of a file that have yet to be parsed."""

    name: str
    xml: bytes
    numbers: range
    share: float

    @property
    def size(self) -> int:
        return len(self.xml)

    def records(self, start: int = 0) -> Iterator[Numbered]:
        try:
            found = list(zip(self.numbers, pubmed_runs.records_of(self.xml), strict=True))
        except (Irregular, ValueError):
            raise _changed(self.name) from None
        return ((number, record, self.share) for number, record in found if number >= start)


class CutFile(NamedTuple):
    """A file that is known to be regular and sound."""

    file: File
    #: The number of the first record after each run.
    ends: tuple[int, ...]
    #: Whether the journal, the year and the other ids are read.
    metadata: bool = True

    @property
    def size(self) -> int:
        return self.file.size

    def runs(self, start: int = 0) -> Iterator[RecordRun]:
        first = 0
        try:
            with open_binary(self.file.path) as stream:
                for run, end in zip(pubmed_runs.runs(stream), self.ends, strict=True):
                    if end > max(first, start):
                        share = os.lseek(stream.fileno(), 0, os.SEEK_CUR) / max(1, self.size)
                        xml = pubmed_runs.pruned(run, metadata=self.metadata)
                        yield RecordRun(self.file.name, xml, range(first, end), share)
                    first = end
        except (Irregular, ValueError):
            raise _changed(self.file.name) from None

    def records(self, start: int = 0) -> Iterator[Numbered]:
        return chain.from_iterable(run.records(start) for run in self.runs(start))


Survey = tuple[list[Change], CutFile | None]


def survey(file: File, threads: int = 1) -> Survey:
    """Failures are left for the run to report."""
    if not file.options.encoding:
        with suppress(Irregular, MambaError, OSError):
            return _survey_by_runs(file, threads)
    return _changes((number, record) for number, record, _ in file.records()), None


def _survey_by_runs(file: File, threads: int) -> Survey:
    changes: list[Change] = []
    ends = []
    with open_binary(file.path) as stream, ThreadPoolExecutor(threads) as pool:
        runs, outline = pubmed_runs.runs(stream), pubmed_runs.outline
        for found in in_order(lambda run: pool.submit(outline, run), runs, lambda: threads):
            changes += _changes(enumerate(found, len(changes)))
            ends.append(len(changes))
    return changes, CutFile(file, tuple(ends))


def _changes(records: Iterable[tuple[int, object]]) -> list[Change]:
    changes: list[Change] = []
    for number, record in records:
        if isinstance(record, Citation):
            changes.append((record.id, record.version, number))
        elif isinstance(record, Deletion):
            changes.append((record.id, record.version, None))
        elif isinstance(record, Document):
            changes.append((record.id, record.metadata["version"], number))
    return changes


def oldest_first(files: Mapping[int, File]) -> list[int]:
    """By NCBI's numbering if every name has it, and otherwise as the user gave them."""
    from mamba.sources.local import file_number

    numbers = {index: file_number(file.path) for index, file in files.items()}
    return list(files) if None in numbers.values() else sorted(files, key=lambda i: numbers[i] or 0)


def _changed(name: str) -> InputError:
    return InputError(f"{name} has changed during the run")
