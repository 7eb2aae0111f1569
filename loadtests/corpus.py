"""`mamba-ner tag` and `associate` on tables of abstracts: formats, growth with the input, Dask."""

import filecmp
import gzip
from collections.abc import Iterator
from pathlib import Path

from loadtests.command import tag
from loadtests.inputs import abstracts, abstracts_file
from loadtests.rows import Row, judged, rate_row, time_row

_FORMATS = (
    "parquet", "csv", "jsonl", "pubtator", "bioc-xml", "bioc-json", "pubannotation", "conll",
    "html",
)  # fmt: skip
_COPIES_FOR_FORMATS, _COPIES_FOR_DASK = 3, 15
_LONG_DOCUMENT_MEGABYTES = 50


def _copies(scratch: Path, count: int) -> Path:
    path = scratch / f"{count}.tsv.gz"
    path.write_bytes(abstracts_file().read_bytes() * count)
    return path


def format_rows(scratch: Path, rounds: int) -> Iterator[Row]:
    source, formats = _copies(scratch, _COPIES_FOR_FORMATS), ("tsv", *_FORMATS)
    runs = [[tag(source, scratch / "out", "--to", it) for it in formats] for _ in range(rounds)]
    base, *others = (min(run.processor_seconds for run in each) for each in zip(*runs, strict=True))
    rate = _COPIES_FOR_FORMATS * len(abstracts()) / min(run[0].seconds for run in runs)
    yield Row("TSV to TSV", f"{rate:,.0f}/s", "", "")
    for format, seconds in zip(_FORMATS, others, strict=True):
        most = 1.2 if format == "parquet" else 3
        yield time_row(f"TSV to {format}, processor time", seconds, "to TSV", base, most)


def growth_rows(scratch: Path, rounds: int) -> Iterator[Row]:
    output, between = scratch / "out.tsv", ("--between", "CHEMICAL", "DISEASE")
    pairs = [
        (tag(abstracts_file(), output), tag(abstracts_file(), output, *between, verb="associate"))
        for _ in range(rounds)
    ]
    tagged, associated = (min(each).seconds for each in zip(*pairs, strict=True))
    yield time_row("`associate`", associated, "`tag`", tagged, 2)
    many = tag(_copies(scratch, 10), output, *between, sample=True, verb="associate")
    yield time_row("`associate`, ten times the abstracts", many.seconds, "once", associated, 11)
    memory = judged(f"{many.private_megabytes:.0f} MB", many.private_megabytes < 1000)
    yield Row("Its private memory", memory, "", "1 GB")

    text, seconds = "\n".join(abstracts()), []
    for length in (_LONG_DOCUMENT_MEGABYTES * 100_000, _LONG_DOCUMENT_MEGABYTES * 1_000_000):
        (scratch / "long.txt").write_text((text * (1 + length // len(text)))[:length], "utf-8")
        seconds.append(tag(scratch / "long.txt", output).seconds)
    measure = f"One document of {_LONG_DOCUMENT_MEGABYTES} MB"
    yield time_row(measure, seconds[1], "a tenth of it", seconds[0], 12)


def dask_row(scratch: Path) -> Row:
    from distributed import LocalCluster

    lines = gzip.decompress(abstracts_file().read_bytes()).splitlines(keepends=True)
    quarters = [gzip.compress(b"".join(lines[first::4]), 1) for first in range(4)]
    (scratch / "files").mkdir()
    for number, content in enumerate(quarters * _COPIES_FOR_DASK):
        (scratch / "files" / f"{number:04}.tsv.gz").write_bytes(content)
    rates = []
    for workers in (1, 2):
        with LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster:
            output = scratch / f"{workers}.tsv"
            run = tag(scratch / "files", output, "--scheduler", cluster.scheduler_address)
            rates.append(_COPIES_FOR_DASK * len(lines) / run.seconds)
    if not filecmp.cmp(scratch / "1.tsv", scratch / "2.tsv", shallow=False):
        raise SystemExit("two Dask workers gave another output than one")
    return rate_row("Two Dask workers", rates[1], "one", rates[0], 1.7)
