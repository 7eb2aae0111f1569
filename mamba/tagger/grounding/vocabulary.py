"""The word lists of data/grounding.toml, and what it costs to leave a word out."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from pathlib import Path


class Realm(Enum):
    """Types whose names go with the same words."""

    DRUG = auto()
    GENE = auto()
    DISEASE = auto()
    ORGANISM = auto()
    PART = auto()
    OTHER = auto()


_REALMS = {
    **dict.fromkeys(("CHEMICAL", "DRUG_CLASS"), Realm.DRUG),
    **dict.fromkeys(("GENE", "GENE_FAMILY"), Realm.GENE),
    **dict.fromkeys(("TISSUE_AND_ORGAN", "SUBCELLULAR_STRUCTURE", "CELL_LINE"), Realm.PART),
    "DISEASE": Realm.DISEASE,
    "ORGANISM": Realm.ORGANISM,
}

#: What leaving a word out costs, for each realm in which that is possible.
Omission = Mapping[Realm, int]

_OMISSIONS: dict[str, Omission] = {
    "function": dict.fromkeys(Realm, 2),
    "form": {Realm.DRUG: 1, Realm.GENE: 7, Realm.OTHER: 2},
    "salt": {Realm.DRUG: 6, Realm.OTHER: 8},
    "qualifier": {Realm.DISEASE: 12, Realm.OTHER: 12},
    "origin": {Realm.DISEASE: 16, Realm.OTHER: 16},
    "side": {Realm.DISEASE: 8, Realm.PART: 8, Realm.OTHER: 8},
    "gene": {Realm.GENE: 2, Realm.DRUG: 12, Realm.OTHER: 8},
    "amount": {Realm.GENE: 6, Realm.DRUG: 6, Realm.OTHER: 8},
    "part": {Realm.PART: 4, Realm.OTHER: 10},
    "strain": {Realm.ORGANISM: 4, Realm.OTHER: 10},
    "head": {Realm.DISEASE: 8, Realm.OTHER: 10},
}
_OF_AN_ORGANISM = {Realm.GENE: 2, Realm.PART: 6, Realm.DRUG: 8, Realm.DISEASE: 10, Realm.OTHER: 10}
_SHORTEST_MENDED = 6

Replacements = dict[str, dict[str, int]]


class Vocabulary:
    def __init__(self) -> None:
        path = Path(__file__).parent.with_name("data") / "grounding.toml"
        lists = tomllib.loads(path.read_text(encoding="utf-8"))
        self.placeholders = {each.replace("_", " ") for each in lists["placeholders"].split()}
        self.negations = frozenset(lists["words"]["negations"].split())
        self.vague = frozenset((lists["words"]["vague"] + lists["omissions"]["head"]).split())
        self.functions = frozenset(lists["omissions"]["function"].split())
        self.taxa = {w: int(taxon) for taxon, ws in lists["organisms"].items() for w in ws.split()}
        self.omissions: dict[str, Omission] = dict.fromkeys(self.taxa, _OF_AN_ORGANISM)
        for kind, words in lists["omissions"].items():
            for word in words.split():
                self.omissions[word] = {**self.omissions.get(word, {}), **_OMISSIONS[kind]}
        self.synonyms = _replacements(lists["synonyms"])
        self.endings = _replacements(lists["endings"])
        self._by_remains = {
            remains: word
            for word in (*self.omissions, *self.synonyms)
            if len(word) >= _SHORTEST_MENDED
            for remains in _remains(word)
        }

    def mended(self, word: str) -> str | None:
        """The word of these lists that this one misspells: `hydrochlorde`."""
        if not _SHORTEST_MENDED <= len(word) <= 30:
            return None
        meant = next(filter(None, map(self._by_remains.get, _remains(word))), None)
        # `sulfite` is no misspelt `sulfate`, nor `chlorine` `chloride`.
        is_sibling = (
            meant and word.endswith(("ate", "ite", "ide", "ine")) and word[-3:] != meant[-3:]
        )
        return None if is_sibling or meant == word else meant


def realm_of(type: str) -> Realm:
    return _REALMS.get(type, Realm.OTHER)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _remains(word: str) -> Iterator[str]:
    yield word
    yield from (word[:at] + word[at + 1 :] for at in range(1, len(word)))


def _replacements(lines_by_cost: Mapping[str, str]) -> Replacements:
    found: Replacements = defaultdict(dict)
    for cost, lines in lines_by_cost.items():
        for line in lines.splitlines():
            left, arrow, right = line.partition(">")
            for word in left.split():
                for other in (right.split() or [""]) if arrow else left.split():
                    if other != word:
                        found[word].setdefault(other.replace("_", ""), int(cost))
    return dict(found)
