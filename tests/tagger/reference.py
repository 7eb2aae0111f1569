"""The matching rules as a slow, plain loop, without abbreviations and context."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby

from mamba.tagger import TYPES, NameRule
from mamba.tagger.layout import encode
from mamba.tagger.words import function_words, ordinary_words, units
from tools.make_fold_table import classify

LINE_END = re.compile("\r\n|[\r\n\x85\u2028]")
classify = cache(classify)


@dataclass
class Token:
    start: int
    end: int
    key: bytes
    capitals: list  # for each byte of the key
    word: bool
    gap: str  # before it: "", "-", " " or "break"


def tokenize(text):
    tokens, between = [], ""
    for at, character in enumerate(text):
        kind, form = classify(character)
        if kind in ("SPACE", "HYPHEN"):
            between += character if kind == "SPACE" else "-"
        elif kind == "ACCENT" and tokens and not between:
            tokens[-1].end = at + 1
        elif kind in ("WORD", "CAPITAL", "PUNCTUATION"):
            word = kind != "PUNCTUATION"
            if between or not (word and tokens and tokens[-1].word):
                tokens.append(Token(at, at, b"", [], word, gap_of(between)))
            folded, between = encode(form or character), ""
            tokens[-1].end = at + 1
            tokens[-1].key += folded
            tokens[-1].capitals += [kind == "CAPITAL"] * len(folded)
    return tokens


def gap_of(between):
    if len(LINE_END.findall(between)) > 1 or "\u2029" in between:
        return "break"
    return " " if between.strip("-") else between[:1]


def key_of(tokens):
    return b"".join(token.key for token in tokens)


def capitals_of(tokens):
    return [capital for token in tokens for capital in token.capitals]


def gaps_of(tokens):
    """From an offset in the key to the tokens on either side of a gap there."""
    offsets = accumulate(len(token.key) for token in tokens)
    pairs = zip(offsets, tokens, tokens[1:], strict=False)
    return {offset: (left, right) for offset, left, right in pairs if right.gap}


def may_join(text, left, right, size):
    before, after = left.key[-1:], right.key[:1]
    left_ordinary, right_ordinary = left.key in ordinary_words(), right.key in ordinary_words()
    if before.isdigit() and after.isdigit():
        return False
    if right.gap == " " and before in b".!?":
        return not (after.isdigit() or right.capitals[0])
    if before.isdigit() or after.isdigit() or not (left.word and right.word):
        return True
    if right.gap == "-":
        return size >= 7 or not (left_ordinary and right_ordinary)
    if left_ordinary or len(left.key) == len(right.key) == 1:
        return False
    is_symbol = "A" <= text[right.end - 1] <= "Z" and right.key not in function_words()
    return right.capitals == [True] or is_symbol or not right_ordinary


def is_spaced_like(text, span, name):
    key, text_gaps, name_gaps = key_of(span), gaps_of(span), gaps_of(name)
    closed = name_gaps.keys() - text_gaps.keys()
    if any(key[at - 1 : at + 1].isdigit() for at in closed):
        return False
    by_chance = closed and (len(key) < 7 or closed & {1, len(key) - 1})
    if by_chance and len(span) == 1 and key in ordinary_words():
        return False

    def is_prose(token):
        return token.key in function_words() and "a" <= text[token.end - 1] <= "z"

    if len(span) > 1 and (
        (span[1].gap == " " and span[1].key[:1].isdigit() and is_prose(span[0]))
        or (span[-1].gap == " " and span[-2].key[-1:].isdigit() and is_prose(span[-1]))
    ):
        return False
    return all(
        may_join(text, *text_gaps[at], len(key)) for at in text_gaps.keys() - name_gaps.keys()
    )


def never_matches(name, tokens):
    key, words = key_of(tokens), [token.key for token in tokens if token.word]
    if all(map(bytes.isdigit, words)) and (len(words) <= 2 or b"," in key):
        return True
    brackets = re.sub(rb"[^][(){}]", b"", key)
    for _ in key:
        brackets = re.sub(rb"\(\)|\[]|{}", b"", brackets)
    return len(name) == 1 or len(key) == 1 or bool(brackets)


def is_word_in_capitals(tokens):
    return len(tokens) == 1 and all(tokens[0].capitals) and tokens[0].key in ordinary_words()


class Reference:
    def __init__(self, terms, block=(), allow=()):
        self.allow, self.block = set(allow), set(block) - set(allow)
        self.order, self.names = {}, defaultdict(list)
        for name, id, type, rules in terms:
            name = " ".join(name.split())
            self.order.setdefault(id, (TYPES.index(type), len(self.order)))
            if any(token.word for token in tokenize(name)):
                self.names[key_of(tokenize(name))].append((name, tokenize(name), id, rules))
        self.longest = max(map(len, self.names), default=0)

    def ids_of(self, text, span):
        written = text[span[0].start : span[-1].end]
        for name, tokens, id, rules in self.names.get(key_of(span), ()):
            if written in self.block or not (written == name or is_spaced_like(text, span, tokens)):
                continue
            is_unit = key_of(span) in units()
            is_whole = (tokens[0].start, tokens[-1].end) == (0, len(name))
            exact_case = is_unit or is_word_in_capitals(tokens) or NameRule.EXACT_CASE in rules
            if written in self.allow or not (
                len(written) == 1
                or never_matches(name, tokens)
                or (is_unit and is_whole and written != name)
                or (exact_case and capitals_of(span) != capitals_of(tokens))
                or NameRule.DEFINED_ONLY in rules
            ):
                yield id

    def tag(self, text, types=TYPES, overlaps=False):
        tokens, found, free_from = tokenize(text), [], 0
        for first in range(len(tokens)):
            spans = [tokens[first : first + 1]]
            for token in tokens[first + 1 : first + self.longest]:
                if token.gap == "break" or len(key_of(spans[0])) >= self.longest:
                    break
                spans.insert(0, [*spans[0], token])
            for span in spans:
                ids = [id for id in set(self.ids_of(text, span)) if self.type_of(id) in types]
                if ids and (overlaps or first >= free_from):
                    free_from = first + len(span)
                    for type, group in groupby(sorted(ids, key=self.order.get), self.type_of):
                        found.append((span[0].start, span[-1].end, type, tuple(group)))
        return found

    def type_of(self, id):
        return TYPES[self.order[id][0]]
