"""A reader's view of one source: its files, and where its warnings and provenance go."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from mamba.dictionary.archives import is_archive, unpack
from mamba.dictionary.checksums import check_sha256
from mamba.dictionary.downloads import Downloads, is_url
from mamba.dictionary.reporter import Reporter
from mamba.errors import InputError
from mamba.files import open_text

_BATCH_CHARACTERS = 1 << 20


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
    ) -> None:
        self.workspace = workspace
        self.location = location
        self.folder = folder  # Relative paths start here.
        self.type = type  # The type of all its entities, if the user has set one.
        self.info: dict[str, Any] = {}  # Kept in the index, under "sources".
        self.left_out: Counter[str] = Counter()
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

    def lines(self, path: Path | None = None) -> Iterator[str]:
        """The lines of `content` or of another file, with their line ends. Shows progress."""
        return chain.from_iterable(self._batches(path or self.content))

    def cells(self, path: Path | None = None) -> Iterator[list[str]]:
        """The tab-separated cells of every line, by `map` so that no bytecode runs per line."""
        return map(str.split, map(str.rstrip, self.lines(path), repeat("\n")), repeat("\t"))

    def rows(self, path: Path | None = None) -> Iterator[tuple[int, list[str]]]:
        """The number and the tab-separated cells of each line that is not blank."""
        for number, cells in enumerate(self.cells(path), 1):
            if any(map(str.strip, cells)):
                yield number, cells

    def warn(self, message: str, line: int | None = None, path: Path | None = None) -> None:
        self.workspace.reporter.warn(f"{self.where(line, path)}: {message}")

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

    def _batches(self, path: Path) -> Iterator[list[str]]:
        size = path.stat().st_size
        with open_text(path) as stream:
            while batch := stream.readlines(_BATCH_CHARACTERS):
                # The descriptor's position counts compressed bytes, as the size does.
                done = os.lseek(stream.fileno(), 0, os.SEEK_CUR)
                self.workspace.reporter.progress(f"Reading {path.name}", done, size)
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
