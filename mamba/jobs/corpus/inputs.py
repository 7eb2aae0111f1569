"""Where a run's documents come from: files, folders, pipes, PMIDs and checkpoints."""

import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple, cast

from mamba.document import Document
from mamba.errors import InputError, MambaError
from mamba.files import open_binary, open_text, without_compression
from mamba.formats import READ_EXTENSIONS, Deletion, ReadOptions, detect_format, read_records
from mamba.jobs.corpus.progress import counted
from mamba.pipeline.checkpoints import ReadCheckpoints

STANDARD_INPUT = "-"
_NAMED_AFTER_THEIR_FILE = ("text", "html")
_MAY_BE_XML = re.compile(rb"\x1f\x8b|(?:\xef\xbb\xbf)?\s*<")
_RECORDS_BETWEEN_LOOKS = 64


class Failure(NamedTuple):
    """Stands in the place of a document that could not be had."""

    message: str


Record = Document | Deletion | Failure
# The record's number in its input, the record, and how much of the input is read, from 0 to 1.
Numbered = tuple[int, Record, float]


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
            if number % _RECORDS_BETWEEN_LOOKS == 0 and isinstance(record, Document):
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
        for number in numbers:
            del self._ids[number]

    def delete_before(self, end: int) -> None:
        self._source.delete([self._ids.pop(number) for number in list(self._ids) if number < end])


Input = File | Pipe | Pmids | Checkpoints


@dataclass(frozen=True)
class InputFinder:
    """Turns the command's arguments into inputs. Those that are pipes last as long as `stack`."""

    format: str | None
    options: ReadOptions
    #: The run's own output, which may lie in an input folder.
    excluded: Collection[Path]
    warn: Callable[[str], None]
    stack: ExitStack

    def find(self, arguments: Sequence[str]) -> Iterator[Input]:
        for argument in arguments:
            path = Path(argument)
            if argument == STANDARD_INPUT:
                yield self._pipe(_standard_input(), "stdin")
            elif argument and path.is_dir():
                yield from self._folder(path)
            elif not path.is_file():
                yield self._pipe(self.stack.enter_context(open(argument, "rb")), argument)  # noqa: PTH123, SIM115
            elif path.resolve() in self.excluded:
                raise InputError(f"{path} is both an input and the output")
            else:
                yield self._file(path)

    def _folder(self, folder: Path) -> list[File]:
        files, others = [], []
        for path in self._walk(folder, ()):
            if without_compression(path).suffix.lower() in READ_EXTENSIONS:
                files.append(path)
            else:
                others.append(path)
        if self.format and not files:
            files, others = others, []
        if not files:
            known = " ".join(sorted(READ_EXTENSIONS))
            raise InputError(f"{folder} holds no file to read ({known}); for others, use --from")
        if others:
            passed = counted(len(others), "file")
            self.warn(f"{folder}: passed over {passed} of no known kind, such as {others[0].name}")
        return [self._file(path, path.parent.relative_to(folder).parts) for path in files]

    def _walk(self, folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        real = folder.resolve()
        if real in above:  # A link to a folder that holds it.
            return
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or real / path.name in self.excluded:
                continue
            if path.is_dir():
                yield from self._walk(path, (*above, real))
            elif path.is_file():
                yield path

    def _file(self, path: Path, subfolders: Sequence[str] = ()) -> File:
        format, status = self.format, path.stat()
        with suppress(MambaError, OSError):  # Reading it will say so, in its turn.
            format = format or detect_format(path)
        prefix = "".join(f"{name}/" for name in subfolders if format in _NAMED_AFTER_THEIR_FILE)
        stamp = f"{path.resolve()} {prefix} {status.st_size} {status.st_mtime_ns}"
        return File(path.absolute(), str(path), format, self.options, status.st_size, stamp, prefix)

    def _pipe(self, stream: IO[bytes], name: str) -> File | Pipe:
        """PubMed XML is read twice, for its revisions, so what may be XML is copied to a file."""
        unknown = self.format is None and _MAY_BE_XML.match(cast(io.BufferedReader, stream).peek())
        if not (unknown or self.format == "pubmed-xml"):
            return Pipe(stream, name, self.format, self.options)
        copy = self.stack.enter_context(tempfile.NamedTemporaryFile(prefix="mamba-ner-"))  # noqa: SIM115
        shutil.copyfileobj(stream, copy)
        copy.flush()
        return replace(self._file(Path(copy.name)), name=name, stamp=None)


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file")
    if sys.stdin.isatty():
        print("Type or paste, then press Ctrl-D on a new line.", file=sys.stderr)
        # After the end, a terminal would wait for more if it were read again.
        return io.BufferedReader(io.BytesIO(sys.stdin.buffer.read()))
    return sys.stdin.buffer


def _read(
    opened: Callable[[ExitStack], IO[bytes]], name: str, format: str | None, options: ReadOptions
) -> Iterator[Record]:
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
    from mamba.jobs.sources import PubMed

    lines: Iterable[tuple[str, str]]
    if argument == STANDARD_INPUT:
        lines = [("stdin", _standard_input().read().decode("utf-8-sig", "replace"))]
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
