"""BeCalm's turnaround: with slow documents, from the cache, and with instant documents.

python -m loadtests.becalm
"""

import secrets
from pathlib import Path

import click

from loadtests.baseline import baseline_rate
from loadtests.becalm_peer import Peer
from loadtests.inputs import abstracts
from loadtests.server_process import dictionary_option, running_server

_FETCH_MS = 8
_PARALLEL_DOWNLOADS = 8
_ROUNDS = 3


def turnaround(peer: Peer, port: int, size: int, series: str) -> float:
    peer.calls.clear()
    _, sent = peer.submit(port, size, series)
    delivered = peer.next_delivery()
    seconds = delivered.time - sent
    print(f"  {seconds:.2f} s, {len(peer.asked):,} downloaded, {delivered.annotations:,} found")
    return seconds


@click.command()
@dictionary_option
@click.option("--documents", default=5000)
@click.option("--baseline/--no-baseline", default=True, help="It takes 2 GB.")
def main(dictionary: Path, documents: int, baseline: bool) -> None:
    with running_server(dictionary) as server:
        with Peer(_FETCH_MS) as peer:
            first, again = (turnaround(peer, server.port, documents, "same") for _ in range(2))
        floor = documents * _FETCH_MS / 1000 / _PARALLEL_DOWNLOADS
        print(f"{_FETCH_MS} ms a document: {first / floor:.2f} times the floor of {floor:.1f} s")
        print(f"The same documents again: {first / again:.1f} times faster")
        with Peer(0) as peer:
            series = (secrets.token_hex(4) for _ in range(_ROUNDS))
            best = min(turnaround(peer, server.port, documents, name) for name in series)
    print(f"No delay: {best:.2f} s")
    if baseline:
        scan = documents / baseline_rate(abstracts()[:documents])
        print(f"  {best / scan:.2f} times the {scan:.2f} s in which the baseline scans them")


if __name__ == "__main__":
    main()
