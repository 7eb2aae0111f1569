"""What the benchmarks run on. Whatever takes long to make is kept in build/bench."""

import gzip
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.bench_dictionary import CACHE as CACHE
from tests.bench_dictionary import REPOSITORY as REPOSITORY
from tests.bench_dictionary import SHARED as SHARED
from tests.bench_dictionary import bench_dictionary as bench_dictionary

TENFOLD_INDEX = CACHE / "tenfold.mdx"  # Left by loadtests.build_memory.
MAMBA_NER = (sys.executable, "-m", "mamba")


def abstracts_file() -> Path:
    """Lines of PMID, title and abstract."""
    path = SHARED / "data" / "abstracts.tsv.gz"
    if not path.exists():
        sys.exit(f"{path} is missing; docs/performance.md says what the benchmarks need")
    return path


@cache
def abstracts() -> list[str]:
    """Title, one space, abstract."""
    with gzip.open(abstracts_file(), "rt", encoding="utf-8", newline="\n") as lines:
        return [" ".join(line.rstrip("\n").split("\t")[1:]) for line in lines]


def tenfold_index() -> Path:
    if not TENFOLD_INDEX.exists():
        command = [sys.executable, "-m", "loadtests.build_memory"]
        subprocess.run(command, check=True, stdout=sys.stderr, cwd=REPOSITORY)
    return TENFOLD_INDEX


def bench_index() -> Path:
    path = CACHE / "bench.mdx"
    if not path.exists():
        command = [*MAMBA_NER, "dict", "build", str(bench_dictionary()), "-o", str(path)]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return path
