"""The pyahocorasick baseline, which the tagger's speed is stated against, and ahocorasick-rs."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import ahocorasick

from loadtests.inputs import CACHE, bench_dictionary

# Gives the spans of names in a text.
Finder = Callable[[str], list[tuple[int, int]]]


def bench_names() -> Iterator[str]:
    with (bench_dictionary() / "names.tsv").open(encoding="utf-8") as lines:
        yield from (line.rstrip("\n").split("\t")[1] for line in lines)


def build_automaton(names: Iterable[str]) -> Any:
    automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
    for name in names:
        if len(name) > 2:
            automaton.add_word(name.lower())
    automaton.make_automaton()
    return automaton


def bench_automaton() -> Any:
    path = CACHE / "baseline.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    automaton = build_automaton(bench_names())
    path.write_bytes(pickle.dumps(automaton))
    return automaton


def pyahocorasick_finder(automaton: Any) -> Finder:
    def find(text: str) -> list[tuple[int, int]]:
        lower = text.lower()
        return [
            (last + 1 - length, last + 1)
            for last, length in automaton.iter(lower)
            if (last + 1 == len(lower) or not lower[last + 1].isalnum())
            and (last < length or not lower[last - length].isalnum())
        ]

    return find


def ahocorasick_rs_finder(names: Iterable[str]) -> Finder:
    from ahocorasick_rs import AhoCorasick

    automaton = AhoCorasick({name.lower() for name in names if len(name) > 2}, store_patterns=False)

    def find(text: str) -> list[tuple[int, int]]:
        lower = text.lower()
        return [
            (start, end)
            for _, start, end in automaton.find_matches_as_indexes(lower, overlapping=True)
            if (end == len(lower) or not lower[end].isalnum())
            and (not start or not lower[start - 1].isalnum())
        ]

    return find


def scan_rate(find: Finder, texts: Sequence[str]) -> float:
    """Texts a second."""
    started = time.perf_counter()
    found = sum(len(find(text)) for text in texts)
    seconds = time.perf_counter() - started
    if found < len(texts):
        raise SystemExit("the baseline found next to nothing")
    return len(texts) / seconds
