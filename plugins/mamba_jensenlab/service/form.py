"""An action's parameters: the query string and the body as one form, whatever its media type."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from functools import lru_cache

from mamba.budget import Charge, decoded_cost, hold
from mamba.errors import InputError
from mamba.server import Request, form_fields

_MAX_FIELDS = 1000
_MAX_TYPES_CHARACTERS = 100_000
_LONGEST_REMEMBERED = 1000
_INTEGER = re.compile(r"\s*[-+]?[0-9]{1,18}\s*")


class Form(dict[str, str]):
    def first(self, *names: str) -> str | None:
        """The first of these parameters that is not blank, without the spaces around it."""
        for name in names:
            if name in self and (value := self[name].strip()):
                return value
        return None

    def required(self, name: str) -> str:
        if value := self.first(name):
            return value
        raise InputError(f"the parameter {name} is missing")

    def integer(self, name: str) -> int | None:
        return integer(name, self[name]) if name in self else None


def integer(name: str, value: str) -> int:
    if not _INTEGER.fullmatch(value):
        raise InputError(f"{name} must be a whole number, not {value[:40]!r}")
    return int(value.strip())


def entity_types(value: str) -> frozenset[int]:
    return (_types if len(value) <= _LONGEST_REMEMBERED else _types.__wrapped__)(value)


@lru_cache(maxsize=64)
def _types(value: str) -> frozenset[int]:
    if len(value) > _MAX_TYPES_CHARACTERS:
        raise InputError(f"entity_types has over {_MAX_TYPES_CHARACTERS:,} characters")
    if "," in value:
        raise InputError("entity_types are separated by spaces, not commas, as in '9606 -26'")
    return frozenset(integer("each of entity_types", word) for word in value.split())


def read_form(request: Request, charset: str) -> Form:
    """The last of several values wins, so the body beats the query."""
    content_type = request.headers.get("content-type", "")
    if "boundary=" in content_type.lower():
        hold("the form", decoded_cost(request.body, charset))
        with Charge("the form", 4 * len(request.body)):
            return _multipart(request.body, content_type, charset)
    query = request.query_string
    fields = form_fields(
        b"%b&%b" % (query, request.body) if query else request.body, charset, "replace", _MAX_FIELDS
    )
    if fields is None:
        raise _too_many_fields()
    return Form(fields)


def _too_many_fields() -> InputError:
    return InputError(f"the form has over {_MAX_FIELDS:,} fields; write & in a text as %26")


def _multipart(body: bytes, content_type: str, charset: str) -> Form:
    from python_multipart.multipart import Field, File, FormParser, parse_options_header

    parts: list[tuple[bytes | None, bytes]] = []
    ended = []

    def add(name: bytes | None, value: bytes) -> None:
        parts.append((name, value))
        if len(parts) > _MAX_FIELDS:
            raise _too_many_fields()

    def on_field(field: Field) -> None:
        add(field.field_name, field.value or b"")

    def on_file(file: File) -> None:
        file.file_object.seek(0)
        add(file.field_name, file.file_object.read())

    try:
        parser = FormParser(
            "multipart/form-data",
            on_field,
            on_file,
            on_end=lambda: ended.append(True),
            boundary=parse_options_header(content_type)[1].get(b"boundary"),
            config={"MAX_MEMORY_FILE_SIZE": len(body)},
        )
        parser.write(body)
    except InputError:
        raise
    except ValueError:
        raise InputError("the body is not multipart form data with that boundary") from None
    if not ended:
        raise InputError("the multipart body lacks its closing boundary")
    for _, value in parts:
        if value.startswith((b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError("PDF, Word and Excel files are not converted; send text or HTML")
        if value.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and "16" not in charset:
            raise InputError("the file is UTF-16; save it as UTF-8")
    return Form(
        ((name or b"").decode("latin-1"), value.decode(charset, "replace")) for name, value in parts
    )
