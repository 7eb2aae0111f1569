"""BeCalm's turnaround with slow documents, and from the cache.

python -m loadtests.becalm
"""

import secrets
from pathlib import Path

import click

from loadtests.becalm_peer import Peer
from loadtests.server_process import dictionary_option, running_server

_FETCH_MS = 8
_PARALLEL_DOWNLOADS = 8


def turnaround(peer: Peer, port: int, size: int, series: str) -> float:
    peer.calls.clear()
    _, sent = peer.submit(port, size, series)
    return peer.next_delivery().time - sent


def instant_turnaround(port: int, size: int) -> float:
    """Seconds, with a document server that has no delay, for documents that are in no cache."""
    with Peer(0) as peer:
        return turnaround(peer, port, size, secrets.token_hex(4))


@click.command()
@dictionary_option
@click.option("--documents", default=5000)
def main(dictionary: Path, documents: int) -> None:
    with running_server(dictionary) as server, Peer(_FETCH_MS) as peer:
        first, again = (turnaround(peer, server.port, documents, "same") for _ in range(2))
    floor = documents * _FETCH_MS / 1000 / _PARALLEL_DOWNLOADS
    print(f"{_FETCH_MS} ms a document: {first:.2f} s, {first / floor:.2f} times the floor")
    print(f"The same documents again: {again:.2f} s, {first / again:.1f} times faster")


if __name__ == "__main__":
    main()
