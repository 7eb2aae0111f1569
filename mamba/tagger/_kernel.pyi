from array import array
from collections.abc import Callable, Iterator, Mapping
from mmap import mmap
from typing import TypeVar, overload

from mamba.mentions import Entity, Match
from mamba.tagger.clues import Guide
from mamba.tagger.jensenlab import JensenLabOptions
from mamba.tagger.results import Matches

_Meaning = TypeVar("_Meaning")
_Piece = tuple[bytes, int, int, int, int, int]

FORMAT_VERSION: int
FOLD_VERSION: int
MODEL_VERSION: int
WORD_FEATURES: int
OFFER_FEATURES: int
OFFER_PLAIN_FLAGS: int
TERMS_OVERLAP: str

def key_of(text: str, /) -> bytes: ...
def tokens_of(text: str, /) -> list[tuple[int, int, str, str]]: ...
def hash_of(key: bytes, /) -> int: ...
def word_hash(key: bytes, /) -> int: ...
def read_fields_as_slots(match_class: type[Match], /) -> None: ...
def is_stop_text(text: str, /) -> bool: ...

# Takes a start, an end and a type for each match, and gives the numbers of those that become one.
def merge_places(places: bytes, overlaps: bool, /) -> list[tuple[int, ...]]: ...

# A line for each word or mark of `text[start:end]` that starts before `stop`: the token, its
# offsets, and the first ending or the later one. Also gives where the next token starts, or `end`.
def token_lines(
    text: str, start: int, end: int, stop: int, first: bytes, later: bytes, /
) -> tuple[str, int]: ...

# Takes a row of elements. One whose tag maps to a dict keeps only the children that are named
# there, in the same way, or that have a prefix. Any other is kept whole.
def prune_xml(elements: bytes, steps: Mapping[str, object], /) -> bytes: ...

# Sorts numbers of 64 bits, or pairs of them. Gives how many numbers are left without repeats.
def sort_rows(numbers: array[int], in_pairs: bool, /) -> int: ...
def values_of(pairs: memoryview, key: int, /) -> list[int]: ...
def records_of(
    drafts: bytearray,
    offset: int,
    slots: bytearray,
    near: bytearray,
    far: bytearray,
    name_counts: bytearray,
    /,
) -> bytes: ...

class Guard:
    def __new__(cls, mapping: mmap, file: int, make_error: Callable[[], Exception], /) -> Guard: ...
    # Raises if the file has been written to since it was mapped.
    def check(self) -> None: ...

class Drafts:
    count: int
    key_bytes: int
    def __new__(
        cls, words: bytes, write_bucket: Callable[[int, bytes], None], profile: int, /
    ) -> Drafts: ...
    def add_name(self, name: str, handle: int, type: int, rules: int, /) -> bool: ...
    def add_listing(self, text: str, blocked: bool, document: int, /) -> bool: ...
    def add_restriction(self, text: str, item: int, /) -> bool: ...
    def flush(self) -> None: ...

class RawMatches:
    @property
    def text(self) -> str: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Match]: ...
    @overload
    def __getitem__(self, index: int, /) -> Match: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[Match]: ...
    def entities(self, index: int, /) -> tuple[Entity, ...]: ...
    # Those whose first entity has a wanted handle.
    def only(self, is_wanted: Callable[[int], bool], /) -> Matches: ...
    # Each span, with what the handles of its entities map to.
    def spans(self, meanings: Mapping[bytes, _Meaning], /) -> list[tuple[int, int, _Meaning]]: ...
    # The same for each distinct pair of text and entities, with how often it occurs.
    def tally(
        self, meanings: Mapping[bytes, _Meaning], /
    ) -> tuple[list[str], list[int], list[_Meaning]]: ...
    # For each of `spans`, the scores of its matches.
    def span_scores(self) -> list[tuple[float | None, ...]]: ...
    def to_plain_tsv(self, document: str, scores: bool = False, /) -> bytes | None: ...
    # As formats/arrow_columns.py describes them.
    def to_columns(self) -> tuple[bytes, ...]: ...
    def to_json(self, start: int = 0, stop: int | None = None) -> bytes: ...
    # The summed lengths of every text, type, id and name.
    def characters(self, start: int = 0, stop: int | None = None) -> int: ...

class Scanner:
    def __new__(
        cls,
        files: tuple[mmap | bytes, ...],
        guard: Guard | None,
        type_names: tuple[str, ...],
        read_entity: Callable[[int], Entity],
        explain: Callable[[str | None], Exception],  # A limit that was passed, or None for damage.
        match_class: type[Match],
        matches_class: type[Matches],
        terms: tuple[bytes, bytes, int, Callable[[bytes], bytes]] | None,  # See TermTable.
        guide: Guide | None,
        /,
    ) -> Scanner: ...
    def scan(
        self,
        items: tuple[str | tuple[str, tuple[int, ...], int], ...],
        wanted_types: bytes,
        overlaps: bool,
        abbreviations: bool,
        context: bool,
        jensenlab: JensenLabOptions | None,
        taxa: bytes,
        model: bool,
        unlinked: bool,
        min_score: int,  # In thousandths.
        /,
    ) -> list[Matches]: ...
    # The scored tokens and the offers, as `Study` in kernel.h describes them, and the matches.
    def study(
        self, item: tuple[str, tuple[int, ...], int], model: bytes, hidden: int, seed: int, /
    ) -> tuple[bytes, bytes, Matches]: ...
    def lookup(self, name: str, /) -> list[int]: ...
    # The listed keys that the words can make, as kernel/nearby.h describes: for each its cost, the
    # key, a bit for each word used, the offsets of typos, and its record in each layer plus one.
    def nearby(
        self,
        words: tuple[tuple[tuple[_Piece, ...], int, bool], ...],  # At most 32.
        fillers: tuple[_Piece, ...],
        costs: tuple[int, int, int, int],
        most_cost: int,
        most_typos: tuple[int, int],
        /,
    ) -> list[tuple[int, bytes, int, tuple[int, ...], tuple[int, int]]]: ...
    def is_ordinary(self, key: bytes, /) -> bool: ...
