"""The starter's guards against everyday words and short symbols, for the names of other sources."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from mamba.dictionary.curation import Filter, NameSet
from mamba.dictionary.names_file import read_names
from mamba.dictionary.records import Dropped, Entry, Listed, Name, NamedEntity
from mamba.folders import starter_names
from mamba.tagger import NameRule, fold, is_english_word

_RESTRICTIONS = NameRule.EXACT_CASE | NameRule.DEFINED_ONLY
_LONGEST_SYMBOL = 4


@dataclass(frozen=True)
class Guards(Filter):
    """Restricts a name as the starter does. A word or symbol that the starter lacks is suspect."""

    lists: tuple[Dropped | Listed, ...] = ()
    # By type: the folded words and symbols that match freely, and the rules of restricted texts.
    free: dict[str, set[str]] = field(default_factory=dict)
    restricted: dict[str, dict[str, NameRule]] = field(default_factory=dict)

    def name(self, name: Name, type_name: str) -> Name | None:
        if type_name not in self.free:
            return name
        if self.drop and self.drop.has(name.text, type_name):
            return None
        rules = self._rules(name, type_name)
        return name._replace(rules=name.rules | rules) if rules else name

    def _rules(self, name: Name, type_name: str) -> NameRule | None:
        text, known = name.text, self.restricted[type_name].get(name.text)
        if not _is_risky(text):
            return known
        key, free = fold(text), self.free[type_name]
        is_word = is_english_word(text)
        if key in free or (is_word and key.removesuffix("s") in free and not text.isupper()):
            return None
        if known:
            return known
        is_alias = NameRule.FALLBACK in name.rules
        if len(key) <= 2 or (is_word and (is_alias or not text.isupper())):
            return NameRule.DEFINED_ONLY
        if len(key) < _LONGEST_SYMBOL and key.isalpha() and (is_alias or type_name != "GENE"):
            return NameRule.DEFINED_ONLY
        return NameRule.EXACT_CASE


def _is_risky(text: str) -> bool:
    if not text.isalpha():
        return len(text) < _LONGEST_SYMBOL
    return len(text) <= _LONGEST_SYMBOL or is_english_word(text)


@cache
def starter_guards() -> Guards:
    with read_names(starter_names()) as (records, _):
        return guards_of(records)


def guards_of(records: Iterable[Entry]) -> Guards:
    lists: list[Dropped | Listed] = []
    free: dict[str, set[str]] = {}
    restricted: dict[str, dict[str, NameRule]] = {}
    for record in records:
        if isinstance(record, Dropped | Listed):
            lists.append(record)
        if not isinstance(record, NamedEntity):
            continue
        keys, known = free.setdefault(record.type, set()), restricted.setdefault(record.type, {})
        for text, rules, *_ in record.names:
            if rules and (rules := rules & _RESTRICTIONS):
                if NameRule.DEFINED_ONLY in known.get(text, NameRule.DEFINED_ONLY):
                    known[text] = rules
            elif _is_risky(text):
                keys.add(fold(text))
    drop = NameSet(each for each in lists if isinstance(each, Dropped))
    return Guards(drop=drop, lists=tuple(lists), free=free, restricted=restricted)
