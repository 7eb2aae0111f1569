"""Compiles a JensenLab dictionary once, into the user's cache."""

import hashlib
import stat
from pathlib import Path

from mamba import __version__
from mamba.dictionary.cache import cached_index
from mamba.dictionary.reporter import Reporter
from mamba.errors import InputError
from mamba.files import StrPath
from mamba.tagger import FORMAT_VERSION

__all__ = ["compiled_index"]

_STEM = "jensenlab"


def compiled_index(
    entities: StrPath,
    names: StrPath,
    groups: StrPath | None = None,
    stopwords: StrPath | None = None,
    local_stopwords: StrPath | None = None,
    *,
    reporter: Reporter | None = None,
) -> Path:
    """An index of these files with the original's matching rules, compiled anew if one changes."""
    files = (entities, names, groups, stopwords, local_stopwords)
    paths = [None if file is None else Path(file) for file in files]
    place = _digest([path and path.resolve() for path in paths])
    state = _digest([__version__, FORMAT_VERSION, *(path and _state(path) for path in paths)])

    def compile(path: Path) -> None:
        from mamba.dictionary.build import build_jensenlab

        for outdated in path.parent.glob(f"{_STEM}-{place}-*.mdx"):
            outdated.unlink()
        build_jensenlab(
            path,
            entities=entities,
            names=names,
            groups=groups,
            stopwords=stopwords,
            local_stopwords=local_stopwords,
            reporter=reporter,
        )

    return cached_index(_STEM, f"{place}-{state}", str(names), compile)


def _state(path: Path) -> tuple[int, ...]:
    """Changes with the file. A checksum of the largest dictionaries would take minutes."""
    status = path.stat()
    if stat.S_ISFIFO(status.st_mode):
        raise InputError(f"{path} is a pipe; give the file itself, which may be compressed")
    path.open("rb").close()  # Fails now, and by the file's name, if it cannot be read.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]
