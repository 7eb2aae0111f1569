"""The starter's scan with and without its model, against the pyahocorasick baseline."""

import time
from functools import partial

import click

from loadtests import scan
from loadtests.baseline import bench_automaton, pyahocorasick_finder
from mamba import Tagger
from mamba.mentions import TagOptions

_TARGET = 6
_MODES = {
    "model=False": TagOptions(model=False),
    "default": TagOptions(),
    "unlinked": TagOptions(unlinked=True),
}


@click.command()
@click.option("--dictionary", metavar="INDEX", help="By default, the starter.")
@click.option("--rounds", default=3)
def main(dictionary: str | None, rounds: int) -> None:
    tagger = Tagger(dictionary)
    passes: dict[str, scan.Pass] = {
        name: partial(scan.tagging, tagger.search(options)) for name, options in _MODES.items()
    }
    passes["baseline"] = partial(scan.finding, pyahocorasick_finder(bench_automaton()))
    rates = scan.best_rates(passes, rounds, time.process_time)
    for name, rate in rates.items():
        print(f"{name:<12}{rate:>8,.0f} abstracts/s{rate / rates['baseline']:>6.1f} times")
    if rates["unlinked"] < _TARGET * rates["baseline"]:
        raise click.ClickException(f"the target is {_TARGET} times")


if __name__ == "__main__":
    main()
