"""Formats that take a file or two for each document."""

import hashlib
import secrets
import shutil
import zipfile
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, ClassVar
from urllib.parse import quote

from mamba.budget import hold
from mamba.document import Document
from mamba.errors import InputError
from mamba.files import atomic_write
from mamba.formats.frames import SPOOL_HEADER, frame, frames
from mamba.formats.writer import Writer

_LONGEST_STEM = 120
_BYTES_PER_ENTRY = 600


def file_stem(id_: str) -> str:
    """A name that is safe on any file system, whatever the id. It never holds `~`."""
    stem = quote(id_, safe="", errors="surrogatepass").replace("~", "%7E") or "%"
    if stem[0] in ".-":
        stem = f"%{ord(stem[0]):02X}{stem[1:]}"
    if len(stem) > _LONGEST_STEM:
        return f"{stem[: _LONGEST_STEM - 17]}-{hashlib.sha256(stem.encode()).hexdigest()[:16]}"
    return stem


class FolderWriter(Writer):
    needs_assembly = True
    header = SPOOL_HEADER
    # Whether one document's file is of use by itself.
    stands_alone: ClassVar[bool] = True

    @abstractmethod
    def _files(self, document: Document) -> tuple[dict[str, bytes], list[str]]:
        """The document's files by extension, and the facts that `_common_files` needs of it."""

    def _common_files(self, facts: list[str]) -> dict[str, bytes]:
        """Files about all the documents, by name."""
        return {}

    def _encode(self, document: Document) -> bytes:
        return frame([file_stem(document.id), *self._files(document)])

    def assemble(self, spool: IO[bytes], path: Path) -> None:
        """Make a folder; or a zip file, or one document's file, if `path` is named as one."""
        only, parts = self._only_part(spool)
        if path.suffix.lower() == ".zip":
            with atomic_write(path) as output:
                self._zip(parts, output)
        elif only and path.suffix.lower() == self.extension and not path.is_dir():
            _, files, facts = only
            common = {path.with_name(n): data for n, data in self._common_files(facts).items()}
            for file, data in (common | {path: files[self.extension]}).items():
                with atomic_write(file) as output:
                    output.write(data)
        else:
            self._fill(parts, path)

    def assemble_stream(self, spool: IO[bytes], output: IO[bytes]) -> str:
        """One document's file as it is; otherwise a zip file of the folder."""
        only, parts = self._only_part(spool)
        if only:
            output.write(only[1][self.extension])
            return self.media_type
        self._zip(parts, output)
        return "application/zip"

    def _only_part(self, spool: IO[bytes]) -> tuple[Any, Iterator[Any]]:
        parts = frames(spool)
        first = list(islice(parts, 2))
        return first[0] if len(first) == 1 and self.stands_alone else None, chain(first, parts)

    def _named_files(self, parts: Iterable[Any]) -> Iterator[tuple[str, bytes]]:
        uses: Counter[str] = Counter()
        all_facts: set[str] = set()
        for stem, files, facts in parts:
            # Some file systems ignore case.
            uses[stem.lower()] += 1
            repeat = f"~{uses[stem.lower()]}" if uses[stem.lower()] > 1 else ""
            yield from ((f"{stem}{repeat}{extension}", data) for extension, data in files.items())
            all_facts.update(facts)
        yield from self._common_files(sorted(all_facts)).items()

    def _zip(self, parts: Iterable[Any], output: IO[bytes]) -> None:
        with zipfile.ZipFile(output, "w") as archive:
            for name, data in self._named_files(parts):
                hold("the list of the zip file's entries", _BYTES_PER_ENTRY + 3 * len(name))
                entry = zipfile.ZipInfo(name)  # With no date, so that equal runs give equal bytes.
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)

    def _fill(self, parts: Iterable[Any], folder: Path) -> None:
        existed = folder.exists()
        if existed and not folder.is_dir():
            raise InputError(f"{folder} is a file, but this output is a folder of files")
        if not folder.parent.is_dir():
            raise InputError(f"{folder.parent}: no such folder")
        staging = (folder if existed else folder.parent) / f".{secrets.token_hex(4)}.partial"
        staging.mkdir()
        try:
            for name, data in self._named_files(parts):
                (staging / name).write_bytes(data)
            if existed:
                for file in staging.iterdir():
                    file.replace(folder / file.name)
            else:
                staging.rename(folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
