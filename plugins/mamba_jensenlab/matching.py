"""Matches in JensenLab's terms: numeric types, their identifiers, and HTML left alone."""

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mamba.dictionary.jensenlab_ids import expected_id
from mamba.dictionary.jensenlab_types import (
    ANY_GENE,
    ORGANISM,
    ORGANISM_TRIGGER,
    type_name,
    type_number,
)
from mamba.errors import InputError
from mamba.tagger import Entity, IndexTagger
from mamba.tagger.jensenlab import JensenLabOptions
from mamba.tagger.results import Meanings

__all__ = ["Candidate", "Found", "find_matches", "resolve_name", "selection"]

_LARGEST_NUMBER = 2**32 - 1
_MOST_TYPES_TO_REMEMBER = 64
# Quotes swap states and `<` ends a tag, so no stretch is searched more than a few times.
_MARKUP = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | head(?=[\s>]).*?(?:</head\s*>|(?=<body)|\Z)
           | (pre|script|style|textarea)(?=[\s>]).*?(?:</\1\s*>|\Z)
           | [/!?]?[a-z](?:(?:[^<>"']|"[^"]*+"|'[^']*+')*+|[^<>]*+)> )
      | &\#?[a-z0-9]{2,8};""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)


class Candidate(NamedTuple):
    type: int
    identifier: str
    entity: Entity


# Start and end in code points, the end exclusive.
Found = tuple[int, int, tuple[Candidate, ...]]

_meanings: WeakKeyDictionary[IndexTagger, Meanings[tuple[Candidate, ...]]] = WeakKeyDictionary()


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
    breaks: Sequence[int] = (),
    limit: int | None = None,
    is_stopped: Callable[[str], bool] | None = None,
    skip_repeats: bool = False,
) -> list[Found]:
    """The matches in text order, each with its candidates of the wanted types.

    The options from `max_tokens` on are for an index of the `jensenlab` profile.
    `is_stopped` takes the place of its stop pattern.
    No match runs over one of `breaks`, and more than `limit` matches raise `InputError`.
    `skip_repeats` leaves out most matches whose text and candidates an earlier one has.
    """
    if protect_tags and ("<" in text or "&" in text):
        text, tags = _without_markup(text)
        breaks = sorted([*breaks, *tags])
    ours = tagger.index.profile == "mamba"
    meanings = _meanings_of(tagger)

    def scan(types: Collection[int], detect: bool) -> list[Found]:
        names, options = selection(
            tagger,
            types,
            detect,
            max_tokens,
            tokenize_characters,
            ignore_blacklist,
            ignore_blacklist or is_stopped is not None,
        )
        matches = tagger.tag(
            text,
            names,
            overlaps=allow_overlap or is_stopped is not None,
            abbreviations=ours,
            context=ours and options.taxa is not None,  # It would choose among the organisms.
            breaks=breaks,
            document_id=document_id,
            jensenlab=options,
        )
        if limit is not None and len(matches) > limit:
            raise InputError(f"the document has more than {limit:,} matches; send it in parts")
        found = matches.spans(meanings, skip_repeats)
        return list(_unstopped(text, found, is_stopped, allow_overlap)) if is_stopped else found

    wanted = frozenset(entity_types)
    # The kernel detects organisms by itself, unless what it finds has to pass through here.
    if auto_detect and (is_stopped or not wanted):
        triggers = scan([_trigger(tagger.types, ours)], False)
        taxa = {each.entity.organism for _, _, candidates in triggers for each in candidates}
        return scan(wanted | taxa - {0}, False)
    return scan(wanted, auto_detect)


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
    rules: tuple[int, bool, bool, bool],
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


def _without_markup(text: str) -> tuple[str, list[int]]:
    """The text with spaces for its markup, and the offsets that no match may cross."""
    breaks = []

    def blank(markup: re.Match[str]) -> str:
        breaks.append(markup.start())
        return " " * len(markup[0])

    return _MARKUP.sub(blank, text), breaks


def _unstopped(
    text: str, found: Iterable[Found], is_stopped: Callable[[str], bool], allow_overlap: bool
) -> Iterator[Found]:
    free_from = 0
    for start, end, candidates in found:
        if (allow_overlap or start >= free_from) and not is_stopped(text[start:end]):
            free_from = end
            yield start, end, candidates


def _meanings_of(tagger: IndexTagger) -> Meanings[tuple[Candidate, ...]]:
    meanings = _meanings.get(tagger)
    if meanings is None:
        read, profile = tagger.read_entity, tagger.index.profile  # The tagger must be free to go.
        meanings = Meanings(lambda handles: _candidates(map(read, handles), profile))
        _meanings[tagger] = meanings
    return meanings


def _candidates(entities: Iterable[Entity], profile: str) -> tuple[Candidate, ...]:
    candidates: dict[tuple[int, str], Candidate] = {}
    for entity in entities:
        number = type_number(entity.type, entity.organism)
        identifier = entity.id if profile == "jensenlab" else expected_id(entity) or entity.id
        if number is not None:
            candidates.setdefault((number, identifier), Candidate(number, identifier, entity))
    return tuple(candidates.values())
