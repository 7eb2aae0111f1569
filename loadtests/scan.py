"""The library's scan rates, and those of the baselines."""

import time
from collections.abc import Callable
from typing import TypeVar

import click

from loadtests.baseline import Finder
from loadtests.inputs import abstracts
from mamba import Tagger
from mamba.tagger import Search

# Runs over all abstracts, and returns how many names it found.
Pass = Callable[[], int]
K = TypeVar("K")


def finding(find: Finder) -> int:
    return sum(len(find(text)) for text in abstracts())


def tagging(tagger: Tagger | Search) -> int:
    return sum(len(tagger.tag(text)) for text in abstracts())


def reading(tagger: Tagger) -> int:
    found = 0
    for text in abstracts():
        matches = tagger.tag(text)
        found += len(matches)
        for match in matches:
            match.start, match.end, match.type, match.ids  # noqa: B018
    return found


def tagging_many(tagger: Tagger, threads: int) -> int:
    return sum(map(len, tagger.tag_many(abstracts(), threads=threads)))


def best_rates(
    passes: dict[K, Pass], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> dict[K, float]:
    """Abstracts a second. The passes take turns, so that a noisy minute hurts them all."""
    rates = dict.fromkeys(passes, 0.0)
    for _ in range(rounds):
        for name, run in passes.items():
            started = clock()
            if run() < len(abstracts()):
                raise click.ClickException(f"{name} found next to nothing")
            rates[name] = max(rates[name], len(abstracts()) / (clock() - started))
    return rates
