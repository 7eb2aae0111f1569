"""`make bench`: the speed targets, each measured beside its baseline. It needs wrk."""

import shutil
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

from loadtests import scan, serving
from loadtests.baseline import (
    Finder,
    ahocorasick_rs_finder,
    bench_automaton,
    bench_names,
    pyahocorasick_finder,
    scan_rate,
)
from loadtests.becalm import instant_turnaround
from loadtests.inputs import abstracts, bench_index, tenfold_index
from loadtests.server_process import Running, running_server
from mamba import Tagger

_PARTS = ("library", "server", "becalm")
_JOB_DOCUMENTS = 5000
_WRK_SECONDS = 5


class Row(NamedTuple):
    measure: str
    baseline: str
    target: str
    benchmark: str
    starter: str = ""
    ahocorasick_rs: str = ""


_HEAD = Row("Measure", "Against", "Target", "Benchmark dictionary", "Starter", "ahocorasick-rs")


def _rate_row(measure: str, against: str, least: float, *pairs: tuple[float, float]) -> Row:
    """A pair is a rate and that of its baseline. The first is held to the target."""
    cells = [f"{rate / base:.2f} ({rate:,.0f}/s)" for rate, base in pairs]
    cells[0] += _verdict(pairs[0][0] / pairs[0][1] >= least)
    return Row(measure, f"{against}, {pairs[0][1]:,.0f}/s", f"{least:g} times", *cells)


def _verdict(met: bool) -> str:
    return "" if met else " MISSED"


def library_rows(
    indexes: Sequence[Path], find: Finder, rounds: int, *, rust: bool, tenfold: bool
) -> Iterator[Row]:
    passes: dict[tuple[str, int], scan.Pass] = {("baseline", 0): partial(scan.finding, find)}
    if rust:
        passes["rust", 0] = partial(scan.finding, ahocorasick_rs_finder(bench_names()))
    for number, tagger in enumerate(map(Tagger, indexes)):
        passes["tag", number] = partial(scan.tagging, tagger)
        passes["read", number] = partial(scan.reading, tagger)
        passes["one", number] = partial(scan.tagging_many, tagger, 1)
        passes["two", number] = partial(scan.tagging_many, tagger, 2)
    if tenfold:
        passes["tenfold", 0] = partial(scan.tagging, Tagger(tenfold_index()))
    best = scan.best_rates(passes, rounds)

    def rates(name: str) -> list[float]:
        return [rate for (each, _), rate in best.items() if each == name]

    def against_baseline(*names: str) -> list[tuple[float, float]]:
        return [(rate, best["baseline", 0]) for name in names for rate in rates(name)]

    yield _rate_row("`tag`, one thread", "pyahocorasick", 15, *against_baseline("tag", "rust"))
    yield _rate_row("The same, reading each match", "pyahocorasick", 8, *against_baseline("read"))
    threads = zip(rates("two"), rates("one"), strict=True)
    yield _rate_row("`tag_many`, two threads", "one thread", 1.8, *threads)
    if tenfold:
        pair = best["tenfold", 0], best["tag", 0]
        yield _rate_row("`tag`, ten times the names", "`tag`", 0.7, pair)


def server_rows(indexes: Sequence[Path], servers: Sequence[Running], rounds: int) -> Iterator[Row]:
    routes = serving.ANNOTATE, serving.GET_ENTITIES
    with serving.running_waitress() as waitress:
        for route in routes:
            for server in servers:
                serving.send_each(server, route, abstracts())
            base, *rates = serving.median_rates([waitress, *servers], route, _WRK_SECONDS, rounds)
            yield _rate_row(f"`{route.path}`", "waitress", 1.3, *((rate, base) for rate in rates))

    memory = [serving.megabytes(server) for server in servers]
    cells = [f"{resident:.0f} MB, {private:.0f} private" for resident, private in memory]
    cells[0] += _verdict(memory[0][0] <= 350 and memory[0][1] <= 100)
    yield Row("Memory after all the abstracts", "", "350 MB, 100 private", *cells)

    starts = [_median(partial(serving.seconds_to_first_answer, each), rounds) for each in indexes]
    cells = [f"{seconds:.2f} s" for seconds in starts]
    cells[0] += _verdict(starts[0] <= 1)
    yield Row("From `serve` to the first answer", "", "1 s", *cells)


def _median(measure: Callable[[], float], rounds: int) -> float:
    return statistics.median(measure() for _ in range(rounds))


def becalm_row(servers: Sequence[Running], find: Finder, rounds: int) -> Row:
    def one_round() -> list[float]:
        scanning = _JOB_DOCUMENTS / scan_rate(find, abstracts()[:_JOB_DOCUMENTS])
        return [scanning, *(instant_turnaround(each.port, _JOB_DOCUMENTS) for each in servers)]

    base, *times = map(min, zip(*(one_round() for _ in range(rounds)), strict=True))
    cells = [f"{seconds / base:.2f} ({seconds:.2f} s)" for seconds in times]
    cells[0] += _verdict(times[0] / base <= 0.5)
    measure = f"BeCalm, {_JOB_DOCUMENTS:,} documents"
    return Row(measure, f"pyahocorasick's scan, {base:.2f} s", "0.5 of the time", *cells)


def as_markdown(rows: Sequence[Row]) -> str:
    widths = [max(map(len, column)) for column in zip(_HEAD, *rows, strict=True)]
    lines = [_HEAD, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


@click.command(help=__doc__)
@click.option("--only", "parts", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
@click.option("--rounds", default=5, help="Of each measure.")
@click.option("--rust/--no-rust", default=True, help="ahocorasick-rs takes minutes to build.")
@click.option("--tenfold/--no-tenfold", default=True, help="Its first build needs 15 GB of disk.")
def main(parts: Sequence[str], rounds: int, rust: bool, tenfold: bool) -> None:
    if "server" in parts and not shutil.which("wrk"):
        raise click.ClickException("install wrk, or leave the server out with --only")
    progress = partial(click.echo, err=True)
    progress("Preparing the dictionaries and the baseline")
    indexes = [bench_index(), Tagger().index.path]
    find = pyahocorasick_finder(bench_automaton())
    rows: list[Row] = []
    if "library" in parts:
        progress("Measuring the library")
        rows += library_rows(indexes, find, rounds, rust=rust, tenfold=tenfold)
    with ExitStack() as stack:
        servers = [stack.enter_context(running_server(index)) for index in indexes]
        if "server" in parts:
            progress("Measuring the server")
            rows += server_rows(indexes, servers, rounds)
        if "becalm" in parts:
            progress("Measuring BeCalm")
            rows.append(becalm_row(servers, find, rounds))
    click.echo(as_markdown(rows))


if __name__ == "__main__":
    main()
