"""The library's scan rates, and those of the baselines."""

import time
from collections.abc import Callable

import click

from loadtests.baseline import Finder
from loadtests.inputs import abstracts
from mamba import Tagger
from mamba.tagger import Search

# Runs over all abstracts, and returns how many names it found.
Pass = Callable[[], int]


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


def best_rates(passes: dict[str, Pass], rounds: int) -> dict[str, float]:
    """Abstracts a second. The passes take turns, so that a noisy minute hurts them all."""
    rates = dict.fromkeys(passes, 0.0)
    for _ in range(rounds):
        for name, run in passes.items():
            started = time.perf_counter()
            if run() < len(abstracts()):
                raise click.ClickException(f"{name} found next to nothing")
            rates[name] = max(rates[name], len(abstracts()) / (time.perf_counter() - started))
    return rates
