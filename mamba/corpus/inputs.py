"""Where a run's documents come from: files, folders, pipes, PMIDs and checkpoints."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from mamba.document import Document
from mamba.errors import InputError, MambaError
from mamba.files import open_binary, open_text
from mamba.formats import Deletion, ReadOptions, read_records
from mamba.pipeline.checkpoints import ReadCheckpoints

STANDARD_INPUT = "-"
_RECORDS_PER_PROGRESS_CHECK = 64


class Failure(NamedTuple):
    """Stands in the place of a document that could not be had."""

    message: str


InputItem = Document | Deletion | Failure
# The record's number in its input, the record, and how much of the input is read, from 0 to 1.
Numbered = tuple[int, InputItem, float]


@dataclass(frozen=True)
class File:
    """A regular file, which any process can read, and read again."""

    path: Path
    name: str
    format: str | None
    options: ReadOptions
    size: int
    #: What must be the same when a run resumes. None for the copy of a pipe.
    stamp: str | None
    #: Keeps `a/1.txt` and `b/1.txt` apart.
    id_prefix: str = ""

    def records(self, start: int = 0) -> Iterator[Numbered]:
        descriptor, share = -1, 0.0

        def opened(stack: ExitStack) -> IO[bytes]:
            nonlocal descriptor
            stream = stack.enter_context(open_binary(self.path))
            descriptor = stream.fileno()
            return stream

        for number, record in enumerate(_read(opened, self.name, self.format, self.options)):
            if number % _RECORDS_PER_PROGRESS_CHECK == 0 and isinstance(record, Document):
                # The descriptor's position counts compressed bytes, as the size does.
                share = os.lseek(descriptor, 0, os.SEEK_CUR) / max(1, self.size)
            if number >= start:
                if self.id_prefix and isinstance(record, Document):
                    record.id = self.id_prefix + record.id
                yield number, record, share


@dataclass(frozen=True)
class Pipe:
    stream: IO[bytes]
    name: str
    format: str | None
    options: ReadOptions
    size = 0
    stamp = None

    def records(self, start: int = 0) -> Iterator[Numbered]:
        records = _read(lambda _: self.stream, self.name, self.format, self.options)
        return ((number, record, 0) for number, record in enumerate(records))


class Pmids:
    def __init__(self, arguments: Iterable[str], state_dir: Path | None) -> None:
        """Each argument lists PMIDs, or names a file that does."""
        self._pmids = [pmid for argument in arguments for pmid in _listed_pmids(argument)]
        if not self._pmids:
            raise InputError("--pmids lists no PMID")
        self._state_dir = state_dir
        self.size = len(self._pmids)
        self.stamp = ",".join(self._pmids)

    def records(self, start: int = 0) -> Iterator[Numbered]:
        from mamba.jobs.sources import fetch_pubmed

        for number, found in enumerate(fetch_pubmed(self._pmids[start:], self._state_dir), start):
            if isinstance(found, Document):
                yield number, found, (number + 1) / self.size
            else:
                yield number, Failure(f"PMID {found.id}: {found.reason}"), (number + 1) / self.size


class Checkpoints:
    size = 0
    stamp = None

    def __init__(self, source: ReadCheckpoints) -> None:
        self._source = source
        self._ids: dict[int, str] = {}

    def records(self, start: int = 0) -> Iterator[Numbered]:
        for number, (checkpoint_id, found) in enumerate(self._source.documents()):
            self._ids[number] = checkpoint_id
            yield number, found if isinstance(found, Document) else Failure(str(found)), 0

    def keep(self, numbers: Iterable[int]) -> None:
        """Spare these records, which have failed, from `delete_before`."""
        for number in numbers:
            del self._ids[number]

    def delete_before(self, end: int) -> None:
        self._source.delete([self._ids.pop(number) for number in list(self._ids) if number < end])


Input = File | Pipe | Pmids | Checkpoints


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file")
    if sys.stdin.isatty():
        print("Type or paste, then press Ctrl-D on a new line.", file=sys.stderr)
        # After the end, a terminal would wait for more if it were read again.
        return io.BufferedReader(io.BytesIO(sys.stdin.buffer.read()))
    return sys.stdin.buffer


def _read(
    opened: Callable[[ExitStack], IO[bytes]], name: str, format: str | None, options: ReadOptions
) -> Iterator[InputItem]:
    """Bad records, and a fault that ends the file, become failures in their places."""
    errors: list[Exception] = []
    try:
        with ExitStack() as stack:
            stream = opened(stack)
            for record in read_records(
                stream, format, name=name, options=options, on_error=errors.append
            ):
                if errors:
                    yield from (Failure(str(error)) for error in errors)
                    errors.clear()
                yield record
    except MambaError as error:
        errors.append(error)
    except OSError as error:
        errors.append(InputError(f"{name}: {error.strerror or error}"))
    yield from (Failure(str(error)) for error in errors)


def _listed_pmids(argument: str) -> Iterator[str]:
    from mamba.sources import PubMed

    lines: Iterable[tuple[str, str]]
    if argument == STANDARD_INPUT:
        lines = [("stdin", standard_input().read().decode("utf-8-sig", "replace"))]
    elif re.fullmatch(r"(?i)(?:[\d\s,;:]|PMID)*", argument):
        lines = [("--pmids", argument)]
    else:
        with open_text(argument) as stream:
            lines = [(f"{argument}, line {number}", line) for number, line in enumerate(stream, 1)]
    for where, line in lines:
        # A heading or a label says what the numbers are.
        for word in re.findall(r'[^\s,;"]+', re.sub(r"(?i)\bPMIDs?:?", " ", line)):
            if not (pmid := PubMed().canonical(word)):
                raise InputError(f"{where}: {word!r:.60} is not a PMID")
            yield pmid
