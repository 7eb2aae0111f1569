"""Compiles a JensenLab dictionary once, into the user's cache."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from mamba import __version__
from mamba.dictionary import Reporter
from mamba.files import StrPath
from mamba.live import cached_index
from mamba.tagger import FORMAT_VERSION, IndexTagger

_STEM = "jensenlab"
_KINDS = ("entities", "names", "groups", "stopwords", "local_stopwords")

#: By the names in `_KINDS`. The first two are required.
Files = dict[str, Path]


def open_dictionary(reporter: Reporter | None = None, **given: StrPath | None) -> IndexTagger:
    """Like `compiled_index`, but a file may be a pipe. Then nothing is kept for the next run."""
    files = {kind: Path(file) for kind, file in given.items() if file is not None}
    for optional in _KINDS[2:]:
        if files.get(optional) == Path(os.devnull):  # How a shell script says "none".
            del files[optional]
    pipes = {kind: path for kind, path in files.items() if path.is_fifo()}
    if not pipes:
        return IndexTagger(compiled_index(files, reporter))
    # The mapping outlives the file.
    with tempfile.TemporaryDirectory() as folder:
        for kind, pipe in pipes.items():
            files[kind] = Path(folder, kind + pipe.suffix)
            with pipe.open("rb") as source, files[kind].open("wb") as copy:
                shutil.copyfileobj(source, copy)
        _compile(index := Path(folder, "index.mdx"), files, reporter)
        return IndexTagger(index)


def compiled_index(files: Files, reporter: Reporter | None = None) -> Path:
    """An index of these files with the original's matching rules, compiled anew if one changes."""
    paths = [files.get(kind) for kind in _KINDS]
    place = _digest([path and path.resolve() for path in paths])
    state = _digest([__version__, FORMAT_VERSION, *(path and _state(path) for path in paths)])

    def replace(path: Path) -> None:
        outdated = set(path.parent.glob(f"{_STEM}-{place}-*.mdx")) - {path}
        _compile(path, files, reporter)
        for index in outdated:  # Only now, as a server goes on using it if compiling fails.
            index.unlink()

    return cached_index(_STEM, f"{place}-{state}", str(files["names"]), replace)


def _compile(path: Path, files: Files, reporter: Reporter | None) -> None:
    from mamba.dictionary import build_jensenlab

    build_jensenlab(path, **files, profile="jensenlab", reporter=reporter)


def _state(path: Path) -> tuple[int, ...]:
    """Changes with the file. A checksum of the largest dictionaries would take minutes."""
    path.open("rb").close()  # Fails now, and by the file's name, if it cannot be read.
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
