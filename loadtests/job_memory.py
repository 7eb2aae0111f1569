"""The server's private memory in a job ten times as large, and over a soak. Linux only.

python -m loadtests.job_memory
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import click
import psutil

from loadtests.metaserver import await_delivery, running_metaserver, submit_job
from loadtests.server_process import (
    Client,
    Running,
    dictionary_option,
    private_bytes,
    running_server,
)


def peak_megabytes(server: Running, metaserver: Running, size: int) -> float:
    """During one job, without the dictionary's pages, which are shared and can be dropped."""
    process, peak = psutil.Process(server.process.pid), 0

    def run_job() -> int:
        with closing(Client(server.port)) as client:
            return await_delivery(metaserver.port, submit_job(client, metaserver.port, size))

    with ThreadPoolExecutor(1) as background:
        job = background.submit(run_job)
        while not (job.done() and peak):
            peak = max(peak, private_bytes(process))
            time.sleep(0.01)
        job.result()
    return peak / 1e6


@click.command()
@dictionary_option
@click.option("--documents", default=10_000, help="In the smaller job; half of it in the soak's.")
@click.option("--soak-seconds", default=600.0)
def main(dictionary: Path, documents: int, soak_seconds: float) -> None:
    with running_metaserver() as metaserver:
        peaks = []
        for size in (documents, 10 * documents):
            with running_server(dictionary) as server:
                peaks.append(peak_megabytes(server, metaserver, size))
            print(f"{size:,} documents: {peaks[-1]:.0f} MB ({peaks[-1] / peaks[0]:.2f} times)")

        with running_server(dictionary) as server:
            peaks, deadline = [], time.monotonic() + soak_seconds
            while len(peaks) < 4 or time.monotonic() < deadline:
                peaks.append(peak_megabytes(server, metaserver, documents // 2))
    quarter = len(peaks) // 4
    early, late = statistics.mean(peaks[quarter : 2 * quarter]), statistics.mean(peaks[-quarter:])
    print(
        f"Soak of {len(peaks)} jobs: {early:.0f} MB in the second quarter, "
        f"{late:.0f} MB in the last ({late / early:.2f} times)"
    )


if __name__ == "__main__":
    main()
