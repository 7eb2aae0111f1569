"""Finds the names of a compiled index in text."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Self

from mamba.cores import available_cores
from mamba.errors import InputError
from mamba.files import StrPath
from mamba.tagger._kernel import FOLD_VERSION, Scanner
from mamba.tagger.index import Index
from mamba.tagger.jensenlab import JensenLabOptions
from mamba.tagger.layout import EDIT_LAYER, TYPES, document_hash
from mamba.tagger.results import Entity, Match, Matches

# A text, or a text with its section breaks and its document's id.
Text = str | tuple[str, Sequence[int], str | None]
_Item = str | tuple[str, tuple[int, ...], int]

_BATCH_CHARACTERS = 400_000
_BATCH_TEXTS = 512
_REMEMBERED_TYPE_LISTS = 256


class IndexTagger:
    """A tagger over one index. It never changes, so any number of threads may share it."""

    def __init__(self, dictionary: StrPath) -> None:
        index = Index(dictionary)
        if index.fold_version != FOLD_VERSION:
            raise InputError(
                f"{index.path} was folded with table {index.fold_version}, not {FOLD_VERSION}; "
                f"recompile it with `mamba-ner dict build {index.path} -o NEW.mdx`"
            )
        self._open((index,))

    def _open(self, layers: tuple[Index, ...]) -> None:
        self.index = layers[0]
        self.fingerprint: str = "+".join(layer.info["fingerprint"] for layer in layers)
        self.type_names = layers[-1].type_names
        self.types = tuple(
            name for name in self.type_names if any(name in x.info["types"] for x in layers)
        )
        self.read_entity = partial(_read_entity, layers)
        files = tuple(layer.data for layer in layers)
        explain = partial(_explain, self.index)
        self._scanner = Scanner(files, self.type_names, self.read_entity, explain, Match, Matches)
        self._all_types = b"\1" * len(self.type_names)
        self._type_masks: dict[tuple[str, ...], bytes] = {}

    def with_edits(self, edits: Index) -> Self:
        """A tagger that also follows an index written with `IndexWriter(edits_to=self.index)`."""
        edited = object.__new__(type(self))
        edited._open((self.index, edits))
        return edited

    def __reduce__(self) -> tuple[Any, ...]:
        if self.fingerprint != self.index.info["fingerprint"]:
            raise TypeError("a tagger with live edits cannot be pickled")
        return type(self), (self.index.path.absolute(),)

    def tag(
        self,
        text: str,
        types: Iterable[str] | None = None,
        *,
        overlaps: bool = False,
        abbreviations: bool = True,
        context: bool = True,
        breaks: Sequence[int] = (),
        document_id: str | None = None,
        jensenlab: JensenLabOptions | None = None,
    ) -> Matches:
        """The names in `text`, of the given types or of all.

        No match runs over one of `breaks`, the offsets at which sections start.
        `document_id` selects the block and allow rules for that document.
        """
        item = _as_item((text, breaks, document_id)) if breaks or document_id else text
        wanted = self._all_types if types is None else self._type_mask(types)
        return self._scanner.scan((item,), wanted, overlaps, abbreviations, context, jensenlab)[0]

    def tag_many(
        self,
        texts: Iterable[Text],
        types: Iterable[str] | None = None,
        *,
        threads: int | None = None,
        overlaps: bool = False,
        abbreviations: bool = True,
        context: bool = True,
        jensenlab: JensenLabOptions | None = None,
    ) -> Iterator[Matches]:
        """`tag` for each text, in order, reading only a little ahead. By default on every core.

        An item may also be a tuple: `(text, breaks, document_id)`.
        """
        if isinstance(texts, str):
            raise TypeError("tag_many takes many texts; use tag for one")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        wanted = self._all_types if types is None else self._type_mask(types)

        def scan(batch: tuple[_Item, ...]) -> list[Matches]:
            return self._scanner.scan(batch, wanted, overlaps, abbreviations, context, jensenlab)

        return _scan_in_order(scan, _batches(texts), threads or available_cores())

    def lookup(self, name: str) -> list[Entity]:
        """The entities that a name can mean, whether or not it is blocked."""
        return [self.read_entity(handle) for handle in self._scanner.lookup(name)]

    def check_types(self, types: Iterable[str] | None) -> None:
        """Raise `InputError` if a type is neither built in nor in the dictionary."""
        if types is not None:
            self._type_mask(types)

    def _type_mask(self, types: Iterable[str]) -> bytes:
        asked = (types,) if isinstance(types, str) else tuple(types)
        mask = self._type_masks.get(asked)
        if mask is None:
            known = [name.upper() for name in self.type_names]
            wanted = {str(name).strip().upper(): name for name in asked}
            for upper, name in wanted.items():
                if upper not in known:
                    choices = ", ".join(dict.fromkeys(TYPES + self.types))
                    raise InputError(f"unknown type {name!r}; the types are {choices}")
            mask = bytes(name in wanted for name in known)
            if len(self._type_masks) < _REMEMBERED_TYPE_LISTS and len(asked) <= len(known):
                self._type_masks[asked] = mask
        return mask


def _explain(index: Index, damaged: bool) -> Exception:
    if damaged:
        return index.damaged()
    return InputError("the text's names have millions of candidate entities; tag it in parts")


def _read_entity(layers: tuple[Index, ...], handle: int) -> Entity:
    return layers[-1 if handle & EDIT_LAYER else 0].entity(handle)


def _as_item(text: tuple[str, Sequence[int], str | None]) -> _Item:
    string, breaks, document_id = text
    return string, tuple(breaks), document_hash(document_id)


def _batches(texts: Iterable[Text]) -> Iterator[tuple[_Item, ...]]:
    batch: list[_Item] = []
    room = _BATCH_CHARACTERS
    for text in texts:
        if isinstance(text, str):
            batch.append(text)
            room -= len(text)
        elif isinstance(text, tuple):
            batch.append(_as_item(text))
            room -= len(text[0])
        else:
            raise TypeError(f"text must be str, not {type(text).__name__}")
        if room <= 0 or len(batch) == _BATCH_TEXTS:
            yield tuple(batch)
            batch, room = [], _BATCH_CHARACTERS
    if batch:
        yield tuple(batch)


def _scan_in_order(
    scan: Callable[[tuple[_Item, ...]], list[Matches]],
    batches: Iterator[tuple[_Item, ...]],
    threads: int,
) -> Iterator[Matches]:
    if threads == 1:
        for batch in batches:
            yield from scan(batch)
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    running: deque[Future[list[Matches]]] = deque()
    with ThreadPoolExecutor(threads, "tag") as pool:
        for batch in batches:
            running.append(pool.submit(scan, batch))
            if len(running) > 2 * threads:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
