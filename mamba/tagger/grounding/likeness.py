"""Keys have no spaces and no case, so two names can share one by accident. This tells."""

import re
from collections.abc import Sequence

from mamba.tagger._kernel import key_of, tokens_of
from mamba.tagger.grounding.wording import ARABIC, GREEK, SPELT_NUMBERS, Word

_NUMBER = re.compile(r"\d+")
_RUN = re.compile(r"\d+|[^\W\d_]+|\S")
_TWO_WORDS = re.compile(r"[^\W\d] [^\W\d]")
_SHORTEST_CODE = 5  # `Ro 15-1788` is also written `Ro 151788`.
_LONGEST_SYMBOL = 7
_OPPOSITES = (
    ("hyper", "hypo"), ("inter", "intra"), ("micro", "macro"), ("endo", "exo"), ("ab", "ad"),
)  # fmt: skip


def has_same_numbers(given: str, listed: str) -> bool:
    """For two spellings of one key: `IL-17` is not `IL-1-7`."""
    if given == listed or not _NUMBER.search(listed):
        return True
    ours, theirs = _numbers(given), _numbers(listed)
    return ours == theirs or max(map(len, ours + theirs)) >= _SHORTEST_CODE


def joins_words(given: str, listed: str) -> bool:
    """For two spellings of one key: `hep C` is hardly `Hepc`."""
    return listed.isalnum() and not given.isupper() and bool(_TWO_WORDS.search(given))


def splits_word(word: str, listed: str) -> bool:
    """For an English word: `proteins` is not `protein S`, nor `tall` `T-ALL`."""
    parts = listed.replace("-", " ").split()
    return word.isalpha() and not word[-1].isupper() and min(map(len, parts), default=0) == 1


def _numbers(name: str) -> list[str]:
    return [number for _, _, token, _ in tokens_of(name) for number in _NUMBER.findall(token)]


def has_same_subtypes(words: Sequence[Word], listed: str) -> bool:
    """Whether rewriting has neither made nor swallowed a number or a lone letter."""
    runs = [run for _, _, token, _ in tokens_of(listed) for run in _RUN.findall(token)]
    texts = [word.text for word in words]
    for before, run in zip(("", *runs), runs, strict=False):
        if run.isdigit():
            if len(run) < _SHORTEST_CODE and not any(_has_number(text, run) for text in texts):
                return False
        elif len(run) > 1 and run in ARABIC:
            if not any(run in text or _has_number(text, ARABIC[run]) for text in texts):
                return False
        elif _is_letter(run) and before != "'" and not any(_has_letter(t, run) for t in texts):
            return False
    short = "".join(run for run in runs if len(run) < _LONGEST_SYMBOL or run in GREEK.values())
    return all(
        text in short or text in ARABIC or GREEK.get(text, "receptor") in "".join(runs)
        for text in texts
        if _is_letter(text)
    )


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _has_number(word: str, number: str) -> bool:
    return number in _NUMBER.findall(word) or number in (
        ARABIC.get(word.rstrip("abcd")),
        SPELT_NUMBERS.get(word),
    )


def _has_letter(word: str, letter: str) -> bool:
    if len(word) < _LONGEST_SYMBOL or not word.isalpha():
        return letter in word or _has_number(word, ARABIC.get(letter, ""))
    if word in SPELT_NUMBERS:
        return SPELT_NUMBERS[word] == ARABIC.get(letter)
    return letter in (word[0], word[-1]) or GREEK.get(letter, "-") in word


def are_typos(
    words: Sequence[Word], listed: str, offsets: Sequence[int], has_symbols: bool
) -> bool:
    """Whether the changes at these offsets into the key lie in real words of the listed name."""
    end, runs = 0, _RUN.findall(listed)
    for run in runs:
        start, end = end, end + len(key_of(run))
        if not any(start <= offset < end for offset in offsets):
            continue
        folded = run.lower()
        if len(run) < 4 or folded in ARABIC:
            return False
        # `PDGFRC` is no misspelt `PDGFRA` or `Pdgfra`.
        is_spelt_as_word = run.islower() or (run.istitle() and (" " in listed or not has_symbols))
        if len(run) <= _LONGEST_SYMBOL and not is_spelt_as_word and (has_symbols or len(run) < 6):
            return False
        for pair in _OPPOSITES:
            for one, other in (pair, pair[::-1]):
                stem = folded[len(one) :][:3]
                if folded.startswith(one) and any(w.text.startswith(other + stem) for w in words):
                    return False
    return True
