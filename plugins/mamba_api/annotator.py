"""The reply of `/v1/annotate`, in pieces of a bounded size."""

from collections.abc import Generator, Iterable, Iterator, Sequence

import msgspec

from mamba.batching import Framing, batches
from mamba.budget import Charge, Shortage, width_of
from mamba.errors import InputError, LimitError, UnavailableError
from mamba.formats import Shown, may_have_inline_markup
from mamba.mentions import TagOptions
from mamba.tagger import IndexTagger, Matches, within_limit
from mamba_api.annotate_request import InputDocument
from mamba_api.marked_up import MatchesInPage

#: In characters: some thirty abstracts.
BATCH_SIZE = 64 * 1024
SIZE_OF_A_DOCUMENT = 256
PIECE_BYTES = 512 * 1024
#: In place of a piece: there is no memory for the next just now.
WAIT = b""

_JSON_PER_MATCH = 72  # The keys, the offsets and the marks between them.
_MATCHES_IN_A_PIECE = 4096
# For a whole reply, as two of them may each hold what the other waits for.
_WAITS_FOR_MEMORY = 120
_DOCUMENTS = Framing(b'{"documents":[', b",", b"]}")

TaggerInput = tuple[str, Sequence[int], str | None]
_Found = Matches | MatchesInPage


def tagger_input(text: str, title: str | None, id: str | int | None) -> TaggerInput:
    document_id = None if id is None else str(id)
    if title is None:
        return text, (), document_id
    return f"{title} {text}", (len(title) + 1,), document_id


def json_size(matches: _Found, start: int = 0, stop: int | None = None) -> int:
    """Apart from escapes."""
    count = len(range(len(matches))[start:stop])
    return count * _JSON_PER_MATCH + matches.characters(start, stop)


class Annotator:
    """One request's options, applied to its documents. It keeps to one dictionary version."""

    def __init__(self, tagger: IndexTagger, options: TagOptions, max_output_bytes: int) -> None:
        self._search = tagger.search(options)
        self._limit = self._room = max_output_bytes
        self._waits_left = _WAITS_FOR_MEMORY

    def one(self, text: TaggerInput) -> bytes | Iterator[bytes]:
        """Whatever can refuse the text does so in this call, before the first piece."""
        text, shown = _as_it_reads(text)
        matches = _in_page(self._search.tag(*text), shown)
        if self._take_room(matches) <= PIECE_BYTES:
            return b'{"annotations":%b}' % matches.to_json()
        return _object(b'{"annotations":', matches)

    def many(self, documents: Sequence[InputDocument]) -> Iterator[bytes]:
        """A document that cannot be tagged has an `error`, and the others go on."""
        done = 0
        for batch in batches(documents, _weight, BATCH_SIZE):
            found = yield from self._tagged(batch)
            for pieces in batches(self._entries(batch, found, done), len, PIECE_BYTES):
                yield b"".join(pieces)
            done += len(batch)
            del found  # Matches stay charged while they live.
        yield _DOCUMENTS.ending(done)

    def _entries(
        self, batch: list[InputDocument], found: list[_Found | str], done: int
    ) -> Iterator[bytes]:
        for number, (document, matches) in enumerate(zip(batch, found, strict=True), done):
            yield _DOCUMENTS.lead(number)
            yield from self._entry(document, matches)

    def _tagged(self, batch: list[InputDocument]) -> Generator[bytes, None, list[_Found | str]]:
        """Each document's matches, or why it has none."""
        while True:
            try:
                # Only the last of a batch can be long.
                with Charge("the text", cost_of_joining(batch[-1].title, batch[-1].text)):
                    texts = [tagger_input(each.text, each.title, each.id) for each in batch]
                    read = list(map(_as_it_reads, texts))
                    tagged = self._search.tag_many([text for text, _ in read], threads=1)
                    return list(map(_in_page, tagged, [shown for _, shown in read]))
            except Shortage as shortage:
                cause = str(shortage)
                if not self._waits_left:
                    break
                self._waits_left -= 1
            except UnavailableError as error:
                return [str(error)] * len(batch)
            except InputError as error:
                cause = str(error)
                break
            yield WAIT
        if len(batch) == 1:
            return [cause]
        found = []
        for document in batch:
            found += yield from self._tagged([document])
        return found

    def _entry(self, document: InputDocument, matches: _Found | str) -> Iterable[bytes]:
        opening = b'{"id":%b,"annotations":' % msgspec.json.encode(document.id)
        if not isinstance(matches, str):
            try:
                if self._take_room(matches) <= PIECE_BYTES:
                    return opening, matches.to_json(), b"}"
                return _object(opening, matches)
            except (LimitError, UnavailableError) as error:
                matches = str(error)
        return opening, b'[],"error":%b}' % msgspec.json.encode(matches)

    def _take_room(self, matches: _Found) -> int:
        size = json_size(matches)
        if size > self._room:
            raise LimitError(
                f"the reply would pass {self._limit:,} bytes (plugins.api.max_output_bytes);"
                " send less at a time"
            )
        self._room -= size
        return size


def _as_it_reads(given: TaggerInput) -> tuple[TaggerInput, Shown | None]:
    text, breaks, document_id = given
    if not may_have_inline_markup(text):
        return given, None
    shown = Shown.of_abstract(text, breaks)
    return (shown.text, shown.breaks, document_id), shown


def _in_page(matches: Matches, shown: Shown | None) -> _Found:
    return MatchesInPage(matches, shown) if shown and shown.is_shifted else within_limit(matches)


def _object(opening: bytes, matches: _Found) -> Iterator[bytes]:
    framing, start = Framing(opening + b"[", b",", b"]}"), 0
    while start < len(matches):
        count = _MATCHES_IN_A_PIECE
        while count > 1 and json_size(matches, start, start + count) > PIECE_BYTES:
            count //= 2
        yield framing.lead(start) + matches.to_json(start, start + count)[1:-1]
        start += count
    yield framing.ending(start)


def _weight(document: InputDocument) -> int:
    return SIZE_OF_A_DOCUMENT + len(document.text) + len(document.title or "")


def cost_of_joining(title: str | None, text: str) -> int:
    return 0 if title is None else (len(title) + len(text)) * max(width_of(title), width_of(text))
