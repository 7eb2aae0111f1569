"""Searches ever further from a name, until something good is found."""

import re
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from mamba.budget import Charge
from mamba.errors import InputError
from mamba.tagger._kernel import Scanner, key_of
from mamba.tagger.grounding.finds import Find, FoundKey
from mamba.tagger.grounding.likeness import has_same_numbers, joins_words, splits_word
from mamba.tagger.grounding.ranking import Options, Ranking
from mamba.tagger.grounding.readings import Reading, readings
from mamba.tagger.grounding.records import Record
from mamba.tagger.grounding.vocabulary import Realm, realm_of, vocabulary
from mamba.tagger.grounding.wording import COSTS, FILLERS, NEVER, Word, wording_of
from mamba.tagger.index import Index
from mamba.tagger.layout import EDIT_LAYER, NameRule

LONGEST_GROUNDED_NAME = 1000
#: For each search the most cost, and the most typos without and with other changes. The first
#: that finds something good is the last, as each takes several times as long as the one before.
_STAGES = ((12, (0, 0)), (24, (1, 0)), (24, (1, 1)), (38, (2, 0)), (52, (1, 1)))
#: What the choice of a meaning may add to the cost of a good find.
_LEEWAY = 8
_JOINED = 9
_MOST_WORDS_FOR_ALL_STAGES = 10
_FULL_SCORE = 100
_BYTES_PER_MEANING = 600
_CHEMICAL_PLACEHOLDERS = ("Na", "NO", "Nd")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|[A-Z/0]+!)")
_WITHIN_INITIALS = re.compile(r"(?<=^\w) ?[./\\] ?(?=\w$)")


class Candidate(NamedTuple):
    """An entity that a name may mean."""

    id: str
    type: str
    name: Annotated[str, Meta(description="The entity's preferred name.")]
    score: Annotated[float, Meta(description="Up to 1: how close the name is to `matched`.")]
    matched: Annotated[str, Meta(description="The listed name that was found.")]


class Grounder:
    """`IndexTagger.ground` with its options prepared. Any number of threads may share it."""

    def __init__(
        self, scanner: Scanner, layers: Sequence[Index], wanted: bytes, taxa: bytes, limit: int
    ) -> None:
        if not isinstance(limit, int) or limit < 1:
            raise InputError(f"`limit` must be a whole number from 1 up, not {limit!r}")
        self._scanner, self._layers, self._limit = scanner, layers, limit
        numbers = frozenset(memoryview(taxa).cast("I"))
        self._options = Options(layers, scanner.is_ordinary, wanted, numbers)

    def ground(self, name: str) -> list[Candidate]:
        if not isinstance(name, str):
            raise TypeError(f"a name must be str, not {type(name).__name__}")
        name = " ".join(name.split()) if len(name) <= LONGEST_GROUNDED_NAME else ""
        if not name:
            return []
        with Charge("a name's meanings") as charge:
            ranks = _Search(name, self._scanner, self._options, charge).run().best(self._limit)
        candidates = []
        for rank in ranks:
            entity = self._layers[-1 if rank.handle & EDIT_LAYER else 0].entity(rank.handle)
            score = (_FULL_SCORE - rank.cost) / _FULL_SCORE
            candidates.append(Candidate(entity.id, entity.type, entity.name, score, rank.matched))
        self._layers[0].check_unchanged()
        return candidates


def _is_placeholder(name: str) -> bool:
    """Also in the dress of some program or typist: `<NA>`, `#N/A`, `n.d.`."""
    bare = _WITHIN_INITIALS.sub("", name.strip("#<>()[]?*.- "))
    return bool(_SPREADSHEET_ERROR.fullmatch(name)) or any(
        each.lower() in vocabulary().placeholders and each not in _CHEMICAL_PLACEHOLDERS
        for each in (name, bare)
    )


class _Search:
    """For one name."""

    def __init__(self, name: str, scanner: Scanner, options: Options, charge: Charge) -> None:
        self._name, self._key = name, key_of(name)
        self._scanner, self._options, self._charge = scanner, options, charge
        self._ranking = Ranking(name, options)
        # A name that is listed, if only for another type, is spelt as it was meant.
        self._is_listed = False

    def run(self) -> Ranking:
        ranking = self._ranking
        if self._search_as_written() or ranking.has(_LEEWAY):
            return ranking
        worded = [
            (reading, wording)
            for reading in readings(self._name)
            if (wording := wording_of(reading.text, self._scanner.is_ordinary))
        ]
        taxa = vocabulary().taxa
        for _, wording in worded[:1]:
            ranking.named_taxon = next((taxa[w.text] for w in wording.words if w.text in taxa), 0)
        seen = set()
        for ceiling, typos in _STAGES:
            for reading, (words, for_kernel) in worded:
                if (most_cost := ceiling - reading.cost) < 0:
                    continue
                if len(words) > _MOST_WORDS_FOR_ALL_STAGES and sum(typos) > 1:
                    continue
                keys = self._scanner.nearby(for_kernel, FILLERS, COSTS, most_cost, typos)
                for found in sorted(map(FoundKey._make, keys)):
                    if (reading, found) not in seen:
                        seen.add((reading, found))
                        self._weigh(found, reading, words)
            if ranking.has(ceiling + _LEEWAY):
                break
        return ranking

    def _record(self, offsets: Sequence[int]) -> Record:
        record = Record(self._options.layers, offsets)
        self._charge.add(len(record.meanings) * _BYTES_PER_MEANING)
        return record

    def _search_as_written(self) -> bool:
        """Whether that settles it: a curator has spoken, or the cell stands for no value."""
        name = self._name
        is_placeholder = _is_placeholder(name)
        whole = (((self._key, 0, 1, 0, 0, 0),), NEVER, False)
        for *_, offsets in self._scanner.nearby((whole,), (), COSTS, 0, (0, 0)):
            record = self._record(offsets)
            if record.blocks(name):
                return True
            allowed = record.allowed(self._ranking.has_case_of)
            is_word = self._scanner.is_ordinary(self._key)
            costs = [
                (each, _JOINED * joins_words(name, each.name))
                for each in allowed
                if (not is_placeholder or each.rules & NameRule.OWN)
                and has_same_numbers(name, each.name)
                and not (is_word and splits_word(name, each.name))
            ]
            self._is_listed = bool(costs)
            self._ranking.offer(self._key, costs)
            if len(allowed) < len(record.meanings):
                return True
        # Respelt as a Roman numeral, a bare `1` would be iodide.
        return is_placeholder or not any(map(str.isalpha, name))

    def _weigh(self, found: FoundKey, reading: Reading, words: list[Word]) -> None:
        if found.key == self._key or (found.typos and self._is_listed):
            return
        find = Find(found, reading, words, self._options.is_narrowed)
        if not find.is_plausible():
            return
        record = self._record(found.records)
        meanings = record.allowed(
            lambda it: not find.is_as_written or self._ranking.has_case_of(it)
        )
        self._is_listed |= find.is_as_written and find.is_whole and bool(record.meanings)
        typed = [(m, self._options.type_of(m)) for m in meanings if not record.blocks(m.name)]
        # `interleukin 50` is not 50 mg of interleukin.
        is_subtype = find.omits_strength and any(realm_of(type) is Realm.GENE for _, type in typed)
        if not is_subtype and not record.blocks(reading.text.strip()):
            self._ranking.offer(found.key, [(m, find.cost_of(m, type)) for m, type in typed])
