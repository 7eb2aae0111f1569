"""Writing documents to a path or a binary stream."""

import os
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from mamba.document import Document
from mamba.errors import InputError
from mamba.files import StrPath, atomic_write
from mamba.formats.compression import COMPRESSORS, compression_of
from mamba.formats.detection import output_format
from mamba.formats.options import WriteOptions
from mamba.formats.registry import writer_module
from mamba.formats.writer import Writer

_DEFAULTS = WriteOptions()
_SPOOL_IN_MEMORY = 1 << 24
_DOCUMENTS_TO_PREVIEW = 1000


def get_writer(format: str, options: WriteOptions = _DEFAULTS) -> Writer:
    writer: Writer = writer_module(format).FormatWriter(options)
    return writer


def write(
    documents: Iterable[Document],
    destination: StrPath | IO[bytes],
    format: str | None = None,
    *,
    options: WriteOptions = _DEFAULTS,
) -> str:
    """Write documents with their layers, and return the media type. A path is replaced whole."""
    target = Path(destination) if isinstance(destination, str | os.PathLike) else destination
    format = format or (output_format(target) if isinstance(target, Path) else None)
    if format is None:
        raise InputError("name the format to write: the destination has no known extension")
    writer = get_writer(format, options)
    documents = _note_scores(writer, documents)
    compression = compression_of(target, writer) if isinstance(target, Path) else None
    if writer.needs_assembly:
        with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
            _spool(writer, documents, spool)
            spool.seek(0)
            if not isinstance(target, Path):
                return writer.assemble_stream(spool, target)
            writer.assemble(spool, target)
    elif not isinstance(target, Path):
        _spool(writer, documents, target)
    elif compression:
        with atomic_write(target) as output, COMPRESSORS[compression](output) as compressed:
            _spool(writer, documents, compressed)
    else:
        with atomic_write(target) as output:
            _spool(writer, documents, output)
    return writer.media_type


def _note_scores(writer: Writer, documents: Iterable[Document]) -> Iterable[Document]:
    """A table gets the column `score` if the first documents have one."""
    rest = iter(documents)
    first = []
    for document in islice(rest, _DOCUMENTS_TO_PREVIEW):
        first.append(document)
        if matches := document.matches():
            if any(match.score is not None for match in matches):
                writer.add_scores()
            break
    return chain(first, rest)


def _spool(writer: Writer, documents: Iterable[Document], output: IO[bytes]) -> None:
    output.writelines(writer.framing.around(map(writer.encode, documents)))
