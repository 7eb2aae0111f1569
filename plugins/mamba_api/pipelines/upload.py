"""The documents in a request's body."""

import io
import json
import pickle
from array import array
from collections.abc import Iterator
from contextlib import closing, contextmanager

from mamba.budget import Charge, Scope
from mamba.document import Document, deserialize, from_dict, to_dict
from mamba.errors import InputError, LimitError, MambaError
from mamba.formats import (
    READ_FORMATS,
    Deletion,
    Note,
    RepeatedIds,
    detect_format,
    is_packed,
    on_own_thread,
    page_finder,
    read_records,
    reworded,
)
from mamba.pipeline import MEDIA_TYPE
from mamba.server import HttpError, Request
from mamba.sources import current_numbers
from mamba_api.annotate_request import MAX_DOCUMENTS
from mamba_api.pipelines.options import ReadingOptions

_EXTENSIONS = {
    "text/plain": ".txt",
    "text/csv": ".csv",
    "text/html": ".html",
    "text/tab-separated-values": ".tsv",
    "application/x-ndjson": ".jsonl",
    "application/jsonl": ".jsonl",
    "application/json": ".json",
    "application/xml": ".xml",
    "text/xml": ".xml",
}
# A document is one turn's work, and its layers can take a hundred times its size.
_MAX_CHARACTERS = 2_000_000
_BYTES_PER_ID = 250
# They go into a header, of which a proxy takes only a few kilobytes.
_NOTES_SHOWN, _LONGEST_NOTE = 6, 350
# Objects of a few bytes each in a pickle, as in a table of metadata.
_UNPICKLED_GROWTH = 12


def within_limit(document: Document) -> Document:
    if len(document.text) > _MAX_CHARACTERS:
        raise LimitError(
            f"document {document.id!r:.100} has over {_MAX_CHARACTERS:,} characters;"
            " send it to /v1/annotate, or in parts"
        )
    return document


def too_much_output(limit: int) -> LimitError:
    return LimitError(
        f"the reply would pass {limit:,} bytes (plugins.pipelines.max_output_bytes);"
        " send fewer documents"
    )


def file_in(request: Request, options: ReadingOptions) -> tuple[bytes, str]:
    """Its content and its name."""
    if request.media_type.startswith("multipart/"):
        raise HttpError(415, "send the file as the body itself, as `curl --data-binary @FILE` does")
    is_decoded = options.encoding or request.charset in ("utf-8", "utf8")
    body = request.body if is_decoded else _as_utf8(request)
    return body, options.name or f"body{_EXTENSIONS.get(request.media_type, '')}"


@contextmanager
def with_parameters_named() -> Iterator[None]:
    """A reader's refusal speaks of options, and a request has parameters."""
    try:
        yield
    except LimitError:
        raise
    except InputError as error:
        raise InputError(reworded(str(error), _parameter)) from None


class Upload:
    """Reads the whole body at once, and keeps its records in a temporary file until their turn."""

    def __init__(
        self,
        request: Request,
        options: ReadingOptions,
        *,
        annotations: bool,
        max_bytes: int,
        skips: bool = False,
    ) -> None:
        """Unless it `skips`, the first bad record is raised."""
        self._request = request
        self._options = options
        self._reading = options.for_reader(max_bytes, annotations=annotations)
        self._skips = skips
        self._format = ""
        self._note_count = 0
        self.has_pages = False
        self._notes: list[Note] = []
        self._spool = request.spool()
        self._sizes = array("L")
        self._current: frozenset[int] | None = None
        with with_parameters_named():
            on_own_thread(self._read)

    @property
    def headers(self) -> dict[str, str]:
        """For the reply: how the body was read. The first few notes, warnings ahead."""
        headers = {"X-Format": self._format} if self._format else {}
        if notes := [reworded(note.message, _parameter)[:_LONGEST_NOTE] for note in self._notes]:
            headers |= {"X-Note-Count": str(self._note_count), "X-Notes": json.dumps(notes)}
        return headers

    def __iter__(self) -> Iterator[Document | MambaError]:
        """Each document, or why a record is none."""
        self._spool.seek(0)
        with self._spool as spool, Charge("a document") as charge:
            for number, size in enumerate(self._sizes):
                charge.resize(_UNPICKLED_GROWTH * size)
                record = pickle.loads(spool.read(size))
                if isinstance(record, dict):
                    with Scope():
                        record = from_dict(record)
                is_current = self._current is None or number in self._current
                if isinstance(record, MambaError) or (isinstance(record, Document) and is_current):
                    yield record

    def _read(self) -> None:
        request, options = self._request, self._options
        if request.media_type == MEDIA_TYPE:
            with Scope():
                self._add(deserialize(request.body))
            return
        (body, name), asked = file_in(request, options), options.format
        format = asked or detect_format(io.BytesIO(body), name=name, options=self._reading)
        self._format = format if format in READ_FORMATS else ""
        records = read_records(
            io.BytesIO(body),
            asked,
            name=name,
            options=self._reading,
            on_error=lambda error: self._add(InputError(reworded(str(error), _parameter))),
            on_note=self._note,
        )
        ids = RepeatedIds()
        changes: list[tuple[str, int, int | None]] = []
        # Closed here, or a reader that has failed would be finished by another thread.
        with Charge("the records' ids") as charge, closing(records):
            for record in records:
                if isinstance(record, Deletion):
                    changes.append((record.id, record.version, None))
                elif format == "pubmed-xml":
                    changes.append((record.id, record.metadata["version"], len(self._sizes)))
                else:
                    ids.add(record.id)
                    self.has_pages = self.has_pages or page_finder(record) is not None
                charge.add(_BYTES_PER_ID)
                self._add(record)
            if changes:
                self._current = current_numbers(changes)
        if repeated := ids.message():
            self._note(Note(f"{name}: {repeated}"))

    def _note(self, note: Note) -> None:
        self._note_count += 1
        self._notes.append(note)
        self._notes.sort(key=lambda each: not each.is_warning)
        del self._notes[_NOTES_SHOWN:]

    def _add(self, record: Document | Deletion | MambaError) -> None:
        if isinstance(record, MambaError) and not self._skips:
            raise record
        if len(self._sizes) == MAX_DOCUMENTS:
            raise LimitError(f"a request holds at most {MAX_DOCUMENTS:,} documents")
        if self._request.abandoned:
            raise InputError("the client has left")
        # Annotations that refer to each other in a long chain are too deep for pickle.
        has_layers = isinstance(record, Document) and (record.layers or record.texts)
        try:
            data = pickle.dumps(to_dict(record) if has_layers else record)  # type: ignore[arg-type]
        except RecursionError:
            self._add(InputError("a document's metadata is nested too deeply"))
        else:
            self._sizes.append(self._spool.write(data))


def _parameter(option: str, value: str | None) -> str:
    return f"the parameter `{option}={value}`" if value else f"the parameter `{option}`"


def _as_utf8(request: Request) -> bytes:
    """The byte order mark overrules the encoding that XML or HTML declares inside."""
    if is_packed(request.body):
        cause = f"a gzipped or binary body cannot have the charset {request.charset}"
        raise HttpError(415, f"{cause}; use the parameter `encoding`")
    return request.text().encode("utf-8-sig", "surrogatepass")
