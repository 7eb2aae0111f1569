"""Searches ever further from a name, and ranks what it finds."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from mamba.budget import Charge
from mamba.errors import InputError
from mamba.tagger._kernel import Scanner, key_of
from mamba.tagger.grounding.likeness import (
    are_typos,
    has_same_numbers,
    has_same_subtypes,
    joins_words,
    splits_word,
)
from mamba.tagger.grounding.readings import Reading, readings
from mamba.tagger.grounding.records import Meaning, Record, organism_of
from mamba.tagger.grounding.vocabulary import REALMS, Realm, vocabulary
from mamba.tagger.grounding.wording import COSTS, FILLERS, NEVER, Word, Wording, wording_of
from mamba.tagger.index import Index
from mamba.tagger.layout import EDIT_LAYER, NameRule

LONGEST_GROUNDED_NAME = 1000
#: For each search the most cost, and the most typos without and with other changes. The first
#: that finds something good is the last, as each takes several times as long as the one before.
_STAGES = ((12, (0, 0)), (24, (1, 0)), (24, (1, 1)), (38, (2, 1)), (52, (1, 1)))
_GOOD_AS_LISTED = 8
_FULL_SCORE, _MOST_COST = 100, 60
_BYTES_PER_MEANING = 600

_HUMAN, _MOUSE, _RAT = 9606, 10090, 10116
_USUAL_PRIOR = 11
# Of two names that a typo may stand for, people meant the better known. By prior, which rises with
# renown within each of its bands.
_OBSCURITY = (0, 3, 3, 2, 1, 3, 3, 2, 2, 1, 1, 0, 3, 2, 1, 0)
_OWN, _FALLBACK = int(NameRule.OWN), int(NameRule.FALLBACK)
_LONGEST_SYMBOL, _LONGEST_ENDING = 6, 3
_MOST_COST_OF_A_LETTER = 3.1
_WORD_FOR_SYMBOL, _JOINED = 30, 9
_CHEMICAL_PLACEHOLDERS = ("Na", "NO", "Nd")


class Candidate(NamedTuple):
    """An entity that a name may mean."""

    id: str
    type: str
    name: Annotated[str, Meta(description="The entity's preferred name.")]
    score: Annotated[float, Meta(description="Up to 1: how close the name is to `matched`.")]
    matched: Annotated[str, Meta(description="The listed name that was found.")]


class _Rank(NamedTuple):
    """The least is the best."""

    cost: int
    doubt: int
    is_respelt: bool
    type: int
    handle: int
    matched: str


class Grounder:
    """`IndexTagger.ground` with its options prepared. Any number of threads may share it."""

    def __init__(
        self, scanner: Scanner, layers: Sequence[Index], wanted: bytes, taxa: bytes, limit: int
    ) -> None:
        if not isinstance(limit, int) or limit < 1:
            raise InputError(f"`limit` must be a whole number from 1 up, not {limit!r}")
        self.scanner, self.layers, self.wanted, self.limit = scanner, layers, wanted, limit
        self.taxa = frozenset(memoryview(taxa).cast("I"))

    def ground(self, name: str) -> list[Candidate]:
        if not isinstance(name, str):
            raise TypeError(f"a name must be str, not {type(name).__name__}")
        name = " ".join(name.split()) if len(name) <= LONGEST_GROUNDED_NAME else ""
        if not name:
            return []
        with Charge("a name's meanings") as charge:
            ranks = _Search(self, name, charge).run()
        candidates = []
        for rank in sorted(ranks)[: self.limit]:
            entity = self.layers[-1 if rank.handle & EDIT_LAYER else 0].entity(rank.handle)
            score = (_FULL_SCORE - rank.cost) / _FULL_SCORE
            candidates.append(Candidate(entity.id, entity.type, entity.name, score, rank.matched))
        self.layers[0].check_unchanged()
        return candidates


class _Search:
    """For one name."""

    def __init__(self, grounder: Grounder, name: str, charge: Charge) -> None:
        self._grounder, self._name, self._charge = grounder, name, charge
        self._scanner, self._type_names = grounder.scanner, grounder.layers[-1].type_names
        self._key = key_of(name)
        self._bare_name = _bare(name)
        self._best: dict[int, _Rank] = {}
        self._is_listed = False
        self._taxon = 0  # The one that the name speaks of.

    def run(self) -> list[_Rank]:
        if self._search_as_written() or self._has(_GOOD_AS_LISTED):
            return list(self._best.values())
        worded = [
            (reading, wording)
            for reading in readings(self._name)
            if (wording := wording_of(reading.text, self._scanner.is_ordinary))
        ]
        taxa = vocabulary().taxa
        for _, wording in worded[:1]:
            self._taxon = next((taxa[w.text] for w in wording.words if w.text in taxa), 0)
        seen = set()
        for ceiling, most_typos in _STAGES:
            for reading, wording in worded:
                if reading.cost > ceiling:
                    continue
                finds = self._scanner.nearby(
                    wording.for_kernel, FILLERS, COSTS, ceiling - reading.cost, most_typos
                )
                for find in sorted(finds):
                    if (reading, find[:2]) not in seen:
                        seen.add((reading, find[:2]))
                        self._weigh_find(reading, wording, *find)
            if self._has(ceiling + _GOOD_AS_LISTED):
                break
        return list(self._best.values())

    def _has(self, most_cost: int) -> bool:
        return any(rank.cost <= most_cost for rank in self._best.values())

    def _record(self, offsets: Sequence[int]) -> Record:
        record = Record(self._grounder.layers, offsets)
        self._charge.add(len(record.meanings) * _BYTES_PER_MEANING)
        return record

    def _search_as_written(self) -> bool:
        """Whether that settles it: a curator has spoken, or the cell stands for no value."""
        name = self._name
        is_placeholder = name.lower() in vocabulary().placeholders
        is_placeholder &= name not in _CHEMICAL_PLACEHOLDERS
        whole = (((self._key, 0, 1, 0, 0, 0),), NEVER, False)
        for *_, offsets in self._scanner.nearby((whole,), (), COSTS, 0, (0, 0)):
            record = self._record(offsets)
            if record.blocks(name):
                return True
            allowed = record.allowed(self._has_case_of)
            is_word = self._scanner.is_ordinary(self._key)
            meanings = [
                each
                for each in allowed
                if (each.rules & _OWN or not is_placeholder)
                and has_same_numbers(name, each.name)
                and not (is_word and splits_word(name, each.name))
            ]
            self._is_listed = bool(meanings)
            for meaning in meanings:
                self._offer(meaning, self._key, _JOINED * joins_words(name, meaning.name))
            if len(allowed) < len(record.meanings):
                return True
        return is_placeholder

    def _has_case_of(self, listed: str) -> bool:
        return _bare(listed) in self._bare_name

    def _weigh_find(
        self,
        reading: Reading,
        wording: Wording,
        cost: int,
        key: bytes,
        used: int,
        typos: tuple[int, ...],
        offsets: tuple[int, int],
    ) -> None:
        kept = [word for at, word in enumerate(wording.words) if used >> at & 1]
        omitted = [word for at, word in enumerate(wording.words) if not used >> at & 1]
        # A name that is listed, if only for another type, is spelt as it was meant.
        if key == self._key or (typos and self._is_listed):
            return
        if (omitted or reading.is_aside) and not _says_enough(kept):
            return
        own_key = "".join(word.text for word in kept).encode(errors="replace")
        written = own_key == key
        # `binder` and `left binder` are not Binder syndrome, unless only diseases are asked for.
        is_one_word = len(kept) == 1 and kept[0].is_english
        is_completed = key.startswith(own_key) and len(key) > len(own_key) + _LONGEST_ENDING
        if is_one_word and is_completed and (omitted or 0 not in self._grounder.wanted):
            return
        record = self._record(offsets)
        meanings = record.allowed(self._has_case_of if written else lambda _: True)
        if written and not (typos or omitted or reading.is_aside):
            self._is_listed |= bool(meanings)
        realms = {each.type: self._realm(each) for each in meanings}
        # `interleukin 50` is not 50 mg of interleukin.
        if Realm.GENE in realms.values() and any(word.is_strength for word in omitted):
            return
        cost -= sum(min(word.omission.values()) for word in omitted)
        # Among millions of names, some lie near any short string.
        is_far = cost > _MOST_COST_OF_A_LETTER * len(key)
        cost += reading.cost
        is_alike: dict[tuple[str, bool], bool] = {}
        for meaning in meanings:
            realm, name = realms[meaning.type], meaning.name
            total = cost + sum(word.omission.get(realm, NEVER) for word in omitted)
            if total > _MOST_COST or not self._is_wanted(meaning) or record.blocks(name):
                continue
            if is_one_word and not written and name.isupper():
                continue
            if typos and is_far and not _is_well_known(meaning):
                continue
            has_symbols = realm is Realm.GENE or self._type_names[meaning.type] == "CELL_LINE"
            if (name, has_symbols) not in is_alike:
                is_alike[name, has_symbols] = has_same_subtypes(kept, name) and (
                    not typos or are_typos(kept, name, typos, has_symbols)
                )
            if is_alike[name, has_symbols]:
                self._offer(meaning, key, max(total, 1) + (_obscurity(meaning) if typos else 0))

    def _realm(self, meaning: Meaning) -> Realm:
        if meaning.type >= len(self._type_names):
            raise self._grounder.layers[0].damaged()
        return REALMS.get(self._type_names[meaning.type], Realm.OTHER)

    def _is_wanted(self, meaning: Meaning) -> bool:
        return self._grounder.wanted[meaning.type : meaning.type + 1] == b"\1"

    def _offer(self, meaning: Meaning, key: bytes, cost: int) -> None:
        if not self._is_wanted(meaning):
            return
        name, handle, rules, prior = meaning.name, meaning.handle, meaning.rules, meaning.prior
        has_case = self._has_case_of(name)
        if not rules & _OWN:
            cost += 3 if rules & _FALLBACK else 0 < prior < _USUAL_PRIOR
            if not has_case and len(key) <= _LONGEST_SYMBOL and name[1:] != name[1:].lower():
                cost += self._cost_of_other_case(meaning, key)
        if self._type_names[meaning.type] == "GENE":
            taxon = organism_of(self._grounder.layers, handle)
            if taxon and self._grounder.taxa and taxon not in self._grounder.taxa:
                return
            if not rules & _OWN:
                cost += self._cost_of_organism(
                    taxon, has_case and name.istitle() and prior > _USUAL_PRIOR
                )
        doubt = -_FULL_SCORE + bool(rules & _FALLBACK) if rules & _OWN else -2 * prior - has_case
        rank = _Rank(cost, doubt, name != self._name, meaning.type, handle, name)
        if cost <= _MOST_COST and (handle not in self._best or rank < self._best[handle]):
            self._best[handle] = rank

    def _cost_of_other_case(self, meaning: Meaning, key: bytes) -> int:
        """`egfr` is EGFR and `kit` may be KIT, but `map` is hardly an acronym."""
        if not self._scanner.is_ordinary(key):
            return 1
        is_asked_for = 0 in self._grounder.wanted
        return _WORD_FOR_SYMBOL if is_asked_for or meaning.prior >= _USUAL_PRIOR else NEVER

    def _cost_of_organism(self, taxon: int, is_rodent_case: bool) -> int:
        """A gene is human unless something says otherwise, as `Trp53` and `rat p53` do."""
        if self._taxon:
            return 0 if taxon in (0, self._taxon) else 6
        if taxon in (0, _HUMAN) or len(self._grounder.taxa) == 1:
            return 0
        if is_rodent_case and taxon in (_MOUSE, _RAT):
            return int(taxon == _RAT)
        return 4 if taxon == _MOUSE else 5


def _bare(name: str) -> str:
    return name.replace(" ", "").replace("-", "")


def _says_enough(kept: Sequence[Word]) -> bool:
    """`syndrome` is not what `Xyz syndrome` means, nor `2` what `2 tablets` does."""
    if any(word.is_telling for word in kept):
        return True
    subtypes = [word.text for word in kept if word.is_subtype]
    is_numbered = bool(subtypes) and any(word.text in vocabulary().vague for word in kept)
    return is_numbered or any(not text.isalpha() and not text.isdigit() for text in subtypes)


def _is_well_known(meaning: Meaning) -> bool:
    return _obscurity(meaning) < max(_OBSCURITY)


def _obscurity(meaning: Meaning) -> int:
    return 0 if meaning.rules & _OWN else _OBSCURITY[meaning.prior]
