"""`make bench`: the speed targets, each measured beside its baseline. It needs wrk.

All use the starter and the defaults, unless the row says otherwise.
"""

import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import click

from loadtests import corpus, scan, serving
from loadtests.baseline import (
    Finder,
    ahocorasick_rs_finder,
    bench_automaton,
    bench_names,
    pyahocorasick_finder,
    scan_rate,
)
from loadtests.becalm import instant_turnaround
from loadtests.compiling import starter_cost
from loadtests.inputs import abstracts, bench_index, tenfold_index
from loadtests.pubmed import pubmed_rows
from loadtests.rows import Row, as_markdown, judged, rate_row, time_row
from loadtests.server_process import running_server
from mamba import Tagger
from mamba.mentions import TagOptions

_PARTS = ("pubmed", "formats", "growth", "dask", "library", "server", "becalm", "compile")
_JOB_DOCUMENTS = 5000
_WRK_SECONDS = 5


@cache
def _baseline() -> Finder:
    return pyahocorasick_finder(bench_automaton())


def library_rows(rounds: int, *, rust: bool, tenfold: bool) -> Iterator[Row]:
    starter, large = Tagger(), Tagger(bench_index())
    tagging = partial(partial, scan.tagging)
    # Each with its target, or 0.
    against_baseline: dict[str, tuple[scan.Pass, float]] = {
        "`tag`, one thread": (tagging(starter), 6),
        "The same, with `unlinked`": (tagging(starter.search(TagOptions(unlinked=True))), 0),
        "The same, with `model=False`": (tagging(starter.search(TagOptions(model=False))), 0),
        "`tag`, benchmark dictionary": (tagging(large), 15),
        "The same, reading each match": (partial(scan.reading, large), 8),
    }
    if rust:
        find = ahocorasick_rs_finder(bench_names())
        against_baseline["ahocorasick-rs"] = partial(scan.finding, find), 0
    passes = {measure: run for measure, (run, _) in against_baseline.items()}
    passes["baseline"] = partial(scan.finding, _baseline())
    passes["one"], passes["two"] = (partial(scan.tagging_many, starter, count) for count in (1, 2))
    if tenfold:
        passes["tenfold"] = tagging(Tagger(tenfold_index()))
    best = scan.best_rates(passes, rounds)
    for measure, (_, least) in against_baseline.items():
        yield rate_row(measure, best[measure], "pyahocorasick", best["baseline"], least)
    yield rate_row("`tag_many`, two threads", best["two"], "one thread", best["one"], 1.8)
    if tenfold:
        base = best["`tag`, benchmark dictionary"]
        yield rate_row("`tag`, ten times its names", best["tenfold"], "once", base, 0.7)


def server_rows(rounds: int) -> Iterator[Row]:
    index = Tagger().index.path
    with running_server(index) as server, serving.running_waitress() as waitress:
        for route, least in ((serving.ANNOTATE, 1.5), (serving.GET_ENTITIES, 1.3)):
            serving.send_each(server, route, abstracts())
            base, rate = serving.median_rates([waitress, server], route, _WRK_SECONDS, rounds)
            yield rate_row(f"`{route.path}`", rate, "waitress", base, least)
        resident, private = serving.megabytes(server)
    memory = judged(f"{resident:.0f} MB, {private:.0f} private", resident <= 350 and private <= 100)
    yield Row("The server's memory after that", memory, "", "350 MB, 100 private")
    start = statistics.median(serving.seconds_to_first_answer(index) for _ in range(rounds))
    yield Row("From `serve` to the first answer", judged(f"{start:.2f} s", start <= 1), "", "1 s")


def becalm_row(rounds: int) -> Row:
    def scanning() -> float:
        return _JOB_DOCUMENTS / scan_rate(_baseline(), abstracts()[:_JOB_DOCUMENTS])

    with running_server(bench_index()) as server:
        runs = [
            (scanning(), instant_turnaround(server.port, _JOB_DOCUMENTS)) for _ in range(rounds)
        ]
    base, seconds = map(min, zip(*runs, strict=True))
    measure = f"BeCalm, {_JOB_DOCUMENTS:,} documents, benchmark dictionary"
    return time_row(measure, seconds, "pyahocorasick", base, 0.5)


def compile_row() -> Row:
    seconds, peak = starter_cost()
    result = judged(f"{seconds:.1f} s, {peak / 1e6:.0f} MB", seconds <= 25)
    return Row("The starter's first compile", result, "", "25 s")


@click.command(help=__doc__)
@click.option("--only", "parts", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
@click.option("--rounds", default=3, help="Of each measure.")
@click.option("--rust", is_flag=True, help="Add ahocorasick-rs, which takes minutes to build.")
@click.option("--tenfold", is_flag=True, help="Add an index whose build needs 15 GB of disk.")
def main(parts: Sequence[str], rounds: int, rust: bool, tenfold: bool) -> None:
    if "server" in parts and not shutil.which("wrk"):
        raise click.ClickException("install wrk, or leave the server out with --only")
    Tagger()  # The first use compiles it.
    measures: dict[str, Callable[[Path], Iterable[Row]]] = {
        "pubmed": partial(pubmed_rows, rounds=rounds),
        "formats": partial(corpus.format_rows, rounds=rounds),
        "growth": partial(corpus.growth_rows, rounds=rounds),
        "dask": lambda scratch: [corpus.dask_row(scratch)],
        "library": lambda _: library_rows(rounds, rust=rust, tenfold=tenfold),
        "server": lambda _: server_rows(rounds),
        "becalm": lambda _: [becalm_row(rounds)],
        "compile": lambda _: [compile_row()],
    }
    rows: list[Row] = []
    for part in parts:
        click.echo(f"Measuring {part}", err=True)
        with tempfile.TemporaryDirectory() as scratch:
            rows += measures[part](Path(scratch))
    click.echo(as_markdown(rows))


if __name__ == "__main__":
    main()
