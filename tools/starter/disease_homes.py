"""The MeSH heading that stands for a disease which has none of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from mamba.tagger import fold
from tools.starter.disease_wording import ORGAN_NOUNS
from tools.starter.drafts import Draft, Rank
from tools.starter.mesh import Heading
from tools.starter.ontologies import Term

_STEPS_TO_ANY_HEADING, _STEPS_TO_A_WORDED_HEADING = 2, 4
# By the main headings below it, a heading is broad, or tells nothing: Genetic Diseases, Inborn.
_BELOW_A_BROAD_ONE, _BELOW_A_VAGUE_ONE = 12, 150
_STEM = 5  # Letters.
# An ending that is one short or general word may be any kind of disease: `hemorrhagic fever`.
_LOOSE_ENDING = re.compile(r"\w{,8}|infections?|deficiency", re.IGNORECASE)
_IDLE_WORDS = {"disease", "disorder", "of", "the", "s"}
_IMPLIED = {"artery": "vascular", "vein": "vascular"} | dict.fromkeys(
    ("cancer", "tumor", "carcinoma", "adenocarcinoma"), "neoplasm"
)


class Homes:
    def __init__(self, headings: Iterable[Heading]) -> None:
        self._trees = {heading.id: heading.trees for heading in headings if heading.is_descriptor}
        self._below = Counter(
            tree[: dot.start()]
            for trees in self._trees.values()
            for tree in trees
            for dot in re.finditer(r"\.", tree)
        )

    def is_broad(self, heading: Draft, least_below: int = _BELOW_A_BROAD_ONE) -> bool:
        return any(self._below[tree] > least_below for tree in self._trees.get(heading.id, ()))

    def home_of(
        self,
        term: Term,
        terms: Mapping[str, Term],
        same: Mapping[str, Draft],
        owners: Mapping[str, Draft],
    ) -> Draft | None:
        """The nearest above it, unless its own words point to another: `prostate carcinoma`."""
        above = list(_headings_above(term, terms, same))
        nearest = next(filter(None, above[:_STEPS_TO_ANY_HEADING]), None)
        if not nearest:
            return None
        said = set(term.name.lower().split())
        home = max(nearest, key=lambda draft: len(said & set(draft.name.lower().split())))
        others = [each for step in above for each in step]
        if is_foreign := not shares_a_stem(home, term):
            others += filter(None, map(owners.get, map(fold, _endings(term.name))))
        others = [each for each in others if self._is_rival(each, home)]
        worded = max([home, *others], key=lambda draft: _words_shared(draft, term))
        if worded is not home and (is_foreign or self.is_broad(home)):
            return worded
        is_vague = self.is_broad(home, _BELOW_A_VAGUE_ONE) or (self.is_broad(home) and not above[0])
        return None if is_foreign and is_vague else home

    def _is_rival(self, other: Draft, home: Draft) -> bool:
        """A main heading that is not just a broader one."""
        branches = self._trees.get(other.id, ())
        own = self._trees.get(home.id, branches)
        return bool(branches) and not any(tree.startswith(branches) for tree in own)


def shares_a_stem(heading: Draft, term: Term) -> bool:
    said = {word[:_STEM] for word in _said(term)}
    return any(word[:_STEM] in said for words in _own_names(heading) for word in words)


def _endings(name: str) -> Iterator[str]:
    words = name.split()
    endings = (" ".join(words[at:]) for at in range(1, len(words)))
    return (ending for ending in endings if not _LOOSE_ENDING.fullmatch(ending))


def _headings_above(
    term: Term, terms: Mapping[str, Term], same: Mapping[str, Draft]
) -> Iterator[list[Draft]]:
    """A step at a time."""
    ancestors = term.parents
    for _ in range(_STEPS_TO_A_WORDED_HEADING):
        yield [same[a] for a in ancestors if a in same and same[a].id.startswith("MESH:")]
        parents = (parent for a in ancestors if a in terms for parent in terms[a].parents)
        ancestors = list(dict.fromkeys(parents))


def _words_shared(heading: Draft, term: Term) -> int:
    """The length of the heading's longest name that has no word but the term's."""
    said = _said(term)
    return max((len(words) for words in _own_names(heading) if words <= said), default=0)


def _own_names(heading: Draft) -> Iterator[frozenset[str]]:
    return (
        telling_words(name.text) for rank, name in heading.names.values() if rank <= Rank.SYNONYM
    )


def _said(term: Term) -> frozenset[str]:
    words = telling_words(term.name)
    return words | {_IMPLIED[word] for word in words if word in _IMPLIED}


@cache
def telling_words(name: str) -> frozenset[str]:
    words = (ORGAN_NOUNS.get(word, word) for word in re.findall(r"\w+", name.lower()))
    return frozenset(word.removesuffix("s") or word for word in words) - _IDLE_WORDS
