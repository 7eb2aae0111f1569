"""What every writer is: a header, a part for each document, and a footer."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import IO, ClassVar

from mamba.document import ENTITIES, Document, entities_of
from mamba.files import atomic_write
from mamba.formats.cells import columns_of
from mamba.formats.options import WriteOptions
from mamba.mentions import Match


class Writer(ABC):
    """Encodes each document by itself, so that any thread or process can do any of them.

    The *spool* is `header + separator.join(parts) + footer`. For most formats that is the output.
    Where `needs_assembly` is set, `assemble` or `assemble_stream` makes the output from it.
    """

    extension: ClassVar[str]
    media_type: ClassVar[str]
    needs_assembly: ClassVar[bool] = False
    header = b""
    separator = b""
    footer = b""

    def __init__(self, options: WriteOptions) -> None:
        self.options = options
        self.scores = False

    def add_scores(self) -> None:
        """Give a table the column `score`, before it is begun. Other formats need no warning."""
        self.scores = True

    def encode(self, document: Document, matches: Sequence[Match] | None = None) -> bytes:
        """One document's part. `matches`, if given, stand in for its layer "entities"."""
        if matches is not None:
            document = document.copy()
            document.add_layer(ENTITIES, entities_of(matches))
        return self._encode(document)

    @abstractmethod
    def _encode(self, document: Document) -> bytes: ...

    def recognises(self, stream: IO[bytes]) -> bool:
        """Whether a file begins as this writer's output does, and as no ordinary input would."""
        return bool(self.header) and stream.read(len(self.header)) == self.header

    def assemble(self, spool: IO[bytes], path: Path) -> None:
        """Make the output at `path`, where it appears only once it is whole."""
        with atomic_write(path) as output:
            self.assemble_stream(spool, output)

    def assemble_stream(self, spool: IO[bytes], output: IO[bytes]) -> str:
        """Write the output as one file, and return its media type."""
        shutil.copyfileobj(spool, output)
        return self.media_type


class FlatWriter(Writer):
    """A writer that works from matches, and so builds no annotations."""

    def encode(self, document: Document, matches: Sequence[Match] | None = None) -> bytes:
        return self._encode(document) if matches is None else self._encode_flat(document, matches)

    def _encode(self, document: Document) -> bytes:
        return self._encode_flat(document, document.matches())

    @abstractmethod
    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes: ...


class TableWriter(FlatWriter):
    """Rows of text under a line that names the columns."""

    delimiter: ClassVar[str]
    line_end: ClassVar[str]

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self.header = self._header(scores=False)

    def add_scores(self) -> None:
        super().add_scores()
        self.header = self._header(scores=True)

    def _header(self, *, scores: bool) -> bytes:
        return (self.delimiter.join(columns_of(scores)) + self.line_end).encode()

    def recognises(self, stream: IO[bytes]) -> bool:
        headers = self._header(scores=False), self._header(scores=True)
        return stream.read(len(headers[1])).startswith(headers)
