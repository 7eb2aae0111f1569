"""Time and peak memory of compiling, against building the baseline's automaton.

python -m loadtests.compiling
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from loadtests.inputs import CACHE, MAMBA_NER, bench_dictionary
from mamba import Tagger

_BUILD_AUTOMATON = "from loadtests.baseline import *; build_automaton(bench_names())"
# A child's peak starts at its parent's size, so a small process stands between.
_PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def cost_of(command: Sequence[str | Path], **environment: str) -> tuple[float, int]:
    """The seconds and the peak bytes of memory that a command takes."""
    started = time.perf_counter()
    measured = [sys.executable, "-c", _PRINT_PEAK, *command]
    peak = int(subprocess.check_output(measured, env=os.environ | environment))
    return time.perf_counter() - started, peak * (1 if sys.platform == "darwin" else 1024)


def starter_cost() -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        cost = cost_of([*MAMBA_NER, "dict", "info"], MAMBA_CACHE_DIR=folder)
        [index] = Path(folder).glob("*.mdx")
        _check(index)
    return cost


def _check(index: Path) -> None:
    if not Tagger(index).tag("TP53"):
        sys.exit(f"{index.name} does not find TP53")


def main() -> None:
    dictionary = bench_dictionary()
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        index = Path(folder, "index.mdx")
        costs = {
            "pyahocorasick": cost_of([sys.executable, "-c", _BUILD_AUTOMATON]),
            "dict build": cost_of([*MAMBA_NER, "dict", "build", "-q", dictionary, "-o", index]),
        }
        _check(index)
    for name, (seconds, peak) in costs.items():
        ratio = seconds / costs["pyahocorasick"][0]
        print(
            f"{name:<16}{seconds:>6.1f} s {ratio:>6.2f} times pyahocorasick {peak / 1e6:>7,.0f} MB"
        )


if __name__ == "__main__":
    main()
