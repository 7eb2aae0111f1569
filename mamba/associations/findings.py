"""The pairs of one document, with their weights and their sentences."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec

from mamba.associations.question import Member, Members, Question
from mamba.budget import hold
from mamba.cooccurrence import Weights, mentions_of, pairs_among, weighted_pairs
from mamba.document import Document
from mamba.document.sentences import sentence_spans
from mamba.errors import LimitError
from mamba.mentions import Match

MOST_PAIRS = 1_000_000
_LONGEST_EVIDENCE = 2000
# A sentence that lists many things says little about any two of them.
_COST_OF_A_MENTION = 25
_BYTES_PER_PAIR, _BYTES_PER_MENTION, _BYTES_PER_CHARACTER = 250, 500, 50

Pair = tuple[Member, Member]


class Findings(NamedTuple):
    """As the spool holds them. Numbers are places in `members` and `sentences`."""

    document: str
    members: Sequence[Member]
    sentences: Sequence[str]
    #: First, second, weight, and each shared sentence with its cost: the lowest is the best.
    pairs: Sequence[tuple[int, int, float, Sequence[tuple[int, int]]]]


class _Mention(msgspec.Struct, gc=False):
    start: int
    end: int
    members: tuple[Member, ...]


class Finder:
    def __init__(self, question: Question, members: Members) -> None:
        self._members = members
        self._is_symmetric = question.first == question.second
        self._wanted = frozenset(question.wanted)

    def findings(self, document: Document, matches: Iterable[Match]) -> Findings | None:
        mentions = self._mentions(matches)
        members = list(dict.fromkeys(each for mention in mentions for each in mention.members))
        seconds = sum(member.is_second for member in members)
        firsts = len(members) - seconds
        most = firsts * (firsts - 1) // 2 if self._is_symmetric else firsts * seconds
        if most > MOST_PAIRS:
            raise LimitError(f"{document.id} has over {MOST_PAIRS:,} pairs of entities; split it")
        if not most:
            return None
        hold("the sentences", _BYTES_PER_CHARACTER * len(document.text))
        spans = list(sentence_spans(document.text, document.breaks))
        placed = list(zip(_places(document, spans, mentions), mentions, strict=True))
        units: dict[tuple[int, int], list[Pair]] = {}

        def pairs_in(unit: Sequence[_Mention]) -> list[Pair]:
            """A sentence is asked for twice, and may be a whole paragraph too."""
            if len(unit) < 2:
                return []
            if (key := (id(unit[0]), len(unit))) not in units:
                units[key] = self._pairs(unit)
            return units[key]

        weights: defaultdict[Pair, float] = defaultdict(float)
        for pair, weight in weighted_pairs(placed, Weights(), pairs_in):
            weights[pair] += weight
        sentences, evidence = self._evidence(document.text, spans, placed, pairs_in)
        number = {member: place for place, member in enumerate(members)}
        pairs = [(number[a], number[b], sum, evidence[a, b]) for (a, b), sum in weights.items()]
        return Findings(document.id, members, sentences, sorted(pairs))

    def _mentions(self, matches: Iterable[Match]) -> list[_Mention]:
        """A match counts as its first id. Matches of one span are one mention."""
        mentions: list[_Mention] = []
        for match in matches:
            if match.ids and (members := self._members.of(match.ids[0], match.name, match.type)):
                hold("the mentions", _BYTES_PER_MENTION * len(members))
                if mentions and mentions[-1].start == match.start and mentions[-1].end == match.end:
                    members = tuple(dict.fromkeys(mentions.pop().members + members))
                mentions.append(_Mention(match.start, match.end, members))
        return mentions

    def _pairs(self, mentions: Iterable[_Mention]) -> list[Pair]:
        items = mentions_of([mention.members for mention in mentions]).items()
        if self._is_symmetric:
            hold("the pairs", _BYTES_PER_PAIR * len(items) ** 2 // 2)
            ordered = sorted(items, key=lambda item: (item[0].id in self._wanted, item[0]))
            return pairs_among(ordered, ordered)
        firsts = [item for item in items if not item[0].is_second]
        if len(firsts) in (0, len(items)):
            return []
        hold("the pairs", _BYTES_PER_PAIR * len(firsts) * (len(items) - len(firsts)))
        pairs = pairs_among(firsts, [item for item in items if item[0].is_second])
        return [pair for pair in pairs if pair[0].id != pair[1].id]

    def _evidence(
        self,
        text: str,
        spans: list[tuple[int, int]],
        placed: list[tuple[tuple[int, int], _Mention]],
        pairs_in: Callable[[Sequence[_Mention]], list[Pair]],
    ) -> tuple[list[str], defaultdict[Pair, list[tuple[int, int]]]]:
        sentences: list[str] = []
        evidence: defaultdict[Pair, list[tuple[int, int]]] = defaultdict(list)
        for (_, number), unit in groupby(placed, lambda each: each[0]):
            mentions = [mention for _, mention in unit]
            pairs = pairs_in(mentions)
            if self._wanted:
                pairs = [pair for pair in pairs if pair[1].id in self._wanted]
            if not pairs:
                continue
            start, end = spans[number]
            at = {each: mention.start for mention in reversed(mentions) for each in mention.members}
            cost = len(mentions) * _COST_OF_A_MENTION + (end - start) // 8
            for a, b in pairs:
                evidence[a, b].append((cost + abs(at[a] - at[b]), len(sentences)))
            if end - start > _LONGEST_EVIDENCE:
                start = min(mentions[0].start, end - _LONGEST_EVIDENCE)
            sentences.append(" ".join(text[start : min(end, start + _LONGEST_EVIDENCE)].split()))
        return sentences, evidence


def _places(
    document: Document, spans: list[tuple[int, int]], mentions: list[_Mention]
) -> list[tuple[int, int]]:
    """A section, or a line break between two sentences, starts a paragraph."""
    starts, breaks = [start for start, _ in spans], document.breaks
    paragraphs, lines, last_end, text = [], 0, 0, document.text
    for start, end in spans:
        lines += "\n" in text[last_end:start]
        paragraphs.append(lines + bisect_right(breaks, start))
        last_end = end
    numbers = [bisect_right(starts, mention.start) - 1 for mention in mentions]
    return [(paragraphs[number], number) for number in numbers]
