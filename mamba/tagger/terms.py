"""A caller's own short list of names, matched with no compile step."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import Any, NamedTuple

import ahocorasick
import msgspec

from mamba.errors import InputError
from mamba.mentions import UNTYPED, Match, TagOptions, Term
from mamba.tagger import IndexTagger, is_english_word, tokenize
from mamba.tagger.search import Search, Text

MAX_TERMS = 10_000
MAX_TERM_LENGTH = 500
MAX_TOTAL_LENGTH = 500_000
# Terms such as a, aa, aaa, ... would otherwise cost their number times the text's length.
_SPARE_STEPS = 1_000_000
_STEPS_PER_CHARACTER = 4
_MAX_MATCHES = 1_000_000
_WINDOW = 100_000
_WINDOW_OVERLAP = 10 * MAX_TERM_LENGTH
_BETWEEN_WORDS = re.compile(r"[ \t\n!-/:-@\[-`{-~]")
# Ordinary words make shorter names by chance (`no-go`), and longer ones by compounding.
_SHORTEST_COMPOUND = 7

Token = tuple[int, int, str, str]


class _Spelling(NamedTuple):
    term: Term
    gaps: frozenset[int]  # Where in its key the name has a space or a hyphen.


class TermList:
    """Immutable, and safe from many threads. No blocking rule applies: the caller chose these."""

    def __init__(self, terms: Iterable[Term | str]) -> None:
        listed = [Term(term) if isinstance(term, str) else term for term in terms]
        _check_size(listed)
        spellings: dict[str, list[_Spelling]] = {}
        for term in dict.fromkeys(listed):
            tokens = tokenize(term.name)
            key, starts = _key(tokens)
            if not any(map(str.isalnum, key)):
                raise InputError(f"the term {term.name!r} has no letter or digit")
            gaps = frozenset(at for at, token in zip(starts, tokens, strict=False) if token[3])
            type_ = term.type.strip().upper() or UNTYPED
            spelling = _Spelling(Term(term.name, term.id or term.name, type_), gaps - {0})
            spellings.setdefault(key, []).append(spelling)
        self.types = frozenset(each.term.type for group in spellings.values() for each in group)
        self._automaton: Any = ahocorasick.Automaton()
        for key, group in spellings.items():
            self._automaton.add_word(key, (len(key), group))
        self._automaton.make_automaton()

    def find(self, text: str, breaks: Sequence[int] = ()) -> list[Match]:
        """Every match, overlapping ones too. None runs over one of the `breaks`."""
        if not self.types:
            return []
        matches = list(islice(self._hits(text, breaks), _MAX_MATCHES + 1))
        if len(matches) > _MAX_MATCHES:
            raise InputError(f"the terms match over {_MAX_MATCHES:,} times; send the text in parts")
        return merged(matches)

    def tag(
        self,
        tagger: IndexTagger,
        text: str,
        types: Iterable[str] | None = None,
        *,
        overlaps: bool = False,
        breaks: Sequence[int] = (),
        **options: Any,
    ) -> list[Match]:
        """`tagger.tag`, as if its dictionary held these terms too.

        `types` may name the terms' own types. A term without one is always looked for.
        """
        own = self.find(text, breaks)
        if types is not None:
            asked = {name.upper(): name for name in types}
            own = [match for match in own if match.type in asked or match.type == UNTYPED]
            foreign = self.types - {name.upper() for name in tagger.types}
            types = [name for key, name in asked.items() if key not in foreign]
        found = list(tagger.tag(text, types, overlaps=overlaps, breaks=breaks, **options))
        if not own:
            return found
        if overlaps:
            return merged([*own, *found])
        # A term that displaces one of the dictionary's matches may uncover another.
        spans = {match[:2] for match in found}
        every = tagger.tag(text, types, overlaps=True, breaks=breaks, **options)
        hidden = [match for match in every if match[:2] not in spans]
        return leftmost_longest(merged([*own, *found, *hidden]))

    def _hits(self, text: str, breaks: Sequence[int]) -> Iterator[Match]:
        steps = _SPARE_STEPS + _STEPS_PER_CHARACTER * len(text)
        for offset, window in _windows(text, breaks):
            tokens = tokenize(window)
            key, starts = _key(tokens)
            token_at = {start: number for number, start in enumerate(starts)}
            for last, (length, spellings) in self._automaton.iter(key):
                steps -= 1
                first, after = token_at.get(last + 1 - length), token_at.get(last + 1)
                if first is not None and after is not None:
                    steps -= (after - first) * len(spellings)
                    start, end = offset + tokens[first][0], offset + tokens[after - 1][1]
                    for term, gaps in spellings:
                        if _spells(tokens[first:after], gaps):
                            yield Match(
                                start, end, text[start:end], term.type, (term.id,), term.name
                            )
                if steps < 0:
                    raise InputError("the terms overlap too often in this text; send fewer of them")


class TermSearch(Search):
    def __init__(self, tagger: IndexTagger, options: TagOptions) -> None:
        self._tagger, self._terms = tagger, TermList(options.terms)
        self._options = options.changed()
        del self._options["terms"]
        self.tag("")

    def tag(self, text: str, breaks: Sequence[int] = (), document_id: str | None = None) -> Any:
        return _Found(
            self._terms.tag(
                self._tagger, text, breaks=breaks, document_id=document_id, **self._options
            )
        )

    def tag_many(self, texts: Iterable[Text], threads: int | None = None) -> Iterator[Any]:
        return (self.tag(text) if isinstance(text, str) else self.tag(*text) for text in texts)


class _Found(list[Match]):
    def to_json(self) -> bytes:
        return msgspec.json.encode([match._asdict() for match in self])


def _windows(text: str, breaks: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Each section; a long one in overlapping pieces, as tokens take fifty times their text."""

    def edge(at: int, end: int) -> int:
        found = _BETWEEN_WORDS.search(text, at, end)
        return found.start() if found else end

    for start, end in pairwise((0, *breaks, len(text))):
        while start < end:
            cut = edge(start + _WINDOW, end)
            yield start, text[start : edge(cut + _WINDOW_OVERLAP, end)]
            start = cut


def merged(matches: Iterable[Match]) -> list[Match]:
    """In text order, longest first, with one match for each span and type."""
    ids: dict[tuple[int, int, str, str], dict[str, None]] = {}
    names: dict[tuple[int, int, str, str], str] = {}
    for start, end, text, type_, more, name in matches:
        place = start, end, text, type_
        ids.setdefault(place, {}).update(dict.fromkeys(more))
        names.setdefault(place, name)
    places = sorted(ids, key=lambda place: (place[0], -place[1]))
    return [Match(*place, tuple(ids[place]), names[place]) for place in places]


def leftmost_longest(matches: Iterable[Match]) -> list[Match]:
    """The overlap rule, for matches in the order that `merged` gives."""
    kept: list[Match] = []
    for (start, _), group in groupby(matches, key=lambda match: match[:2]):
        if not kept or start >= kept[-1].end:
            kept += group
    return kept


def _check_size(terms: Sequence[Term]) -> None:
    if len(terms) > MAX_TERMS or sum(len(term.name) for term in terms) > MAX_TOTAL_LENGTH:
        raise InputError(
            f"a term list holds at most {MAX_TERMS:,} terms and {MAX_TOTAL_LENGTH:,} characters;"
            " compile a longer one with `mamba-ner dict build`"
        )
    for term in terms:
        if max(len(term.name), len(term.id), len(term.type)) > MAX_TERM_LENGTH:
            raise InputError(
                f"the name, id or type of the term {term.name[:40]!r} is longer than"
                f" {MAX_TERM_LENGTH} characters"
            )


def _key(tokens: Sequence[Token]) -> tuple[str, list[int]]:
    """The folded tokens in one string, and where each starts in it, with its length last."""
    folded = [token[2] for token in tokens]
    return "".join(folded), [0, *accumulate(map(len, folded))]


def _spells(tokens: Sequence[Token], name_gaps: frozenset[int]) -> bool:
    """Whether tokens that have a name's key also have its spacing, or a harmless variant."""
    key, starts = _key(tokens)
    text_gaps = set()
    for at, (left, right) in zip(starts[1:], pairwise(tokens), strict=False):
        if gap := right[3]:
            text_gaps.add(at)
            if gap == "\n" or not (at in name_gaps or _may_join(left[2], gap, right[2], key)):
                return False
    closed = name_gaps - text_gaps
    if closed and len(tokens) == 1 and len(key) < _SHORTEST_COMPOUND and is_english_word(key):
        return False  # `tall` is not `T-ALL`.
    return not any(key[at - 1 : at + 1].isdigit() for at in closed)


def _may_join(left: str, gap: str, right: str, key: str) -> bool:
    if left[-1].isdigit() or right[0].isdigit():
        return not (left[-1] + right[0]).isdigit() and left != "."
    if not (left.isalnum() and right.isalnum()):
        return gap == "-" or left not in ".!?"
    if gap == "-" and len(key) >= _SHORTEST_COMPOUND:
        return True
    return not (_is_ordinary(left) and _is_ordinary(right))


def _is_ordinary(word: str) -> bool:
    return len(word) == 1 or is_english_word(word)
