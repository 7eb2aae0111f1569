"""Plain text: the file is one document, and its name is the id."""

from collections.abc import Iterator

from mamba.document import Document
from mamba.formats.source import InputStream


def read(source: InputStream) -> Iterator[Document]:
    yield Document(source.stem, source.as_text(source.stream.read()))
