"""What a key that the kernel has found costs for each of its meanings, if it is no accident."""

from typing import NamedTuple

from mamba.tagger.grounding.likeness import are_typos, has_same_subtypes
from mamba.tagger.grounding.ranking import LONGEST_SYMBOL, MOST_COST, is_well_known, obscurity
from mamba.tagger.grounding.readings import Reading
from mamba.tagger.grounding.records import Meaning
from mamba.tagger.grounding.vocabulary import Realm, realm_of, vocabulary
from mamba.tagger.grounding.wording import NEVER, Word, is_symbol
from mamba.tagger.layout import encode

_GUESS, _DOSE_OF_A_GENE = 20, 3
_MOST_COST_WITH_TYPOS, _MOST_COST_OF_A_LETTER = 35, 3.1
_ADDED_HEADS = (b"disease", b"syndrome", b"disorder", b"cell")


class FoundKey(NamedTuple):
    """As `Scanner.nearby` gives it."""

    cost: int
    key: bytes
    used: int
    typos: tuple[int, ...]
    records: tuple[int, int]


class Find:
    """`is_narrowed` says that the caller has asked for some types only."""

    def __init__(
        self, found: FoundKey, reading: Reading, words: list[Word], is_narrowed: bool
    ) -> None:
        self._key, self._typos, self._reading = found.key, found.typos, reading
        self._is_narrowed = is_narrowed
        self._kept = [word for at, word in enumerate(words) if found.used >> at & 1]
        self._omitted = [word for at, word in enumerate(words) if not found.used >> at & 1]
        self._kept_key = encode("".join(word.text for word in self._kept))
        # The kernel counts an omission at its cheapest, not knowing the type.
        self._rewriting = found.cost - sum(min(word.omission.values()) for word in self._omitted)
        self._is_one_word = len(self._kept) == 1 and self._kept[0].is_english
        self._is_alike: dict[tuple[str, bool], bool] = {}
        self.is_as_written = self._kept_key == found.key
        self.is_whole = not (self._omitted or reading.is_aside)
        self.omits_strength = any(word.is_strength for word in self._omitted)

    def is_plausible(self) -> bool:
        if self._typos and self._rewriting > _MOST_COST_WITH_TYPOS:
            return False
        if not self.is_whole and not self._says_enough():
            return False
        # `binder` is not Binder syndrome, unless a disease is asked for.
        is_completed = not self.is_as_written and self._key.endswith(_ADDED_HEADS)
        return not (self._is_one_word and is_completed and (self._omitted or not self._is_narrowed))

    def _says_enough(self) -> bool:
        """`syndrome` is not what `Xyz syndrome` means, nor `2` what `2 tablets` does."""
        if any(word.is_telling for word in self._kept):
            return True
        subtypes = [word.text for word in self._kept if word.is_subtype]
        is_numbered = bool(subtypes) and any(w.text in vocabulary().vague for w in self._kept)
        return is_numbered or any(map(is_symbol, subtypes))

    def cost_of(self, meaning: Meaning, type: str) -> int:
        realm = realm_of(type)
        cost = self._reading.cost + self._rewriting
        cost += sum(word.omission.get(realm, NEVER) for word in self._omitted)
        if realm is Realm.DISEASE:
            cost += self._cost_of_guessing()
        elif realm is Realm.GENE and self._reading.has_dose:
            cost += _DOSE_OF_A_GENE
        if self._typos:
            # Among millions of names, some lie near any short string.
            is_far = self._rewriting > _MOST_COST_OF_A_LETTER * len(self._key)
            cost += NEVER if is_far and not is_well_known(meaning) else obscurity(meaning)
        if cost > MOST_COST:
            return NEVER
        listed = meaning.name, realm is Realm.GENE or type == "CELL_LINE"
        if listed not in self._is_alike:
            self._is_alike[listed] = self._is_like(*listed)
        return max(cost, 1) if self._is_alike[listed] else NEVER

    def _cost_of_guessing(self) -> int:
        """Unless the caller expects a disease, `cold front` and `wet paint shock` are none."""
        guessed = [word for word in self._omitted if word.is_guess]
        is_bold = len(guessed) > 1 or any(word.is_head for word in guessed)
        return NEVER if is_bold and not self._is_narrowed else _GUESS * bool(guessed)

    def _is_like(self, listed: str, has_symbols: bool) -> bool:
        # Neither `SAIDS` nor the gene `Eras` is a plural.
        if self._is_one_word and not self.is_as_written and listed.isupper():
            return False
        if has_symbols and self._key == self._kept_key + b"s" and len(self._key) <= LONGEST_SYMBOL:
            return False
        if self._typos and not are_typos(self._kept, listed, self._typos, has_symbols):
            return False
        return has_same_subtypes(self._kept, listed)
