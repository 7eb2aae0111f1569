"""Matches in JensenLab's terms: numeric types and their identifiers."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from mamba.dictionary import (
    ANY_GENE,
    ORGANISM,
    ORGANISM_TRIGGER,
    expected_id,
    type_name,
    type_number,
)
from mamba.errors import InputError
from mamba.mentions import Entity, TagOptions
from mamba.tagger import IndexTagger, JensenLabOptions, Matches, Meanings
from mamba_jensenlab.tags import in_page, shown_of

_LARGEST_NUMBER = 2**32 - 1
_MOST_TYPES_TO_REMEMBER = 64


class Candidate(NamedTuple):
    type: int
    identifier: str
    entity: Entity


# Start and end in code points, the end exclusive.
Found = tuple[int, int, tuple[Candidate, ...]]

# As in `selection`, from `max_tokens` on.
Rules = tuple[int, bool, bool, bool]

_Kept = TypeVar("_Kept")
_meanings: WeakKeyDictionary[IndexTagger, dict[object, Meanings[Any]]] = WeakKeyDictionary()


def find_matches(
    tagger: IndexTagger,
    text: str,
    document_id: str | None,
    entity_types: Iterable[int],
    auto_detect: bool = True,
    allow_overlap: bool = False,
    protect_tags: bool = True,
    max_tokens: int = 5,
    tokenize_characters: bool = False,
    ignore_blacklist: bool = False,
    *,
    is_stopped: Callable[[str], bool] | None = None,
) -> list[Found]:
    """The matches in text order, each with its candidates of the wanted types.

    The options from `max_tokens` on are for an index of the `jensenlab` profile.
    `is_stopped` takes the place of its stop pattern.
    """
    shown = shown_of(text, not protect_tags)
    text, breaks = shown.text, shown.breaks
    own_pattern = is_stopped is not None
    rules = max_tokens, tokenize_characters, ignore_blacklist, ignore_blacklist or own_pattern
    overlaps = allow_overlap or own_pattern

    def find(types: frozenset[int], detect: bool) -> list[Found]:
        matches = scan(tagger, text, document_id, types, detect, breaks, overlaps, rules)
        found = mentions(tagger, matches)
        return list(_unstopped(text, found, is_stopped, allow_overlap)) if is_stopped else found

    wanted = frozenset(entity_types)
    if auto_detect and own_pattern:  # The kernel would detect organisms that the pattern stops.
        wanted, auto_detect = wanted | _taxa(find(_triggers(tagger), False)), False
    return in_page(shown, find(wanted, auto_detect))


def scan(
    tagger: IndexTagger,
    text: str,
    document_id: str | None,
    types: frozenset[int],
    auto_detect: bool,
    breaks: Sequence[int] = (),
    overlaps: bool = False,
    rules: Rules = (5, False, False, False),
) -> Matches:
    """The kernel's matches of these numeric types. None runs over one of `breaks`."""
    if auto_detect and not types:  # No types means all, unless the text names an organism.
        triggers = scan(
            tagger, text, document_id, _triggers(tagger), False, breaks, overlaps, rules
        )
        types, auto_detect = _taxa(mentions(tagger, triggers)), False
    names, options = selection(tagger, types, auto_detect, *rules)
    ours = tagger.index.profile == "mamba"
    # Context would choose among the organisms.
    context = ours and options.taxa is not None
    general = TagOptions(types=names, overlaps=overlaps, abbreviations=ours, context=context)
    return tagger.search(general, options).tag(text, breaks, document_id)


def mentions(tagger: IndexTagger, matches: Matches) -> list[Found]:
    return matches.spans(meanings(tagger, tuple))


def meanings(
    tagger: IndexTagger, keep_as: Callable[[tuple[Candidate, ...]], _Kept]
) -> Meanings[_Kept]:
    """What `keep_as` makes of a span's candidates, remembered for as long as the tagger lives."""
    try:
        return _meanings[tagger][keep_as]
    except KeyError:
        read, profile = tagger.read_entity, tagger.index.profile  # The tagger must be free to go.
        fresh = Meanings(lambda handles: keep_as(_candidates(map(read, handles), profile)))
        return _meanings.setdefault(tagger, {}).setdefault(keep_as, fresh)


def resolve_name(tagger: IndexTagger, name: str) -> tuple[Candidate, ...]:
    """What the name can mean, with no type filter or block list."""
    return _candidates(tagger.lookup(name), tagger.index.profile)


def selection(
    tagger: IndexTagger,
    types: Collection[int],
    auto_detect: bool,
    max_tokens: int,
    by_character: bool,
    without_lists: bool = False,
    without_stop_pattern: bool = False,
) -> tuple[tuple[str, ...], JensenLabOptions]:
    """The type names and options that make a scan find these numeric types, or all for none."""
    if max_tokens < 1:
        raise InputError(f"max_tokens must be at least 1, not {max_tokens}")
    select = _select if len(types) <= _MOST_TYPES_TO_REMEMBER else _select.__wrapped__
    rules = min(max_tokens, _LARGEST_NUMBER), by_character, without_lists, without_stop_pattern
    ours = tagger.index.profile == "mamba"
    return select(tagger.type_names, ours, frozenset(types), auto_detect, rules)


@lru_cache(256)
def _select(
    known: tuple[str, ...],
    ours: bool,
    types: frozenset[int],
    auto_detect: bool,
    rules: Rules,
) -> tuple[tuple[str, ...], JensenLabOptions]:
    if not types and not auto_detect:
        numbered = tuple(name for name in known if type_number(name) is not None)
        return numbered, JensenLabOptions(None, -1, *rules)
    trigger_name = type_name(_trigger(known, ours))
    trigger = known.index(trigger_name) if auto_detect and trigger_name in known else -1
    names = set(map(type_name, types | {ANY_GENE} if trigger >= 0 else types))
    taxa = array("I", [number for number in types if 0 < number <= _LARGEST_NUMBER])
    options = JensenLabOptions(None if ANY_GENE in types else taxa.tobytes(), trigger, *rules)
    return tuple(name for name in known if name in names), options


def _trigger(known: Collection[str], ours: bool) -> int:
    """Our dictionaries list no organisms apart as triggers, so there every organism is one."""
    return ORGANISM if ours and type_name(ORGANISM_TRIGGER) not in known else ORGANISM_TRIGGER


def _triggers(tagger: IndexTagger) -> frozenset[int]:
    return frozenset([_trigger(tagger.types, tagger.index.profile == "mamba")])


def _taxa(found: Iterable[Found]) -> frozenset[int]:
    entities = (each.entity for _, _, candidates in found for each in candidates)
    return frozenset(entity.organism for entity in entities if entity.organism)


def _unstopped(
    text: str, found: Iterable[Found], is_stopped: Callable[[str], bool], allow_overlap: bool
) -> Iterator[Found]:
    free_from = 0
    for start, end, candidates in found:
        if (allow_overlap or start >= free_from) and not is_stopped(text[start:end]):
            free_from = end
            yield start, end, candidates


def _candidates(entities: Iterable[Entity], profile: str) -> tuple[Candidate, ...]:
    candidates: dict[tuple[int, str], Candidate] = {}
    for entity in entities:
        number = type_number(entity.type, entity.organism)
        identifier = entity.id if profile == "jensenlab" else expected_id(entity) or entity.id
        if number is not None:
            candidates.setdefault((number, identifier), Candidate(number, identifier, entity))
    return tuple(candidates.values())
