"""A server's edits, as `GET /v1/dictionary/edits` gives them."""

from collections.abc import Iterator

import msgspec

from mamba.dictionary.edits import EditFile, checked_fields
from mamba.dictionary.readers import Options, Reader
from mamba.dictionary.records import standard_type
from mamba.dictionary.source import Vocabulary
from mamba.errors import InputError
from mamba.files import open_text
from mamba.store.edits import Change


def changes_of(content: str | bytes, where: str) -> Iterator[Change]:
    try:
        for fields in msgspec.json.decode(content, type=EditFile).edits:
            yield checked_fields(
                fields.change()._replace(type=fields.type and standard_type(fields.type))
            )
    except (msgspec.DecodeError, InputError) as error:
        raise InputError(f"{where}: {error}") from None


def _read(source: Vocabulary, options: Options) -> Iterator[Change]:
    with open_text(source.content) as stream:
        return changes_of(stream.read(), source.where())


EDITS = Reader(_read, Options)
