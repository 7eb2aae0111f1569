"""A name's words, each with the ways to write it and the cost of leaving it out."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from mamba.tagger._kernel import tokens_of
from mamba.tagger.grounding.vocabulary import Omission, Realm, vocabulary
from mamba.tagger.layout import encode

#: As in kernel/nearby.h: text, cost, words, typos, the extra cost of each, places.
Piece = tuple[bytes, int, int, int, int, int]

NEVER = 255
LIKELY_TYPO = 13
#: Of going back to an earlier word, a likely typo, any other, and one in a word's first letter.
COSTS = (3, LIKELY_TYPO, 16, 4)

_START, _BETWEEN, _END, _AFTER_TYPO = 1, 2, 4, 8
#: What a listed name may have and the given one lack.
FILLERS: tuple[Piece, ...] = tuple(
    (text.encode(), cost, 0, 0, 0, places)
    for texts, cost, places in (
        (", 's", 1, _BETWEEN | _AFTER_TYPO),
        (". of", 1, _BETWEEN),
        ("s", 2, _END),
        ("ofthe type ,type /", 2, _BETWEEN),
        ("and induced", 6, _BETWEEN),
        ("cell", 9, _BETWEEN | _END),
        ("disease", 10, _END | _AFTER_TYPO),
        ("syndrome disorder", 10, _END),
        ("hereditary familial congenital primary acute", 36, _START),
    )
    for text in texts.split()
)

_MOST_WORDS = 32
_LONGEST_REMEMBERED = 40
_SHORTHAND, _NUMERAL, _ANION, _MODIFIER, _STRENGTH = 3, 1, 6, 13, 9
_HEAD = 12
_TYPO_IN_SHORT_WORD, _TYPO_IN_ENGLISH = 3, 18

GREEK = {"a": "alpha", "b": "beta", "g": "gamma", "d": "delta", "e": "epsilon", "k": "kappa"}
_LETTER_OF = {name: letter for letter, name in GREEK.items()}
_GREEK_NAMES = {*_LETTER_OF, "zeta", "eta", "theta", "iota", "lambda", "mu", "sigma", "omega"}
_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = {str(number): "x" * (number // 10) + _UNITS[number % 10] for number in range(1, 29)}
ARABIC = {roman: arabic for arabic, roman in _ROMAN.items() if roman != "x"}
_OTHER_NUMERAL = ARABIC | {arabic: roman for roman, arabic in ARABIC.items()}
SPELT_NUMBERS = {
    word: str(number)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for number, word in enumerate(words.split(), 1)
}
_SUBTYPE = re.compile(r"(\d+|[ivx]+)([a-d]?)")
_WORD_AND_NUMBER = re.compile(r"([a-z]{5,}|type)(\d+[a-z]?)")
# The Greek letter in `TNFa`, `TGFb1` and `NFkB`, or in `aSMA`.
_GREEK_IN_SYMBOL = re.compile(r"(?<=..)[abgde](?=\d*r?$)|k(?=b)|^[abg](?=...)")
_GREEK_NAME = re.compile("|".join(_LETTER_OF))
_ADJECTIVE = re.compile(r".{3}(?:al|ic|ar|ary|ory|ous|ive|oid|ed|ing|ile|ant|ent)$")
_AFTER_HEAD = {"of", "in", "with", "due", "to", "from", "after", "during", "by", "on", "at"}
_EPONYMOUS = {"disease", "syndrome", "lymphoma", "sarcoma", "palsy"}
_STRENGTH_NUMBER = re.compile(r"[1-9]\d*[05]|5|81|iv")


class Word(NamedTuple):
    text: str  # Folded.
    omission: Omission
    is_subtype: bool  # A number, a letter or the like.
    is_telling: bool  # It can be all that is left of a name.
    is_strength: bool  # As in `metformin 500`.
    is_english: bool
    is_head: bool
    is_guess: bool  # No list says that a disease's name can do without it.


class Wording(NamedTuple):
    words: list[Word]
    for_kernel: tuple[tuple[tuple[Piece, ...], int, bool], ...]


class _Token(NamedTuple):
    text: str
    before: str  # Punctuation.
    after: str
    is_capitals: bool


def wording_of(name: str, is_ordinary: Callable[[bytes], bool]) -> Wording | None:
    """None if it has no words, or too many."""
    tokens = _tokens(name)
    if not 0 < len(tokens) <= _MOST_WORDS:
        return None
    known = vocabulary()
    texts = [token.text for token in tokens]
    letters, head = sum(map(len, texts)), _head_of(tokens)
    # In `calcium carbonate` and `oral disease` no word is an accessory.
    has_core = any(is_symbol(t) or not (t in known.omissions or is_subtype(t)) for t in texts)
    words, for_kernel = [], []
    for at, token in enumerate(tokens):
        text = token.text
        is_english, is_marker = is_ordinary(encode(text)), is_subtype(text)
        meant = None if is_english or is_marker else known.mended(text)
        omission = dict(known.omissions.get(text, {}))
        if meant and not omission:
            omission = {r: cost + LIKELY_TYPO for r, cost in known.omissions.get(meant, {}).items()}
        is_guess = False
        is_telling = not (omission or is_marker or text in known.vague)
        if is_marker and (text != "a" or at):
            omission = {}
        elif not has_core and Realm.DRUG in omission and omission[Realm.DRUG] > 2:
            omission, is_telling = {}, True
        elif Realm.DISEASE not in omission and text not in known.negations:
            is_guess = is_english or bool(at != head and _ADJECTIVE.search(text))
            if is_guess:
                nearness = _HEAD if at == head else 2 * (at > head or at == head - 1)
                omission[Realm.DISEASE] = _MODIFIER + nearness
        is_strength = _is_strength(texts, at)
        if is_strength:
            omission = {Realm.DRUG: _STRENGTH}
        typos = _typos_in(token, is_english, letters - len(text))
        make = _pieces if len(text + token.before + token.after) < _LONGEST_REMEMBERED else _fresh
        pieces = make(token, meant, *typos) + tuple(_phrases(texts, at))
        if text.endswith("s") and not token.after and _EPONYMOUS & set(texts[at + 1 : at + 2]):
            pieces += ((encode(text[:-1] + "'s"), 1, 1, *typos, 0),)
        words.append(
            Word(
                text, omission, is_marker, is_telling, is_strength, is_english, at == head, is_guess
            )
        )
        for_kernel.append((pieces, min(omission.values(), default=NEVER), is_marker))
    return Wording(words, tuple(for_kernel))


def is_subtype(word: str) -> bool:
    is_number = word in ARABIC or word in SPELT_NUMBERS
    return len(word) == 1 or not word.isalpha() or is_number or word in _GREEK_NAMES


def is_symbol(word: str) -> bool:
    """Letters and digits, as in `p53`."""
    return not word.isalpha() and not word.isdigit()


def _tokens(name: str) -> list[_Token]:
    tokens: list[_Token] = []
    opening = ""
    for start, end, text, gap in tokens_of(name):
        is_possessive = text == "s" and not gap and tokens and tokens[-1].after == "'"
        if text[:1].isalnum() and not is_possessive:
            is_capitals = name[start + 1 : end] != name[start + 1 : end].lower()
            joined = _WORD_AND_NUMBER.fullmatch(text)
            for part in joined.groups() if joined else (text,):
                tokens.append(_Token(part, opening, "", is_capitals))
                opening = ""
        elif tokens:
            tokens[-1] = tokens[-1]._replace(after=tokens[-1].after + text)
        else:
            opening += text
    return tokens


def _head_of(tokens: list[_Token]) -> int:
    """The noun that the other words describe: `pain` in `sharp pain of the chest`."""
    omissions, head = vocabulary().omissions, 0
    for at, token in enumerate(tokens):
        if at and token.text in _AFTER_HEAD:
            break
        if token.text in vocabulary().vague or not (
            token.text in omissions or is_subtype(token.text)
        ):
            head = at
            if "," in token.after:
                break
    return head


def _is_strength(texts: list[str], at: int) -> bool:
    if not _STRENGTH_NUMBER.fullmatch(texts[at]):
        return False
    before = texts[:at]
    return texts[at] == "iv" or (all(map(str.isalpha, before)) and any(t[4:] for t in before))


def _typos_in(token: _Token, is_english: bool, other_letters: int) -> tuple[int, int]:
    """How many the word may have, and the extra cost of each. Other words vouch for a short one."""
    size = len(token.text)
    if is_subtype(token.text) or not token.text.isascii() or token.text in vocabulary().negations:
        return 0, 0
    if is_english:
        return int(size >= 4 and other_letters >= 6), _TYPO_IN_ENGLISH
    if size < (
        3 if other_letters >= 6 and not token.is_capitals else 4 if other_letters > 2 else 5
    ):
        return 0, 0
    return 1 + (size >= 8), _TYPO_IN_SHORT_WORD * (size < 6)


def _fresh(token: _Token, meant: str | None, typos: int, typo_cost: int) -> tuple[Piece, ...]:
    text = token.text
    own = {token.before + text + token.after: 0}
    own.setdefault(text, 1)
    if token.after.startswith("'"):
        own.setdefault(text + "s", 1)
    others = dict(_rewritings(text, token.is_capitals))
    if meant:
        for other, cost in vocabulary().synonyms.get(meant, {}).items():
            others.setdefault(other, cost + LIKELY_TYPO)
    return (
        *((encode(form), cost, 1, typos, typo_cost, 0) for form, cost in own.items()),
        *((encode(form), cost, 1, 0, 0, 0) for form, cost in others.items() if form not in own),
    )


_pieces = lru_cache(maxsize=1024)(_fresh)


def _rewritings(word: str, is_capitals: bool) -> Iterator[tuple[str, int]]:
    """A later one replaces an earlier one that is spelt the same."""
    known = vocabulary()
    if len(word) > 4 and word.isalpha():
        for size in (1, 2, 3):
            for ending, cost in known.endings.get(word[-size:], {}).items():
                yield word[:-size] + ending, cost
        if word.endswith("ate"):
            yield word[:-3] + "icacid", _ANION
    if (numbered := _SUBTYPE.fullmatch(word)) and numbered[1] in _OTHER_NUMERAL:
        yield _OTHER_NUMERAL[numbered[1]] + numbered[2], _NUMERAL
    if word in SPELT_NUMBERS:
        yield SPELT_NUMBERS[word], _SHORTHAND
    if word in GREEK:
        yield GREEK[word], _SHORTHAND
    elif len(word) <= 7:
        for found in _GREEK_IN_SYMBOL.finditer(word if word[0].isalpha() else f"__{word}"):
            spelt = found.string[: found.start()] + GREEK[found[0]] + found.string[found.end() :]
            if found.start() or is_capitals or not word.isalpha():  # `bine` is no betaine.
                yield spelt.lstrip("_"), _SHORTHAND
    if (short := _GREEK_NAME.sub(lambda found: _LETTER_OF[found[0]], word)) != word:
        yield short, _SHORTHAND + 2
    yield from known.synonyms.get(word, {}).items()


def _phrases(texts: list[str], at: int) -> Iterator[Piece]:
    """What stands for several words, from this one on."""
    synonyms = vocabulary().synonyms
    for count in range(2, min(3, len(texts) - at) + 1):
        for other, cost in synonyms.get("_".join(texts[at : at + count]), {}).items():
            yield encode(other), cost, count, 0, 0, 0
    if texts[at].endswith("ic") and texts[at + 1 : at + 2] == ["acid"]:
        yield encode(texts[at][:-2] + "ate"), _ANION, 2, 0, 0, 0
