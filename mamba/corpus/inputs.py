"""Where a run's documents come from: files, folders, pipes, PMIDs and checkpoints."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from mamba.document import Document
from mamba.errors import InputError, MambaError
from mamba.files import open_binary, open_text
from mamba.formats import Deletion, Note, ReadOptions, read_records, reworded
from mamba.formats.foreign import ForeignFile, passed_over
from mamba.pipeline.checkpoints import ReadCheckpoints

STANDARD_INPUT = "-"
_RECORDS_PER_PROGRESS_CHECK = 64


class Failure(NamedTuple):
    """Stands in the place of a document that could not be had."""

    message: str


InputItem = Document | Deletion | Failure | Note
# The record's number in its input, the record, and how much of the input is read, from 0 to 1.
# A note has the number of the record after it.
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
    #: The format that the user has named, which for an archive is that of its members.
    asked: str | None = None
    #: Stands for the file in the ids that are made up, if its name is not enough or not used.
    label: str | None = None
    #: Whether it only happens to lie in a folder, and may well hold no documents.
    is_optional: bool = False

    @property
    def has_pages(self) -> bool:
        """Whether it is a PDF or a zip file of some. A tar would have to be read twice to tell."""
        if self.format == "zip":
            import zipfile

            with (
                suppress(zipfile.BadZipFile, OSError, ValueError, NotImplementedError),
                zipfile.ZipFile(self.path) as archive,
            ):
                return any(name.lower().endswith(".pdf") for name in archive.namelist())
        return self.format == "pdf"

    def records(self, start: int = 0) -> Iterator[Numbered]:
        descriptor, share = -1, 0.0

        def opened(stack: ExitStack) -> IO[bytes]:
            nonlocal descriptor
            stream = stack.enter_context(open_binary(self.path))
            descriptor = stream.fileno()
            return stream

        for number, record in _numbered(_read(opened, self)):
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
    asked: str | None
    options: ReadOptions
    label: str | None = None
    is_optional = False
    size = 0
    stamp = None

    def records(self, start: int = 0) -> Iterator[Numbered]:
        records = _read(lambda _: self.stream, self)
        return ((number, record, 0) for number, record in _numbered(records))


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


def _numbered(items: Iterable[InputItem]) -> Iterator[tuple[int, InputItem]]:
    """A journal counts in these numbers, so a note must not take one."""
    number = 0
    for item in items:
        yield number, item
        number += not isinstance(item, Note)


def _read(opened: Callable[[ExitStack], IO[bytes]], source: File | Pipe) -> Iterator[InputItem]:
    """Bad records, and a fault that ends the file, become failures in their places."""
    said: list[Failure | Note] = []

    def fail(error: Exception) -> None:
        said.append(Failure(reworded(str(error), _flag)))

    def note(note: Note) -> None:
        said.append(note._replace(message=reworded(note.message, _flag)))

    try:
        with ExitStack() as stack:
            for record in read_records(
                opened(stack),
                source.asked,
                name=source.name,
                options=source.options,
                on_error=fail,
                on_note=note,
                label=source.label,
            ):
                if said:
                    yield from said
                    said.clear()
                yield record
    except MambaError as error:
        if source.is_optional and isinstance(error, ForeignFile):
            note(passed_over(error))
        else:
            fail(error)
    except OSError as error:
        fail(InputError(f"{source.name}: {error.strerror or error}"))
    yield from said


def _flag(option: str, value: str | None) -> str:
    return f"--{option.replace('_', '-')} {value or ''}".rstrip()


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
