"""A caller's own short list of names. An automaton finds their keys, and the kernel judges them."""

import io
import struct
from array import array
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

import ahocorasick

from mamba.batching import batches
from mamba.budget import hold
from mamba.errors import InputError, LimitError
from mamba.mentions import UNTYPED, Entity, Match, Term
from mamba.tagger._kernel import TERMS_OVERLAP, key_of, merge_places
from mamba.tagger.index import Index
from mamba.tagger.layout import ENTITY_HEAD, ENTITY_UNIT, RECORDS_PADDING, TERM_LAYER
from mamba.tagger.writer import IndexWriter

MAX_TERMS = 10_000
MAX_TERM_LENGTH = 500
MAX_TOTAL_LENGTH = 500_000
_MAX_TOTAL_KEY_BYTES = 4 * MAX_TOTAL_LENGTH  # One character can fold to thirty bytes.
# These two keep each call that holds the GIL short.
_KEY_BYTES_PER_AUTOMATON = 100_000
_MOST_FOUND_IN_WINDOW = 1 << 18

_BYTES_PER_TERM = 1000
_BYTES_PER_CHARACTER = 12
_BYTES_PER_KEY_BYTE = 80  # A node of the automaton.
_BYTES_PER_MERGED_MATCH = 400

_ROW = struct.Struct("<IIII")  # The kernel's TermRow.


class TermTable:
    """Terms as the kernel reads them, beside a dictionary with `type_names`. It never changes.

    With `types`, in capitals, it holds only the terms of those types and the untyped ones.
    """

    def __init__(
        self, terms: Sequence[Term], type_names: Sequence[str], types: Collection[str] | None
    ) -> None:
        by_key = _by_key(
            term for term in terms if types is None or term.type in types or term.type == UNTYPED
        )
        numbers = {name: number for number, name in enumerate(type_names)}
        entities, rows, first_rows = bytearray(), bytearray(), []
        self.entity_of: dict[int, Entity] = {}
        for key, group in by_key.items():
            first_rows.append((key, len(self.entity_of)))
            for term in group:
                handle = TERM_LAYER | len(entities) // ENTITY_UNIT
                self.entity_of[handle] = Entity(term.id, term.type, term.name)
                number = numbers.setdefault(term.type, len(numbers))
                rows += _ROW.pack(len(key), handle, number, term is group[-1])
                id, name = term.id.encode(), term.name.encode()
                entities += ENTITY_HEAD.pack(0, 0, 0, len(id), len(name), 0) + id + name
                entities += bytes(-len(entities) % ENTITY_UNIT)
        self.type_names = tuple(numbers)
        self.entities = bytes(entities + bytes(RECORDS_PADDING))
        self.rows = bytes(rows)
        self.longest_key = max(map(len, by_key), default=0)
        parts = batches(first_rows, lambda row: len(row[0]), _KEY_BYTES_PER_AUTOMATON)
        self._automata = [_automaton(part) for part in parts]

    def find_keys(self, window: bytes) -> bytes:
        """For each key in a piece of folded text, the place of its last byte and its first row."""
        text = window.decode("latin-1")
        pairs = chain.from_iterable(automaton.iter(text) for automaton in self._automata)
        found = array("I", chain.from_iterable(islice(pairs, _MOST_FOUND_IN_WINDOW)))
        if next(pairs, None):
            raise LimitError(TERMS_OVERLAP)
        return found.tobytes()


def checked_terms(terms: Sequence[Term | str]) -> list[Term]:
    """Each term once, with its id and with its type in capitals."""
    listed = [Term(term) if isinstance(term, str) else term for term in terms[: MAX_TERMS + 1]]
    if len(listed) > MAX_TERMS or sum(len(term.name) for term in listed) > MAX_TOTAL_LENGTH:
        raise _too_long()
    characters = 0
    for term in listed:
        fields = term.name + (term.id or term.name) + term.type
        characters += len(fields)
        if max(len(term.name), len(term.id), len(term.type)) > MAX_TERM_LENGTH:
            raise InputError(
                f"the name, id or type of the term {term.name[:40]!r} is longer than"
                f" {MAX_TERM_LENGTH} characters"
            )
        if fields.encode(errors="replace").decode() != fields:
            raise InputError(f"the term {term.name[:40]!r} holds half a surrogate pair")
    hold("the terms", len(listed) * _BYTES_PER_TERM + characters * _BYTES_PER_CHARACTER)
    whole = (Term(t.name, t.id or t.name, t.type.strip().upper() or UNTYPED) for t in listed)
    return list(dict.fromkeys(whole))


@cache
def empty_index() -> Index:
    """For terms without a dictionary. It has the ordinary words that the spacing rule needs."""
    with IndexWriter(stream := io.BytesIO()):
        pass
    return Index(stream)


def merged(matches: Sequence[Match], overlaps: bool) -> list[Match]:
    """One match for each span and type, under the overlap rule. Earlier ids come first."""
    hold("the matches", len(matches) * _BYTES_PER_MERGED_MATCH)
    numbers: dict[str, int] = {}
    places = array("I")
    for match in matches:
        places.extend((match.start, match.end, numbers.setdefault(match.type, len(numbers))))
    return [
        matches[group[0]]._replace(
            ids=tuple(dict.fromkeys(id for number in group for id in matches[number].ids))
        )
        for group in merge_places(places.tobytes(), overlaps)
    ]


def _by_key(terms: Iterable[Term]) -> dict[bytes, list[Term]]:
    by_key: dict[bytes, list[Term]] = {}
    size = 0
    for term in terms:
        key = key_of(term.name)
        if not any(map(str.isalnum, key.decode())):
            raise InputError(f"the term {term.name!r} has no letter or digit")
        if (size := size + len(key)) > _MAX_TOTAL_KEY_BYTES:
            raise _too_long()
        by_key.setdefault(key, []).append(term)
    hold("the terms", size * _BYTES_PER_KEY_BYTE)
    return by_key


def _automaton(first_rows: Iterable[tuple[bytes, int]]) -> Any:
    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for key, row in first_rows:
        automaton.add_word(key.decode("latin-1"), row)
    automaton.make_automaton()
    return automaton


def _too_long() -> InputError:
    return InputError(
        f"a term list holds at most {MAX_TERMS:,} terms and {MAX_TOTAL_LENGTH:,} characters;"
        " compile a longer one with `mamba-ner dict build`"
    )
