"""A small request's latency behind bulk jobs, idle connections and a flood. Linux only.

python -m loadtests.fairness
"""

import resource
import socket
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import click

from loadtests.flooding import Flooder
from loadtests.inputs import abstracts
from loadtests.metaserver import await_delivery, running_metaserver, submit_job
from loadtests.server_process import (
    LOOPBACK,
    Client,
    dictionary_option,
    loopback_address,
    running_server,
)

_JOBS = 4
_PAUSE_SECONDS = 0.002


def latencies(port: int, finished: Callable[[], bool]) -> list[float]:
    """In milliseconds, of one small request after another. Any error ends the benchmark."""
    body, found = {"text": abstracts()[0][:300]}, list[float]()
    with closing(Client(port)) as client:
        while len(found) < 2 or not finished():
            began = time.perf_counter()
            reply = client.call("/v1/annotate", body)
            found.append((time.perf_counter() - began) * 1000)
            if b'"ids"' not in reply:
                sys.exit("the small request found no names")
            time.sleep(_PAUSE_SECONDS)
    return found


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def report(label: str, found: list[float], idle: float) -> None:
    median, p99 = (
        statistics.median(found),
        statistics.quantiles(found, n=100, method="inclusive")[-1],
    )
    print(
        f"{label}: median {median:.2f} ms ({median / idle:.1f} times the idle median), "
        f"p99 {p99:.2f} ms ({p99 / idle:.1f} times), {len(found):,} requests without an error"
    )


def run_jobs(port: int, metaserver_port: int, size: int) -> int:
    jobs = [submit_job(Client(port), metaserver_port, size) for _ in range(_JOBS)]
    return sum(await_delivery(metaserver_port, job) for job in jobs)


def flood(port: int, seconds: float) -> Counter[int]:
    flooder, finished, statuses = Flooder(port), after(seconds), Counter[int]()
    while not finished():
        statuses += flooder.burst()
    return statuses


def behind_idle_connections(port: int, count: int, seconds: float) -> list[float]:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    with ExitStack() as stack:
        for number in range(count):
            source = loopback_address(number // 100), 0
            stack.enter_context(socket.create_connection((LOOPBACK, port), source_address=source))
        found = latencies(port, after(seconds))
        if f"mamba_open_connections {count + 1}.0".encode() not in Client(port).call("/metrics"):
            sys.exit("the server did not keep every idle connection")
    return found


@click.command()
@dictionary_option
@click.option("--seconds", default=5.0, help="For each measurement but the jobs.")
@click.option("--documents", default=5000, help="In each of the four jobs.")
@click.option("--connections", default=10_000)
def main(dictionary: Path, seconds: float, documents: int, connections: int) -> None:
    abstracts()
    # The load comes from another process, so that it does not delay the client being timed.
    with (
        running_server(dictionary) as server,
        running_metaserver() as metaserver,
        ProcessPoolExecutor(1) as background,
    ):
        port = server.port
        idle = statistics.median(latencies(port, after(seconds)))
        print(f"Idle: median {idle:.2f} ms")

        began = time.monotonic()
        jobs = background.submit(run_jobs, port, metaserver.port, documents)
        report(f"Behind {_JOBS} jobs of {documents:,} documents", latencies(port, jobs.done), idle)
        print(f"  They delivered {jobs.result():,} annotations in {time.monotonic() - began:.1f} s")

        found = behind_idle_connections(port, connections, seconds)
        report(f"Beside {connections:,} idle connections", found, idle)

        flooding = background.submit(flood, port, seconds)
        report("Beside a flood", latencies(port, flooding.done), idle)
        statuses = flooding.result()
        print(f"  The flooder got {statuses[200]:,} answers and {statuses[429]:,} times 429")
        if not statuses[429] or statuses.keys() - {200, 429}:
            sys.exit(f"the flooder should get 429 and no other error, but got {dict(statuses)}")


if __name__ == "__main__":
    main()
