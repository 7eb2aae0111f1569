"""What one run of `mamba-ner` takes, with its workers."""

import resource
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from loadtests.inputs import MAMBA_NER
from loadtests.server_process import private_bytes

_SECONDS_BETWEEN_SAMPLES = 0.05


class Measure(NamedTuple):
    seconds: float
    processor_seconds: float
    private_megabytes: float


def tag(
    source: Path, output: Path, *options: str, sample: bool = False, verb: str = "tag"
) -> Measure:
    """To `sample` the memory, summed over the command and its workers, takes processor time."""
    command = [*MAMBA_NER, verb, str(source), "-qo", str(output), *options]
    start, used, peak = time.perf_counter(), _processor_seconds(), 0
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        while sample and child.returncode is None:
            with suppress(psutil.NoSuchProcess):
                main = psutil.Process(child.pid)
                peak = max(peak, sum(map(private_bytes, [main, *main.children()])))
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SECONDS_BETWEEN_SAMPLES)
        _, notes = child.communicate()
    seconds = time.perf_counter() - start
    if child.returncode or output.stat().st_size < 1000:
        raise SystemExit(f"tagging {source.name} failed, or found next to nothing\n{notes}")
    return Measure(seconds, _processor_seconds() - used, peak / 1e6)


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
