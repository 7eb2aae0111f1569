"""Splitting biomedical prose into sentences, by rule."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mamba.budget import hold, is_counted
from mamba.document.annotation import BYTES_PER_ANNOTATION

_MARKS = ".!?…"
# One class comes first, as a search for that is several times as fast as one for alternatives.
_CANDIDATE = re.compile(
    r"""
    [.!?…。！？\u2029\n]
    (?: (?<=[.!?…]) ["'”’)\]]{0,3}
        (?: (?<=[a-z]{3}\.) \[? \d{1,3} (?:[,–-]\d{1,3}){0,20} \]? )?   # shown.12,13 Next
        (?=\s)
      | (?<=[。！？\u2029])
      | (?<=\n) [^\S\n]* \n
    )
    """,
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"\s+[\"'“‘(\[]?(\S{1,20})")
_LAST_WORD_BACKWARDS = re.compile(r"[^\s(\[]*")
_LONGEST_ABBREVIATION = 12
_NEVER_LAST = frozenset({
    "approx", "cf", "cv", "dr", "drs", "e.g", "eg", "i.e", "ie", "mr", "mrs", "prof", "pv", "ssp",
    "st", "subsp", "var", "viz", "vs",
})  # fmt: skip
# These end a sentence only if an ordinary capitalised word follows: `et al. (2003)`, `Fig. S1`.
_SELDOM_LAST = frozenset({
    "al", "ca", "co", "corp", "eq", "eqs", "etc", "fig", "figs", "inc", "ltd", "no", "nos", "pp",
    "ref", "refs", "resp", "sp", "spp", "suppl", "tab", "vol",
})  # fmt: skip
_ABBREVIATIONS = _NEVER_LAST | _SELDOM_LAST
_DOTTED = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_LIST_NUMBER = re.compile(r"(?:^|[.:]\s+)\d\d?\Z")
_LETTER_AS_LABEL = re.compile(
    r"(?i:°|degrees|factor|group|hepatitis|protein|type|vitamin) ?[A-Z]\Z"
)
# Elsewhere only these tell `in the U.S. We` from `U.S. Food` and `J. Smith`.
_OPENERS = frozenset({
    "A", "After", "All", "Although", "An", "As", "At", "Both", "But", "By", "For", "Furthermore",
    "Here", "However", "In", "It", "Moreover", "No", "On", "Our", "Patients", "The", "Their",
    "There", "These", "They", "This", "Thus", "To", "We", "When",
})  # fmt: skip


def sentence_spans(text: str, edges: Sequence[int] = ()) -> Iterator[tuple[int, int]]:
    """Every character but white space is in one sentence, and none runs over one of `edges`."""
    if is_counted():
        most = sum(map(text.count, ".!?…。！？\n\u2029")) + len(edges)
        hold("the sentences", most * BYTES_PER_ANNOTATION)
    ends = (found.end() for found in _CANDIDATE.finditer(text) if _ends_sentence(text, found))
    for start, end in pairwise(sorted({0, *edges, *ends, len(text)})):
        if sentence := text[start:end].lstrip():
            start = end - len(sentence)
            yield start, start + len(sentence.rstrip())


def _ends_sentence(text: str, found: re.Match[str]) -> bool:
    at = found.start()
    mark, recent = text[at], text[max(0, at - _LONGEST_ABBREVIATION) : at]
    if text[at : at + 2] == ". " and text[at + 2 : at + 3].isupper():  # The usual end, sooner.
        before = recent.rpartition(" ")[2]
        if len(before) > 1 and before.isalpha() and before.lower() not in _ABBREVIATIONS:
            return True
    following = _NEXT_WORD.match(text, found.end()) if mark in _MARKS else None
    if following is None:
        return True
    word = following[1]
    # `p53`, `mRNA` and `β-catenin` may start a sentence; `coli` does not.
    if word.isascii() and word[0].islower() and word.islower() and not re.search(r"\d", word):
        return False
    if mark != ".":
        return True
    if recent[-1:].isdigit() and _LIST_NUMBER.search(recent):
        return False
    if recent[-1:].isupper() and _LETTER_AS_LABEL.search(recent):
        return True
    last = _LAST_WORD_BACKWARDS.match(recent[::-1])
    before = last[0][::-1] if last else ""
    if len(before) > 1 and before.isupper() and before.isalpha():
        return True  # `NO`, `ST` and `CF` abbreviate other things.
    if before.lower() in _NEVER_LAST:
        return False
    if before.lower() in _SELDOM_LAST:
        return word.istitle() and word.rstrip(",").isalpha() and following[0].lstrip() == word
    if (len(before) == 1 and before.isupper()) or _DOTTED.fullmatch(before):
        return word.rstrip(",") in _OPENERS or (word.isupper() and word.endswith(":"))
    return True
