"""A reader's view of one source: its files, and where its warnings and provenance go."""

import io
import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, filterfalse, repeat
from pathlib import Path
from typing import IO, Any, cast

from mamba.dictionary.archives import is_archive, unpack
from mamba.dictionary.checksums import check_sha256
from mamba.dictionary.downloads import Downloads, is_url
from mamba.dictionary.reporter import Reporter
from mamba.errors import InputError, MambaError
from mamba.files import open_binary, open_text
from mamba.formats.metering import Meter
from mamba.formats.options import ReadOptions
from mamba.formats.source import InputStream, undecoded

_BATCH_CHARACTERS = 1 << 20
_HEAD_CHARACTERS = 1 << 16
_WARNINGS_OF_A_KIND = 20


@dataclass(frozen=True)
class Workspace:
    """What the sources of one build share."""

    reporter: Reporter
    downloads: Downloads
    scratch: Path


class Vocabulary:
    def __init__(
        self,
        workspace: Workspace,
        location: str | None = None,
        *,
        folder: Path = Path(),
        sha256: str | None = None,
        type: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.workspace = workspace
        self.location = location
        self.folder = folder  # Relative paths start here.
        self.type = type  # The type of all its entities, if the user has set one.
        self.info: dict[str, Any] = {}  # Kept in the index, under "sources".
        self.encoding = encoding
        self.left_out: Counter[str] = Counter()
        self.is_for_names = True  # If not, it may well give none.
        self._skipped: Counter[tuple[Path | None, str]] = Counter()
        self._sha256 = sha256

    @cached_property
    def path(self) -> Path:
        """The source's file or folder, downloaded if need be."""
        if self.location is None:
            raise InputError("a source needs a `path` or a `url`")
        path, provenance = self._obtain(self.location, self._sha256)
        self.info.update(provenance)
        return path

    @cached_property
    def content(self) -> Path:
        """`path`, except that an archive gives the folder of its files, or its only file."""
        if not is_archive(self.path):
            return self.path
        folder = Path(tempfile.mkdtemp(dir=self.workspace.scratch)) / self.path.name
        files = unpack(self.path, folder, self.workspace.reporter)
        return files[0] if len(files) == 1 else folder

    def fetch(self, location: str, sha256: str | None = None) -> Path:
        """A further file of the source, by path or URL."""
        path, provenance = self._obtain(location, sha256)
        self.info.setdefault("files", {})[path.name] = provenance
        return path

    def head(self) -> bytes:
        """The start of `content` in UTF-8, by which its format is told."""
        with open_text(self.content, "", encoding=self.encoding, errors="surrogateescape") as text:
            return text.read(_HEAD_CHARACTERS).encode(errors="surrogateescape").lstrip()

    def lines(self, path: Path | None = None, *, skip_undecodable: bool = False) -> Iterator[str]:
        """The lines of `content` or of another file, with their line ends. Shows progress."""
        return chain.from_iterable(self._batches(path or self.content, skip_undecodable))

    def cells(self, path: Path | None = None) -> Iterator[list[str]]:
        """The tab-separated cells of every line, by `map` so that no bytecode runs per line.

        Large published tables hold stray bytes, so such a line is reported and given as blank.
        """
        lines = self.lines(path, skip_undecodable=True)
        return map(str.split, map(str.rstrip, lines, repeat("\n")), repeat("\t"))

    def rows(self, path: Path | None = None) -> Iterator[tuple[int, list[str]]]:
        """The number and the tab-separated cells of each line that is not blank."""
        for number, cells in enumerate(self.cells(path), 1):
            if any(map(str.strip, cells)):
                yield number, cells

    def warn(self, message: str, line: int | None = None, path: Path | None = None) -> None:
        self.workspace.reporter.warn(f"{self.where(line, path)}: {message}")

    def skip(self, what: str, line: int | None = None, path: Path | None = None) -> None:
        """Report and count a faulty item. Its noun comes first, as in "row without a name"."""
        self._skipped[path, what] += 1
        self.leave_out(_several(what))
        # People pair a few entities with all the names, so one fault can come a million times.
        if self._skipped[path, what] <= _WARNINGS_OF_A_KIND:
            self.warn(f"skipped a {what}", line, path)

    def finish(self, *, gave_nothing: bool = False) -> None:
        """Warn of what no single line could."""
        for (path, what), count in self._skipped.items():
            if (more := count - _WARNINGS_OF_A_KIND) > 0:
                self.warn(f"skipped {more:,} more {_several(what)}", path=path)
        if gave_nothing and self.is_for_names:
            counts = [f"; left out {count:,} {what}" for what, count in self.left_out.items()]
            self.warn("".join(["nothing was taken from this source", *counts]))

    def leave_out(self, what: str, count: int = 1) -> None:
        """Count something for the build's summary. `what` follows the number: a plural noun, the
        reason, and how to keep them, as in "obsolete terms (a recipe's `obsolete` keeps them)"."""
        self.left_out[what] += count

    def where(self, line: int | None = None, path: Path | None = None) -> str:
        """A file and line as the user knows them: `taxdump.tar.gz/names.dmp, line 3`."""
        if path is None and self.location is None:
            return str(self.info.get("name", "source"))
        path = path or self.content
        if path.is_relative_to(self.workspace.scratch):
            path = Path(*path.relative_to(self.workspace.scratch).parts[1:])
        return f"{path}, line {line}" if line else str(path)

    def show_progress(self, path: Path, stream: IO[Any]) -> None:
        # The descriptor's position counts compressed bytes, as the size does.
        done, size = os.lseek(stream.fileno(), 0, os.SEEK_CUR), os.fstat(stream.fileno()).st_size
        self.workspace.reporter.progress(f"Reading {path.name}", done, size)

    @contextmanager
    def stream(self) -> Iterator[InputStream]:
        """`content`, as the parsers of XML and JSON take it."""
        name = self.where()
        with open_binary(self.content) as stream:
            buffered = cast("io.BufferedReader", stream)
            yield InputStream(name, buffered, ReadOptions(), None, lambda note: None, Meter(name))

    @contextmanager
    def scratch_database(self) -> Iterator[sqlite3.Connection]:
        """For what a reader must look up or sort, and cannot hold in memory."""
        with (
            tempfile.TemporaryDirectory(dir=self.workspace.scratch) as folder,
            closing(sqlite3.connect(Path(folder, "scratch.sqlite"))) as database,
        ):
            database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            try:
                yield database
            except sqlite3.OperationalError as error:
                raise MambaError(f"{self.where()} could not be sorted on disk: {error}") from None
            except UnicodeEncodeError as error:
                raise InputError(f"{self.where()}: {error.object!a:.80} is no text") from None

    def _batches(self, path: Path, skip_undecodable: bool) -> Iterator[list[str]]:
        first_line = 1
        with open_text(path, encoding=self.encoding, errors="surrogateescape") as stream:
            while batch := stream.readlines(_BATCH_CHARACTERS):
                self.show_progress(path, stream)
                for index in _undecodable(batch):
                    line, encoding = first_line + index, self.encoding or "UTF-8"
                    if not skip_undecodable or "\0" in batch[index]:  # As all of UTF-16 has.
                        yield batch[:index]
                        raise InputError(
                            f"{self.where(line, path)}: this is not {encoding} text; save the file "
                            "as UTF-8, or name its encoding, such as windows-1252, with --encoding "
                            "or a recipe's `encoding`"
                        )
                    self.skip(f"row with bytes that are not {encoding}", line, path)
                    batch[index] = "\n"
                first_line += len(batch)
                yield batch

    def _obtain(self, location: str, sha256: str | None) -> tuple[Path, dict[str, str]]:
        if is_url(location):
            return self.workspace.downloads.fetch(location, sha256)
        # Path.expanduser would raise on a name such as "~$terms.xlsx".
        path = self.folder / os.path.expanduser(location)  # noqa: PTH111
        if path.is_dir():
            return path, {}
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a pipe or a device; save its content to a file first")
        return path, {"sha256": check_sha256(path, sha256, str(path))}


def _undecodable(lines: list[str]) -> list[int]:
    if undecoded("".join(filterfalse(str.isascii, lines))) is None:
        return []
    return [index for index, line in enumerate(lines) if undecoded(line) is not None]


def _several(what: str) -> str:
    """`row that has no id` gives `rows that have no id`."""
    return what.replace(" ", "s ", 1).replace(" that has ", " that have ")
