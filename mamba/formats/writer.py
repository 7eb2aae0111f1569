"""What every writer is: a header, a part for each document, and a footer."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, ClassVar

from mamba.batching import Framing
from mamba.budget import Scope, is_counted
from mamba.document import ENTITIES, Document, entities_of
from mamba.document.cost import hold_for_writing
from mamba.errors import LimitError
from mamba.files import atomic_write
from mamba.formats.cells import columns_of
from mamba.formats.options import WriteOptions
from mamba.mentions import MAX_ID_CHARACTERS, Match
from mamba.tagger import Matches

_FEW_CHARACTERS = 4000


class Writer(ABC):
    """Encodes each document by itself, so that any thread or process can do any of them.

    The *spool* is `header + separator.join(parts) + footer`. For most formats that is the output.
    Where `needs_assembly` is set, `assemble` or `assemble_stream` makes the output from it.
    """

    extension: ClassVar[str]
    media_type: ClassVar[str]
    needs_assembly: ClassVar[bool] = False
    #: If not, a reader may leave it out.
    needs_metadata: ClassVar[bool] = True
    #: What its objects take for each string or number. tests/formats/test_costs.py checks it.
    bytes_per_value: ClassVar[int] = 60
    header = b""
    separator = b""
    footer = b""

    def __init__(self, options: WriteOptions) -> None:
        self.options = options
        self.scores = False

    def add_scores(self) -> None:
        """Give a table the column `score`, before it is begun. Other formats need no warning."""
        self.scores = True

    @property
    def framing(self) -> Framing:
        return Framing(self.header, self.separator, self.footer)

    def encode(self, document: Document, matches: Sequence[Match] | None = None) -> bytes:
        """One document's part. `matches`, if given, stand in for its layer "entities"."""
        if len(document.id) > MAX_ID_CHARACTERS:
            raise LimitError(
                f"the id {document.id!r:.40}... has over {MAX_ID_CHARACTERS:,} characters;"
                " check which column holds the ids"
            )
        if not is_counted():
            return self._encode_with(document, matches)
        with Scope():
            hold_for_writing(document, _worth_counting(document, matches), self.bytes_per_value)
            return self._encode_with(document, matches)

    def _encode_with(self, document: Document, matches: Sequence[Match] | None) -> bytes:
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


def _worth_counting(document: Document, matches: Sequence[Match] | None) -> Sequence[Match]:
    """To count an abstract's matches one by one would take longer than to write them."""
    if isinstance(matches, Matches):
        size = matches.characters() + len(matches) * len(document.id)
        return matches if size > _FEW_CHARACTERS else ()
    return matches or ()


class FlatWriter(Writer):
    """A writer that works from matches, and so builds no annotations."""

    def _encode_with(self, document: Document, matches: Sequence[Match] | None) -> bytes:
        return self._encode(document) if matches is None else self._encode_flat(document, matches)

    def _encode(self, document: Document) -> bytes:
        return self._encode_flat(document, document.matches())

    @abstractmethod
    def _encode_flat(self, document: Document, matches: Sequence[Match]) -> bytes: ...


class TableWriter(FlatWriter):
    """Rows of text under a line that names the columns."""

    delimiter: ClassVar[str]
    line_end: ClassVar[str]
    needs_metadata = False

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self.header = self._header(scores=False)

    def add_scores(self) -> None:
        super().add_scores()
        self.header = self._header(scores=True)

    @abstractmethod
    def line(self, cells: Iterable[str]) -> bytes:
        """A row of any other table, spelled as this one's are."""

    def _header(self, *, scores: bool) -> bytes:
        return (self.delimiter.join(columns_of(scores)) + self.line_end).encode()

    def recognises(self, stream: IO[bytes]) -> bool:
        headers = self._header(scores=False), self._header(scores=True)
        return stream.read(len(headers[1])).startswith(headers)
