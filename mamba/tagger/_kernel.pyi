from collections.abc import Callable, Iterator
from mmap import mmap
from typing import overload

from mamba.tagger.results import Entity, Match, Matches

FORMAT_VERSION: int
FOLD_VERSION: int

def key_of(text: str, /) -> bytes: ...
def tokens_of(text: str, /) -> list[tuple[int, int, str, str]]: ...
def hash_of(key: bytes, /) -> int: ...
def insert_keys(
    slots: bytearray, near: bytearray, far: bytearray, offsets: dict[bytes, int], /
) -> None: ...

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
    def to_json(self) -> bytes: ...

class Scanner:
    def __new__(
        cls,
        files: tuple[mmap | bytes, ...],
        type_names: tuple[str, ...],
        read_entity: Callable[[int], Entity],
        damage_error: Callable[[], Exception],
        match_class: type[Match],
        matches_class: type[Matches],
        /,
    ) -> Scanner: ...
    def scan(
        self,
        items: tuple[str | tuple[str, tuple[int, ...], int], ...],
        wanted_types: bytes,
        overlaps: bool,
        abbreviations: bool,
        context: bool,
        /,
    ) -> list[Matches]: ...
    def lookup(self, name: str, /) -> list[int]: ...
