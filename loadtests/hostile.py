"""What one hostile request takes: its memory, and how long it holds up small requests."""

import multiprocessing
import statistics
import tempfile
import time
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from typing import Any

import click

from loadtests.server_process import Client, loopback_address
from tests.hostile import requests, serving

_SMALL = ("/v1/annotate", {"text": "TP53 in asthma"})
_MOST_TIMES_IDLE = 500
_LONGEST_RUN_SECONDS = 4 * 3600


def _timed(client: Client) -> float:
    start = time.perf_counter()
    client.call(*_SMALL)
    return time.perf_counter() - start


def _probe(port: int, longest: "Synchronized[float]") -> None:
    """In a process of its own, so that making and sending the large bodies does not hold it up."""
    client, end = Client(port, loopback_address(0)), time.monotonic() + _LONGEST_RUN_SECONDS
    while time.monotonic() < end:
        seconds = _timed(client)
        longest.value = max(longest.value, seconds)
        time.sleep(0.01)


@click.command()
@click.option("--pi", is_flag=True, help="The Raspberry Pi's profile, under its cap.")
@click.option("--fillers", default=4, help="How many of the fillers each route and format gets.")
@click.option("--seed", default=0)
@click.option("--only", default="", help="A part of the requests' labels.")
def main(pi: bool, fillers: int, seed: int, only: str) -> None:
    hostile: Any = requests
    tools: Any = serving
    size = 2**19 if pi else 2**24
    with tempfile.TemporaryDirectory() as folder, tools.server_in(Path(folder), pi=pi) as server:
        client = Client(server.port)
        idle = statistics.median(_timed(client) for _ in range(300))
        longest = multiprocessing.Value("d", 0.0)
        probe = multiprocessing.Process(target=_probe, args=(server.port, longest), daemon=True)
        probe.start()
        worst_memory = worst_wait = 0.0
        print(f"idle median {idle * 1e3:.2f} ms\nstatus  MB private  x idle  seconds  MB out")
        for request in hostile.every_kind(size, fillers, seed):
            if only not in request.label:
                continue
            body, start = request.body(), time.monotonic()
            longest.value = 0
            status, written, _ = tools.send(server, request, body)
            seconds = time.monotonic() - start
            memory, wait = tools.peak_private_bytes(server), longest.value / idle
            worst_memory, worst_wait = max(worst_memory, memory), max(worst_wait, wait)
            is_over = memory > serving.MOST_PRIVATE_BYTES or wait > _MOST_TIMES_IDLE
            print(
                f"{status:6} {memory / 1e6:11.0f} {wait:7.0f} {seconds:8.1f} {written / 1e6:7.1f}"
                f"  {request.label}{'  OVER' * is_over}",
                flush=True,
            )
        probe.terminate()
    print(f"At most {worst_memory / 1e6:.0f} MB, and {worst_wait:.0f} times the idle median")


if __name__ == "__main__":
    main()
