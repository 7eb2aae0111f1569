"""Peak memory of `dict build` on a multiple of the benchmark dictionary.

Ten times needs about 15 GB of disk. The exit status is 1 if the build takes 2 GB or more.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

import click

from loadtests.inputs import CACHE, MAMBA_NER, TENFOLD_INDEX, bench_dictionary
from mamba.dictionary.jensenlab_types import type_name
from mamba.tagger import IndexTagger

LIMIT_BYTES = 2_000_000_000


def rows(path: Path, limit: int | None) -> Iterator[list[str]]:
    with path.open(encoding="utf-8") as lines:
        yield from (line.rstrip("\n").split("\t") for line in islice(lines, limit))


def suffixes(times: int) -> list[str]:
    """What keeps the ids and names of each copy distinct."""
    return ["", *(f"x{copy}" for copy in range(1, times))]


def write_folder(source: Path, folder: Path, times: int, limit: int | None) -> Path:
    last_serial = max(int(row[0]) for row in rows(source / "entities.tsv", limit))
    for name in ("entities.tsv", "names.tsv"):
        with (folder / name).open("w", encoding="utf-8") as stream:
            for copy, suffix in enumerate(suffixes(times)):
                for serial, *cells in rows(source / name, limit):
                    row = "\t".join([str(int(serial) + copy * last_serial), *cells])
                    stream.write(f"{row}{suffix}\n")
    return folder


def write_table(source: Path, folder: Path, times: int, limit: int | None) -> Path:
    types = {row[0]: type_name(int(row[1])) for row in rows(source / "entities.tsv", limit)}
    with (folder / "terms.tsv").open("w", encoding="utf-8") as table:
        table.write("name\tid\ttype\n")
        for suffix in suffixes(times):
            for serial, name, *_ in rows(source / "names.tsv", limit):
                if serial in types:
                    table.write(f"{name}{suffix}\tX:{serial}{suffix}\t{types[serial]}\n")
    return folder / "terms.tsv"


@click.command(help=__doc__)
@click.option("--times", default=10, help="How many copies of the dictionary to build.")
@click.option("--table", is_flag=True, help="As a term table, which is merged through disk.")
@click.option("--rows", "limit", type=int, help="Copy only this many rows, for a quick trial.")
def main(times: int, table: bool, limit: int | None) -> None:
    benchmark = bench_dictionary()
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        folder = Path(name)
        # In a process of its own, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            write = write_table if table else write_folder
            source = pool.submit(write, benchmark, folder, times, limit).result()
        index = folder / "index.mdx"
        command = [*MAMBA_NER, "dict", "build", "-q", "--no-variants"]
        started = time.perf_counter()
        build = subprocess.Popen([*command, source, "-o", index])
        _, status, usage = os.wait4(build.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            raise click.ClickException("the build failed")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

        tagger = IndexTagger(index)
        if not tagger.lookup(next(rows(benchmark / "names.tsv", 1))[1]):
            raise click.ClickException("the index lacks the dictionary's first name")
        info = tagger.index.info
        if (times, table, limit) == (10, False, None):
            index.replace(TENFOLD_INDEX)
        click.echo(
            f"{info['entities']:,} entities, {info['names']:,} names: {seconds:.0f} s, "
            f"index {info['size'] / 1e6:,.0f} MB, peak memory {peak / 1e6:,.0f} MB, "
            f"{peak / LIMIT_BYTES:.2f} times the limit"
        )
    if peak >= LIMIT_BYTES:
        raise click.ClickException("the build took 2 GB or more")


if __name__ == "__main__":
    main()
