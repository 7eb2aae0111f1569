"""The library's scan rate, against the pyahocorasick baseline.

python -m loadtests.scan
"""

import time
from collections.abc import Callable, Iterable
from functools import partial

import click

from loadtests.baseline import (
    Finder,
    ahocorasick_rs_finder,
    bench_automaton,
    bench_names,
    pyahocorasick_finder,
)
from loadtests.inputs import TENFOLD_INDEX, abstracts, bench_index
from mamba import Tagger

# Runs over all abstracts, and returns how many names it found.
Pass = Callable[[], int]


def finding(find: Finder) -> int:
    return sum(len(find(text)) for text in abstracts())


def tagging(tagger: Tagger) -> int:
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


def table(rates: dict[str, float], against: dict[str, str]) -> Iterable[str]:
    for name, rate in rates.items():
        other = against.get(name, "pyahocorasick")
        yield f"{name:<36}{rate:>10,.0f} abstracts/s {rate / rates[other]:>7.2f} times {other}"


@click.command()
@click.option("--rounds", default=5, help="The best is reported.")
@click.option("--rust/--no-rust", default=True, help="ahocorasick-rs takes minutes to build.")
def main(rounds: int, rust: bool) -> None:
    tagger, starter = Tagger(bench_index()), Tagger()
    passes: dict[str, Pass] = {
        "pyahocorasick": partial(finding, pyahocorasick_finder(bench_automaton()))
    }
    if rust:
        passes["ahocorasick-rs"] = partial(finding, ahocorasick_rs_finder(bench_names()))
    passes |= {
        "tag": partial(tagging, tagger),
        "tag, reading each match": partial(reading, tagger),
        "tag_many, 1 thread": partial(tagging_many, tagger, 1),
        "tag_many, 2 threads": partial(tagging_many, tagger, 2),
        "starter: tag": partial(tagging, starter),
        "starter: tag, reading each match": partial(reading, starter),
    }
    if TENFOLD_INDEX.exists():
        passes["tag, ten times the names"] = partial(tagging, Tagger(TENFOLD_INDEX))
    against = {"tag_many, 2 threads": "tag_many, 1 thread", "tag, ten times the names": "tag"}
    click.echo("\n".join(table(best_rates(passes, rounds), against)))
    if not TENFOLD_INDEX.exists():
        click.echo("For the rate with ten times the names, run loadtests.build_memory first.")


if __name__ == "__main__":
    main()
