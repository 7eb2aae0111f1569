"""What a reader is given: a named stream, and the way to report a bad record in it."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from mamba.document import Annotation, Document
from mamba.document.model import LONG_SPAN
from mamba.errors import InputError
from mamba.files import without_compression
from mamba.formats.columns import is_title_or_abstract
from mamba.formats.markup import without_inline_markup
from mamba.formats.metering import Meter
from mamba.formats.notes import Note
from mamba.formats.options import ReadOptions

_MARKUP_NOTE = (
    "took tags and entities out of titles or abstracts;"
    " offsets count over the text without them, which JSON Lines output holds"
)


class Deletion(NamedTuple):
    """A PubMed update file withdraws this version of a record."""

    id: str
    version: int = 1


FileRecord = Document | Deletion


class RecordError(InputError):
    """A fault at one place in a file. The message starts with the file's name and the line."""


@dataclass(frozen=True)
class InputStream:
    name: str
    stream: io.BufferedReader
    options: ReadOptions
    on_error: Callable[[RecordError], None] | None
    on_note: Callable[[Note], None]
    meter: Meter
    #: Among several files, what tells this one from the others in an id.
    label: str | None = None
    #: The same bytes as `stream`, if they are in a file that can seek.
    file: IO[bytes] | None = None
    #: How many archives hold it.
    depth: int = 0
    #: For an archive, the format that its members were said to be in.
    member_format: str | None = None
    _said: set[str] = field(default_factory=set, init=False)

    @property
    def stem(self) -> str:
        """The id of a document that is the whole file."""
        return self.label or without_compression(self.name).stem

    @property
    def undecodable(self) -> str:
        """The cause to give for a place that `undecoded` finds."""
        return (
            f"this is not {self.options.encoding or 'UTF-8'} text; save the file as UTF-8,"
            " or name its encoding, such as windows-1252, with the option `encoding`"
        )

    def numbered(self, number: int, is_reference: bool = True) -> str:
        """The id of a record that has none. A reference's must not look like a PMID."""
        return f"{self.stem}:{number}" if is_reference or self.label else str(number)

    def note(self, message: str, *, is_warning: bool = True) -> None:
        """Each is given once."""
        if message not in self._said:
            self._said.add(message)
            self.on_note(Note(f"{self.name}: {message}", is_warning))

    def without_markup(self, parts: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """A record's parts, less the tags and entities left in its title and abstract."""
        cleaned = list(parts)
        for at, (name, text) in enumerate(parts):
            if (plain := without_inline_markup(text)) is not text and is_title_or_abstract(name):
                cleaned[at] = name, plain
                self.note(_MARKUP_NOTE)
        return cleaned

    def seekable(self) -> AbstractContextManager[IO[bytes]]:
        """The whole file, in place of `stream`."""
        if self.file is None:
            return self.meter.copy(self.stream)
        self.file.seek(0)
        return nullcontext(self.file)

    def error(self, line: int | None, cause: str) -> RecordError:
        return RecordError(f"{self.name}{f', line {line}' if line else ''}: {cause}")

    def reject(self, line: int | None, cause: str) -> None:
        """Report a bad record. If this returns, the reader goes on without it."""
        if self.on_error is None:
            raise self.error(line, cause)
        self.on_error(self.error(line, cause))

    def decoded(self, newline: str | None = None) -> IO[str]:
        """The stream as text. Bad bytes are kept for `undecoded`, so that a line can be named."""
        return io.TextIOWrapper(self.stream, "utf-8-sig", "surrogateescape", newline)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends, less those that are rejected as not UTF-8."""
        for number, line in enumerate(self.decoded(), 1):
            if undecoded(line) is None:
                # Files joined with `cat` keep a byte order mark each.
                yield number, line.removesuffix("\n").removeprefix("\ufeff")
            else:
                self.reject(number, self.undecodable)

    def as_text(self, data: bytes) -> str:
        """The whole file's bytes as text, with its line ends as they are."""
        text = data.decode("utf-8-sig", "surrogateescape")
        if (position := undecoded(text)) is not None:
            raise self.error(text.count("\n", 0, position) + 1, self.undecodable)
        return text

    def is_sound(
        self,
        line: int | None,
        document: Document,
        found: Annotation,
        mention: str | None,
        hint: str = "",
    ) -> bool:
        """Whether an annotation's offsets select its mention. If not, it is rejected."""
        if not 0 <= found.start <= found.end <= len(document.text):
            fault = f"lie outside the text's {len(document.text)} characters"
        elif mention is not None and not _selects(document, found, mention):
            covered = document.text[found.start : min(found.end, found.start + 80)]
            fault = f"select {covered!r:.80}, not {mention!r:.80}{hint}"
        else:
            return True
        self.reject(line, f"in document {document.id!r}, offsets {found.start}-{found.end} {fault}")
        return False


def _selects(document: Document, found: Annotation, mention: str) -> bool:
    """White space aside. A short row must not cost as much as a long text."""
    fits = found.end - found.start <= len(mention) + LONG_SPAN
    return fits and document.covered(found).split() == mention.split()


def undecoded(text: str) -> int | None:
    """Where text from `InputStream.decoded` first stands for a byte that is not UTF-8."""
    try:
        if not text.isascii():
            text.encode()  # Several times as fast as a search for surrogates.
    except UnicodeEncodeError as error:
        return error.start
    return None
