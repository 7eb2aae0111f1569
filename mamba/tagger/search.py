"""A tagger with one set of options, checked and prepared once for many texts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import copy_context

from mamba.batching import batches
from mamba.cores import available_cores
from mamba.errors import InputError
from mamba.mentions import TagOptions
from mamba.tagger._kernel import Scanner
from mamba.tagger.jensenlab import JensenLabOptions
from mamba.tagger.layout import document_hash
from mamba.tagger.results import Matches

# A text, or a text with its section breaks and its document's id.
Text = str | tuple[str, Sequence[int], str | None]
_Item = str | tuple[str, tuple[int, ...], int]

_BATCH_CHARACTERS = 400_000
_BATCH_TEXTS = 512


class Search:
    """Made by `IndexTagger.search`. It never changes, so any number of threads may share it."""

    def __init__(
        self,
        scanner: Scanner,
        wanted: bytes,
        options: TagOptions,
        jensenlab: JensenLabOptions | None = None,
        taxa: bytes = b"",
    ) -> None:
        self._scanner = scanner
        switches = options.overlaps, options.abbreviations, options.context
        self._rules = wanted, *switches, jensenlab, taxa

    def tag(self, text: str, breaks: Sequence[int] = (), document_id: str | None = None) -> Matches:
        item = _as_item((text, breaks, document_id)) if breaks or document_id else text
        return self._scanner.scan((item,), *self._rules)[0]

    def tag_many(self, texts: Iterable[Text], threads: int | None = None) -> Iterator[Matches]:
        if isinstance(texts, str):
            raise TypeError("tag_many takes many texts; use tag for one")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        batched = batches(map(_as_item, texts), _length, _BATCH_CHARACTERS, _BATCH_TEXTS)
        return _scan_in_order(self._scan, map(tuple, batched), threads or available_cores())

    def _scan(self, batch: tuple[_Item, ...]) -> list[Matches]:
        return self._scanner.scan(batch, *self._rules)


def _as_item(text: Text) -> _Item:
    if isinstance(text, str):
        return text
    if not isinstance(text, tuple):
        raise TypeError(f"text must be str, not {type(text).__name__}")
    string, breaks, document_id = text
    return string, tuple(breaks), document_hash(document_id)


def _length(item: _Item) -> int:
    return len(item if isinstance(item, str) else item[0])


def _scan_in_order(
    scan: Callable[[tuple[_Item, ...]], list[Matches]],
    batched: Iterator[tuple[_Item, ...]],
    threads: int,
) -> Iterator[Matches]:
    if threads == 1:
        for batch in batched:
            yield from scan(batch)
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    running: deque[Future[list[Matches]]] = deque()
    with ThreadPoolExecutor(threads, "tag") as pool:
        for batch in batched:
            running.append(pool.submit(copy_context().run, scan, batch))
            if len(running) > 2 * threads:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
