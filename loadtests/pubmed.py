"""`mamba-ner tag` from PubMed XML to Parquet, beside a pass of lxml that only parses."""

import gzip
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lxml import etree

from loadtests.command import tag
from loadtests.inputs import CACHE, SHARED
from loadtests.rows import Row, judged, rate_row

_RECORDS, _IN_A_FILE = 60_000, 5000
_FIRST_PMID = re.compile(rb'(<PMID Version="1">)\d+')


def pubmed_rows(scratch: Path, rounds: int) -> Iterator[Row]:
    output, file, folder = scratch / "names.parquet", _one_file(), _folder(1)
    for measure, source, files in (
        (f"One PubMed file of {_RECORDS:,} records to Parquet", file, [file]),
        ("A folder of as many, with revisions and deletions", folder, sorted(folder.iterdir())),
    ):
        pairs = [(tag(source, output).seconds, _parsing(files)) for _ in range(rounds)]
        ours, base = (_RECORDS / min(seconds) for seconds in zip(*pairs, strict=True))
        yield rate_row(measure, ours, "lxml", base, 1)

    few, many = (tag(_folder(times), output, sample=True) for times in (1, 10))
    rates = 10 * _RECORDS / many.seconds, _RECORDS / few.seconds
    yield rate_row("Ten times the files", rates[0], "that folder", rates[1], 0.95)
    growth = many.private_megabytes / few.private_megabytes
    result = judged(f"{growth:.2f} ({many.private_megabytes:.0f} MB)", growth <= 1.25)
    yield Row(
        "Their private memory", result, f"that folder, {few.private_megabytes:.0f} MB", "flat"
    )


def _parsing(files: list[Path]) -> float:
    started, count = time.perf_counter(), 0
    for file in files:
        with gzip.open(file) as stream:
            for _, record in etree.iterparse(stream, tag="PubmedArticle"):
                record.clear()
                count += 1
    if count != _RECORDS:
        sys.exit(f"the baseline read {count:,} records")
    return time.perf_counter() - started


def _one_file() -> Path:
    path = CACHE / "pubmed.xml.gz"
    if not path.exists():
        tool, unfinished = SHARED / "tools" / "make_pubmed_file.py", path.with_suffix(".partial")
        CACHE.mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, tool, unfinished, str(_RECORDS)], check=True)
        unfinished.rename(path)
    return path


@cache
def _records() -> list[bytes]:
    return [
        b"<PubmedArticle>" + rest.removesuffix(b"</PubmedArticleSet>\n")
        for rest in gzip.decompress(_one_file().read_bytes()).split(b"<PubmedArticle>")[1:]
    ]


def _folder(times: int) -> Path:
    """Each file revises 100 records of the one before it, and deletes 20."""
    folder = CACHE / f"pubmed-{times}"
    if not folder.exists():
        unfinished = folder.with_suffix(".partial")
        unfinished.mkdir(exist_ok=True)
        for number, start in enumerate(range(0, times * _RECORDS, _IN_A_FILE), 1):
            first = 10_000_000 + start - 100 * number
            records = _records()[start % _RECORDS :][:_IN_A_FILE]
            content = [
                b"<PubmedArticleSet>\n",
                *(_FIRST_PMID.sub(rb"\g<1>%d" % n, it, 1) for n, it in enumerate(records, first)),
                b"<DeleteCitation>",
                *(b'<PMID Version="1">%d</PMID>' % pmid for pmid in range(first - 20, first)),
                b"</DeleteCitation></PubmedArticleSet>\n",
            ]
            path = unfinished / f"pubmed26n{number:04}.xml.gz"
            path.write_bytes(gzip.compress(b"".join(content), 3))
        unfinished.rename(folder)
    return folder
