"""What zip and tar archives share: each member is read as a file of its own would be."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from itertools import groupby
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from mamba.document import Document
from mamba.errors import InputError, LimitError
from mamba.files import reading, without_compression
from mamba.formats.detection import READ_EXTENSIONS, extension_of
from mamba.formats.foreign import ForeignFile, passed_over
from mamba.formats.metering import MOST_LAYERS
from mamba.formats.notes import BYTES_PER_ID, listed
from mamba.formats.opening import records_in
from mamba.formats.source import InputStream, RecordError

# PMC's package of an article holds it again as a PDF, with its figures and supplements.
PMC_PACKAGE = re.compile(r"PMC\d+(?:\.\d+)?")
_LONGEST_PATH = 500
_BYTES_PER_LABEL = 2500
_NAMES_KEPT = 5
_UNKNOWN = "of no kind that is read"
_BESIDE = "beside an article that was read as JATS"


class Member(NamedTuple):
    path: PurePosixPath
    #: Good until the next member is asked for.
    stream: IO[bytes]


def member_path(name: str) -> PurePosixPath | None:
    """None for what a system has added, such as macOS's `._a.txt`."""
    path = PurePosixPath(name[-_LONGEST_PATH:].replace("\\", "/").lstrip("/"))
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts if part != "..")
    return None if is_hidden or path.name in ("", "..") else path


def read_members(source: InputStream, members: Iterable[Member]) -> Iterator[Document]:
    if source.depth >= MOST_LAYERS - 1:
        raise InputError(f"{source.name} lies within too many archives; unpack it")
    return _Archive(source).documents(members)


class _Archive:
    def __init__(self, source: InputStream) -> None:
        self._source = source
        self._is_any_read = self._has_deletions = False
        # For each reason, how many members were passed over, and the first of them.
        self._passed: dict[str, tuple[int, list[str]]] = {}
        self._refusal = ""
        self._stems: set[int] = set()

    def documents(self, members: Iterable[Member]) -> Iterator[Document]:
        source = self._source
        with source.meter.keeping() as self._keep:
            for folder, group in groupby(members, lambda member: member.path.parent):
                is_package = PMC_PACKAGE.fullmatch(folder.name) and not source.member_format
                for member in self._article_or_all(group) if is_package else group:
                    yield from self._read(member)
        passed = [
            f"{count:,} file{'s' * (count > 1)} {reason}: {listed(names, count)}"
            for reason, (count, names) in self._passed.items()
        ]
        if not self._is_any_read:
            found = self._refusal or (f", only {passed[0]}" if passed else "")
            raise ForeignFile(f"{source.name} is an archive with nothing to read{found}")
        for each in passed:
            source.note(f"passed over {each}")
        if self._has_deletions:
            source.note("did not apply PubMed's deletions, as it does once the files are unpacked")

    def _article_or_all(self, members: Iterable[Member]) -> Iterator[Member]:
        """A tar is read once, so what precedes the article is set aside until that shows."""
        has_article = False
        with self._source.meter.keeping() as keep, ExitStack() as stack:
            aside: list[tuple[PurePosixPath, int]] = []
            copy = None
            for path, stream in members:
                extension = extension_of(path)
                if extension == ".nxml" or path.name == f"{path.parent.name}.xml":
                    has_article = True
                    yield Member(path, stream)
                elif has_article or extension not in READ_EXTENSIONS:
                    self._pass_over(path, _BESIDE if extension in READ_EXTENSIONS else _UNKNOWN)
                else:
                    keep(_BYTES_PER_LABEL)
                    copy = copy or stack.enter_context(tempfile.TemporaryFile())
                    start = copy.tell()
                    shutil.copyfileobj(self._source.meter.packing(stream), copy)
                    aside.append((path, copy.tell() - start))
            if copy:
                copy.seek(0)
                for path, size in aside:
                    if has_article:
                        self._pass_over(path, _BESIDE)
                    else:
                        keep(size)
                        yield Member(path, BytesIO(copy.read(size)))
                        keep(-size)

    def _read(self, member: Member) -> Iterator[Document]:
        source, path = self._source, member.path
        if not source.member_format and extension_of(path) not in (*READ_EXTENSIONS, ""):
            self._pass_over(path, _UNKNOWN)
            return
        inner = replace(
            source,
            name=f"{source.name}/{path}",
            label=self._label(path),
            file=None,
            depth=source.depth + 1,
        )
        try:
            with reading(inner.name):
                for record in records_in(inner, member.stream, source.member_format):
                    if isinstance(record, Document):
                        yield record
                    else:
                        self._has_deletions = True
        except ForeignFile as error:
            self._refusal = self._refusal or f": {error}"
            source.on_note(passed_over(error))
            return
        except InputError as error:
            if isinstance(error, LimitError) or source.on_error is None:
                raise
            source.on_error(RecordError(str(error)))
        self._is_any_read = True

    def _label(self, path: PurePosixPath) -> str:
        """`a/b` for `a/b.txt`, unless another member has taken that."""
        stem = str(without_compression(path).with_suffix(""))
        label = str(path) if hash(stem) in self._stems else stem
        self._keep(BYTES_PER_ID)
        self._stems.add(hash(stem))
        return f"{self._source.label}/{label}" if self._source.label else label

    def _pass_over(self, path: PurePosixPath, reason: str) -> None:
        count, names = self._passed.get(reason, (0, []))
        self._passed[reason] = count + 1, [*names, str(path)][:_NAMES_KEPT]
