"""`mamba-ner tag` as a whole process: its rate, its growth with the input, and Dask."""

import filecmp
import gzip
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil

from loadtests.baseline import baseline_rate
from loadtests.inputs import MAMBA_NER, abstracts, abstracts_file, bench_index
from loadtests.server_process import private_bytes

_SECONDS_BETWEEN_SAMPLES = 0.05


class Measure(NamedTuple):
    seconds: float
    private_megabytes: float


def tag(
    index: Path, source: Path, output: Path, *options: str, sample: bool = False, verb: str = "tag"
) -> Measure:
    """To `sample` the memory, summed over the command and its workers, takes processor time."""
    command = [*MAMBA_NER, verb, str(source), "--dictionary", str(index), "-qo", str(output)]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*command, *options]) as child:
        while sample and child.returncode is None:
            with suppress(psutil.NoSuchProcess):
                main = psutil.Process(child.pid)
                peak = max(peak, sum(map(private_bytes, [main, *main.children()])))
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SECONDS_BETWEEN_SAMPLES)
    seconds = time.perf_counter() - start
    if child.returncode or output.stat().st_size < 1000:
        raise SystemExit(f"tagging {source.name} failed, or found next to nothing")
    return Measure(seconds, peak / 1e6)


def measure_rate(index: Path, folder: Path, copies: int, *, baseline: bool) -> None:
    many = folder / "many.tsv.gz"
    many.write_bytes(abstracts_file().read_bytes() * copies)
    one = tag(index, abstracts_file(), folder / "out.tsv", sample=True)
    all_ = tag(index, many, folder / "out.tsv", sample=True)
    rate = copies * len(abstracts()) / all_.seconds
    print(f"TSV to TSV, {copies} copies: {rate:,.0f} abstracts/s")
    if baseline:
        scan = baseline_rate(abstracts())
        print(f"  the baseline's bare scan: {scan:,.0f} abstracts/s ({rate / scan:.1f} times)")
    print(
        f"  against one copy: {all_.seconds / one.seconds:.1f} times the time;"
        f" {all_.private_megabytes:.0f} MB private against {one.private_megabytes:.0f} MB"
        f" ({all_.private_megabytes / one.private_megabytes:.2f} times)"
    )


def measure_associations(index: Path, folder: Path, copies: int) -> None:
    """Follows `measure_rate`, which writes the copies."""
    tagged = tag(index, abstracts_file(), folder / "out.tsv", sample=True)
    between = "--between", "CHEMICAL", "DISEASE"
    one, all_ = (
        tag(index, source, folder / "out.tsv", *between, sample=True, verb="associate")
        for source in (abstracts_file(), folder / "many.tsv.gz")
    )
    print(
        f"associate: {one.seconds:.1f} s, {one.seconds / tagged.seconds:.2f} times tag's;"
        f" {copies} copies take {all_.seconds / one.seconds:.1f} times as long,"
        f" in {all_.private_megabytes:.0f} MB private"
    )


def measure_long_document(index: Path, folder: Path, megabytes: int) -> None:
    text, seconds = "\n".join(abstracts()), []
    for length in (megabytes * 100_000, megabytes * 1_000_000):
        (folder / "long.txt").write_text((text * (1 + length // len(text)))[:length], "utf-8")
        seconds.append(tag(index, folder / "long.txt", folder / "out.tsv").seconds)
    print(
        f"One document of {megabytes} MB: {seconds[1]:.1f} s against {seconds[0]:.1f} s"
        f" for a tenth of it ({seconds[1] / seconds[0]:.1f} times)"
    )


def measure_dask(index: Path, folder: Path, copies: int) -> None:
    from distributed import LocalCluster

    lines = gzip.decompress(abstracts_file().read_bytes()).splitlines(keepends=True)
    quarters = [gzip.compress(b"".join(lines[first::4]), 1) for first in range(4)]
    (folder / "files").mkdir()
    for number, content in enumerate(quarters * copies):
        (folder / "files" / f"{number:04}.tsv.gz").write_bytes(content)
    seconds = []
    for workers in (1, 2):
        with LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster:
            options = "--scheduler", cluster.scheduler_address
            seconds.append(
                tag(index, folder / "files", folder / f"{workers}.tsv", *options).seconds
            )
    if not filecmp.cmp(folder / "1.tsv", folder / "2.tsv", shallow=False):
        raise SystemExit("two Dask workers gave another output than one")
    print(
        f"Two Dask workers: {seconds[1]:.1f} s against {seconds[0]:.1f} s for one"
        f" ({seconds[0] / seconds[1]:.2f} times), with the same output"
    )


@click.command(help=__doc__)
@click.option("--dictionary", type=click.Path(path_type=Path), help="By default, the benchmark's.")
@click.option("--copies", default=10, help="Of the abstracts.")
@click.option("--megabytes", default=50, help="In the long document.")
@click.option("--baseline/--no-baseline", default=True, help="It takes 2 GB.")
def main(dictionary: Path | None, copies: int, megabytes: int, baseline: bool) -> None:
    index = dictionary or bench_index()
    with tempfile.TemporaryDirectory() as folder:
        measure_rate(index, Path(folder), copies, baseline=baseline)
        measure_associations(index, Path(folder), copies)
        measure_long_document(index, Path(folder), megabytes)
        measure_dask(index, Path(folder), 3 * copies)


if __name__ == "__main__":
    main()
