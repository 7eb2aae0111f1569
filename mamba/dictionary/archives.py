"""Unpacking the tar and zip files that vocabularies are published in."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from mamba.dictionary.reporter import Reporter
from mamba.errors import InputError
from mamba.files import reading, without_compression


def is_archive(path: Path) -> bool:
    return path.is_file() and without_compression(path).suffix.lower() in (".tar", ".tgz", ".zip")


def unpack(archive: Path, folder: Path, reporter: Reporter) -> list[Path]:
    """Put the archive's regular files straight into `folder`, so that none can land outside it."""
    folder.mkdir()
    files: list[Path] = []
    size = archive.stat().st_size
    with reading(archive), archive.open("rb") as stream:
        members = _zip_members if archive.suffix.lower() == ".zip" else _tar_members
        try:
            for name, member in members(stream):
                target = folder / PurePosixPath(name).name
                if target.name.startswith("."):  # Such as the ._names.tsv that macOS adds.
                    continue
                if target.exists():
                    raise InputError(f"{archive} holds two files named {target.name}; unpack it")
                reporter.progress(f"Unpacking {archive.name}", stream.tell(), size)
                with target.open("wb") as copy:
                    shutil.copyfileobj(member, copy)
                files.append(target)
        # zipfile raises RuntimeError for encryption and for unknown kinds of compression.
        except (tarfile.TarError, zipfile.BadZipFile, RuntimeError) as error:
            raise InputError(f"{archive} cannot be unpacked: {error}") from None
    return files


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|*") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member


def _zip_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member
