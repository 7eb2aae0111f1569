"""Which meaning of a listed name is the likeliest when there is no text around it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mamba.tagger.grounding.records import Meaning, organism_of
from mamba.tagger.grounding.vocabulary import Realm, realm_of
from mamba.tagger.grounding.wording import NEVER
from mamba.tagger.index import Index
from mamba.tagger.layout import MAX_PRIOR, NameRule

MOST_COST = 60
LONGEST_SYMBOL = 6

_HUMAN, _MOUSE, _RAT = 9606, 10090, 10116
_USUAL_PRIOR = 11
# By prior, which rises with renown within each of its bands.
_OBSCURITY = (0, 3, 3, 2, 1, 3, 3, 2, 2, 1, 1, 0, 3, 2, 1, 0)
_OWN, _FALLBACK = int(NameRule.OWN), int(NameRule.FALLBACK)
_OF_A_FALLBACK, _OF_A_CODE, _WORD_FOR_SYMBOL = 3, 2, 30
_OF_A_MOUSE, _OF_ANOTHER_ORGANISM, _NOT_THE_NAMED_ORGANISM = 4, 5, 6


class Rank(NamedTuple):
    """The least is the best."""

    cost: int
    doubt: int
    is_respelt: bool
    type: int
    handle: int
    matched: str


class Options(NamedTuple):
    layers: Sequence[Index]
    is_ordinary: Callable[[bytes], bool]
    wanted: bytes  # For each type.
    taxa: frozenset[int]

    @property
    def is_narrowed(self) -> bool:
        return 0 in self.wanted

    def type_of(self, meaning: Meaning) -> str:
        if meaning.type >= len(self.wanted):
            raise self.layers[0].damaged()
        return self.layers[-1].type_names[meaning.type]


class Ranking:
    """Keeps the best offer for each entity."""

    def __init__(self, name: str, options: Options) -> None:
        self._name, self._bare_name, self._options = name, _bare(name), options
        self._best: dict[int, Rank] = {}
        self.named_taxon = 0  # As in `rat p53`.

    def best(self, limit: int) -> list[Rank]:
        return sorted(self._best.values())[:limit]

    def has(self, most_cost: int) -> bool:
        return any(rank.cost <= most_cost for rank in self._best.values())

    def has_case_of(self, listed: str) -> bool:
        return _bare(listed) in self._bare_name

    def offer(self, key: bytes, costs: Iterable[tuple[Meaning, int]]) -> None:
        """The meanings of one key, each with the cost of reaching it."""
        options = self._options
        offers = [(meaning, options.type_of(meaning), cost) for meaning, cost in costs]
        is_clinical = (len(key) < LONGEST_SYMBOL and key.isalpha()) and any(
            realm_of(type) in (Realm.DISEASE, Realm.DRUG) and is_well_known(meaning)
            for meaning, type, _ in offers
        )
        for meaning, type, cost in offers:
            if cost > MOST_COST or not options.wanted[meaning.type]:
                continue
            name, handle, _, rules, prior = meaning
            taxon = organism_of(options.layers, handle) if type == "GENE" else 0
            if taxon and options.taxa and taxon not in options.taxa:
                continue
            if rules & _OWN:
                doubt = -4 * MAX_PRIOR + bool(rules & _FALLBACK)
            else:
                doubt = -2 * prior - self.has_case_of(name)
                cost += self._cost_of_name(meaning, key) + self._cost_of_organism(meaning, taxon)
                # By themselves, `COPD` and `MS` are hardly a gene's lesser symbol or a cell line.
                is_code = type == "CELL_LINE" or (type == "GENE" and prior <= _USUAL_PRIOR)
                cost += _OF_A_CODE * (is_code and is_clinical)
            rank = Rank(cost, doubt, name != self._name, meaning.type, handle, name)
            if cost <= MOST_COST:
                self._best[handle] = min(rank, self._best.get(handle, rank))

    def _cost_of_name(self, meaning: Meaning, key: bytes) -> int:
        name = meaning.name
        cost = _OF_A_FALLBACK if meaning.rules & _FALLBACK else 0 < meaning.prior < _USUAL_PRIOR
        is_symbol = len(key) <= LONGEST_SYMBOL and name[1:] != name[1:].lower()
        if not is_symbol or self.has_case_of(name):
            return cost
        # `egfr` is EGFR and `kit` may be KIT, but `map` is hardly an acronym.
        if not self._options.is_ordinary(key):
            return cost + 1
        is_likely = self._options.is_narrowed or meaning.prior >= _USUAL_PRIOR
        return cost + _WORD_FOR_SYMBOL if is_likely else NEVER

    def _cost_of_organism(self, meaning: Meaning, taxon: int) -> int:
        """A gene is human unless something says otherwise, as `Trp53` and `rat p53` do."""
        if not taxon or len(self._options.taxa) == 1:
            return 0
        if self.named_taxon:
            return _NOT_THE_NAMED_ORGANISM * (taxon != self.named_taxon)
        if taxon == _HUMAN:
            return 0
        is_symbol_as_written = meaning.prior > _USUAL_PRIOR and meaning.name in self._name
        if taxon in (_MOUSE, _RAT) and is_symbol_as_written and meaning.name.istitle():
            return taxon == _RAT
        return _OF_A_MOUSE if taxon == _MOUSE else _OF_ANOTHER_ORGANISM


def obscurity(meaning: Meaning) -> int:
    """Of two names that a typo may stand for, people meant the better known."""
    return 0 if meaning.rules & _OWN else _OBSCURITY[meaning.prior]


def is_well_known(meaning: Meaning) -> bool:
    return obscurity(meaning) < max(_OBSCURITY)


def _bare(name: str) -> str:
    return name.replace(" ", "").replace("-", "")
