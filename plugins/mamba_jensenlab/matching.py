"""Matches in JensenLab's terms: numeric types, their identifiers, and HTML left alone."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mamba.dictionary.jensenlab_ids import expected_id
from mamba.dictionary.jensenlab_types import type_name, type_number
from mamba.tagger import Entity, IndexTagger

__all__ = ["Candidate", "Found", "find_matches", "resolve_name"]

_MARKUP = re.compile(
    r"""<(?: !--.*?(?:-->|\Z)
           | head(?=[\s>]).*?(?:</head\s*>|(?=<body)|\Z)
           | (pre|script|style|textarea)(?=[\s>]).*?(?:</\1\s*>|\Z)
           | [/!?]?[a-z](?:(?:[^<>"']|"[^"]*"|'[^']*')*+|[^<>]*+)> )
      | &\#?[a-z0-9]{2,8};""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)


class Candidate(NamedTuple):
    type: int
    identifier: str
    entity: Entity


# Start and end in code points, the end exclusive.
Found = tuple[int, int, tuple[Candidate, ...]]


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
) -> list[Found]:
    """The matches in text order, each with its candidates of the wanted types."""
    breaks: list[int] = []

    def blank(markup: re.Match[str]) -> str:
        breaks.append(markup.start())
        return " " * len(markup[0])

    if protect_tags and ("<" in text or "&" in text):
        text = _MARKUP.sub(blank, text)
    wanted = set(entity_types)
    if auto_detect:
        organisms = tagger.tag(text, ["ORGANISM"], breaks=breaks, document_id=document_id)
        for number in range(len(organisms)):
            wanted.update(x.organism for x in organisms.entities(number) if x.organism)
    names = [name for name in set(map(type_name, wanted)) if name in tagger.types]
    matches = tagger.tag(
        text,
        names if wanted else None,
        overlaps=allow_overlap,
        breaks=breaks,
        document_id=document_id,
    )
    spans: dict[tuple[int, int], tuple[Candidate, ...]] = {}
    for number, match in enumerate(matches):
        candidates = tuple(
            candidate
            for candidate in _candidates(matches.entities(number))
            if candidate.type <= 0 or not wanted or 0 in wanted or candidate.type in wanted
        )
        if candidates:
            spans[match[:2]] = spans.get(match[:2], ()) + candidates
    return [(start, end, candidates) for (start, end), candidates in spans.items()]


def resolve_name(tagger: IndexTagger, name: str) -> tuple[Candidate, ...]:
    """What the name can mean, with no type filter or block list."""
    return _candidates(tagger.lookup(name))


def _candidates(entities: Iterable[Entity]) -> tuple[Candidate, ...]:
    return tuple(
        Candidate(number, expected_id(entity) or entity.id, entity)
        for entity in entities
        if (number := type_number(entity.type, entity.organism)) is not None
    )
