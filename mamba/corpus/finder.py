"""Turning the command's arguments into inputs, none of which is the run's own output."""

import io
import os
import re
import shutil
import stat
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from mamba.corpus.inputs import STANDARD_INPUT, File, Pipe, standard_input
from mamba.corpus.output import WORK_SUFFIX
from mamba.corpus.progress import counted
from mamba.errors import InputError, MambaError
from mamba.files import open_binary, without_compression
from mamba.formats import READ_EXTENSIONS, ReadOptions, Writer, detect_format, get_writer
from mamba.formats.archives import PMC_PACKAGE
from mamba.formats.detection import HEAD_BYTES, format_by_extension, is_packed_by_name
from mamba.formats.paged_tables import is_written_by

_NAMED_AFTER_THEIR_FILE = ("text", "html", "pdf")
_MAY_BE_XML_OR_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<|%PDF|PK\x03|\Z)")


@dataclass(frozen=True)
class InputFinder:
    """Inputs that are pipes last as long as `stack`."""

    format: str | None
    options: ReadOptions
    writer: Writer
    #: A path, or the descriptor of standard output, which the shell may have put in a folder.
    output: Path | int
    warn: Callable[[str], None]
    stack: ExitStack

    def find(self, arguments: Sequence[str]) -> list[File | Pipe]:
        inputs = [each for argument in arguments for each in self._inputs(argument)]
        return _labelled(_told_apart(inputs)) if len(inputs) > 1 else inputs

    def refuse_output(self, path: Path) -> None:
        if self._is_output(path):
            raise InputError(f"{path} is both an input and the output")

    def _inputs(self, argument: str) -> Sequence[File | Pipe]:
        if argument == STANDARD_INPUT:
            stream = standard_input()
            if self._is_output(0):
                raise InputError("standard input and the output are the same file")
            return [self._pipe(stream, "stdin")]
        if not argument:
            raise InputError("an input's name is empty")
        path = Path(argument)
        self.refuse_output(path)
        if path.is_dir():
            return self._folder(path)
        if not path.is_file():
            return [self._pipe(self.stack.enter_context(path.open("rb")), argument)]
        return [self._file(path)]

    def _folder(self, folder: Path) -> list[File]:
        files, others = [], []
        for path in self._walk(folder, ()):
            if not _is_readable(path):
                others.append(path)
            elif _is_result_table(path):
                self.warn(f"{path}: passed over, as it holds the names that a run has found")
            else:
                files.append(path)
        if self.format and all(map(is_packed_by_name, files)):
            files, others = sorted([*files, *others]), []
        if twins := _repeating_articles(files):
            files = [path for path in files if path not in twins]
            passed = counted(len(twins), "PDF")
            self.warn(f"{folder}: passed over {passed} beside JATS, such as {min(twins).name}")
        if not files:
            known = " ".join(sorted(READ_EXTENSIONS))
            raise InputError(f"{folder} holds no file to read ({known}); for others, use --from")
        if others:
            passed = counted(len(others), "file")
            self.warn(f"{folder}: passed over {passed} of no known kind, such as {others[0].name}")
        found = [self._file(path, path.parent.relative_to(folder).parts) for path in files]
        is_alone = len(found) == 1
        return [replace(f, is_optional=is_packed_by_name(f.path) and not is_alone) for f in found]

    def _walk(self, folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        real = folder.resolve()
        if real in above:  # A link to a folder that holds it.
            return
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or path.suffix == WORK_SUFFIX:
                continue
            if self._is_output(path):
                self._check_replaceable(path)
            elif path.is_dir():
                yield from self._walk(path, (*above, real))
            elif path.is_file() or not path.exists():  # A broken link fails in its turn.
                yield path

    def _check_replaceable(self, path: Path) -> None:
        is_used = path.is_file() and path.stat().st_size and _is_readable(path)
        if is_used and not _is_result(path, self.writer):
            raise InputError(f"{path} is both an input and the output; remove it, or name another")

    def _is_output(self, file: Path | int) -> bool:
        output = self._output_status
        return bool(output and (status := _status(file)) and os.path.samestat(status, output))

    @cached_property
    def _output_status(self) -> os.stat_result | None:
        """None for a terminal or a device, which may well be both read and written."""
        status = _status(self.output)
        is_stored = status and (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))
        return status if is_stored else None

    def _file(self, path: Path, subfolders: Sequence[str] = (), name: str = "") -> File:
        format, status = self.format, _status(path) or path.lstat()
        with suppress(MambaError, OSError):  # Reading it will say so, in its turn.
            format = format or detect_format(path, name=name, options=self.options)
        prefix = "".join(f"{name}/" for name in subfolders if format in _NAMED_AFTER_THEIR_FILE)
        stamp = f"{os.path.realpath(path)} {status.st_size} {status.st_mtime_ns}"
        name, size = name or str(path), status.st_size
        return File(path.absolute(), name, format, self.options, size, stamp, prefix, self.format)

    def _pipe(self, stream: IO[bytes], name: str) -> File | Pipe:
        """PubMed XML is read twice, for its revisions, and a PDF changes the output's columns.

        So what may be either is copied to a file.
        """
        format = self.format or format_by_extension(name)
        head = b"" if format else _unzipped(cast(io.BufferedReader, stream).peek())
        if format in ("pubmed-xml", "pdf") or (not format and _MAY_BE_XML_OR_PDF.match(head)):
            copy = self.stack.enter_context(tempfile.NamedTemporaryFile(prefix="mamba-ner-"))  # noqa: SIM115
            shutil.copyfileobj(stream, copy)
            copy.flush()
            return replace(self._file(Path(copy.name), name=name), stamp=None)
        return Pipe(stream, name, self.format, self.options)


def _told_apart(inputs: list[File | Pipe]) -> list[File | Pipe]:
    """Files that would give one id, as `*/abstract.txt` do, get their folders into it."""
    by_id = defaultdict(list)
    for index, each in enumerate(inputs):
        if isinstance(each, File) and each.stamp and each.format in _NAMED_AFTER_THEIR_FILE:
            by_id[each.id_prefix + without_compression(each.name).stem].append((index, each))
    for files in by_id.values():
        if len(files) > 1 and len({file.path.parent for _, file in files}) > 1:
            for index, file in files:
                inputs[index] = replace(file, id_prefix=file.name.removesuffix(file.path.name))
    return inputs


def _labelled(inputs: list[File | Pipe]) -> list[File | Pipe]:
    """The first rows of two tables, or `a.txt` and `a.pdf`, must not come to one id."""

    def stem(each: File | Pipe) -> str:
        return getattr(each, "id_prefix", "") + without_compression(each.name).stem

    def is_whole(each: File | Pipe) -> bool:
        return isinstance(each, File) and each.format in _NAMED_AFTER_THEIR_FILE

    names = defaultdict(set)
    for each in inputs:
        names[stem(each), is_whole(each)].add(each.name)

    def label(each: File | Pipe) -> str:
        if len(names[stem(each), is_whole(each)]) == 1:
            return without_compression(each.name).stem
        return Path(each.name).name if is_whole(each) else each.name

    return [replace(each, label=label(each)) for each in inputs]


def _repeating_articles(paths: list[Path]) -> set[Path]:
    """The PDFs in PMC's packages, once those are unpacked."""
    articles = {path.with_suffix("") for path in paths if path.suffix == ".nxml"}
    packages = {path.parent for path in articles if PMC_PACKAGE.fullmatch(path.parent.name)}
    pdfs = (path for path in paths if path.suffix.lower() == ".pdf")
    return {path for path in pdfs if path.parent in packages or path.with_suffix("") in articles}


def _unzipped(start: bytes) -> bytes:
    """Damage is left for the reader to report."""
    with suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(start, HEAD_BYTES)
    return start


def _status(file: Path | int) -> os.stat_result | None:
    try:
        return os.stat(file)  # noqa: PTH116
    except OSError:
        return None


def _is_readable(path: Path) -> bool:
    return without_compression(path).suffix.lower() in READ_EXTENSIONS


def _is_result_table(path: Path) -> bool:
    format = format_by_extension(path)
    return format in ("tsv", "csv") and _is_result(path, get_writer(format))


def _is_result(path: Path, writer: Writer) -> bool:
    with suppress(MambaError, OSError), open_binary(path) as stream:
        return is_written_by(writer, stream)
    return False
