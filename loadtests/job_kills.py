"""Kills at random moments: every acknowledged job must arrive, equal to an undisturbed run.

python -m loadtests.job_kills
"""

import random
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path

import click

from loadtests.becalm_peer import Peer
from loadtests.inputs import MAMBA_NER
from loadtests.server_process import LOOPBACK, Running, dictionary_option, listening

_MAX_PENDING = 3


@click.command()
@dictionary_option
@click.option("--kills", default=50)
@click.option("--documents", default=2000, help="In each job.")
@click.option("--seed", default=0)
def main(dictionary: Path, kills: int, documents: int, seed: int) -> None:
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as state, Peer(fetch_ms=1) as peer:

        def start() -> AbstractContextManager[Running]:
            options = ["--dictionary", dictionary.absolute(), "--state-dir", state]
            return listening([*MAMBA_NER, "serve", "{port}", *options, "--allow-host", LOOPBACK])

        with start() as server:
            _, sent = peer.submit(server.port, documents, "same", cache=False)
            undisturbed = peer.next_delivery()
        # Long enough to reach the downloads, the tagging, the delivery and the time after it.
        longest_life = 1 + 2 * (undisturbed.time - sent)
        acknowledged, pending, deliveries = 0, set[str](), 0

        def take_delivery() -> None:
            nonlocal deliveries
            delivered = peer.next_delivery()
            if delivered.digest != undisturbed.digest:
                sys.exit(f"job {delivered.job} differs from the undisturbed run")
            pending.discard(delivered.job)
            deliveries += 1

        for _ in range(kills):
            with start() as server:
                if len(pending) < _MAX_PENDING:
                    cache = chance.random() < 0.3
                    pending.add(peer.submit(server.port, documents, "same", cache=cache)[0])
                    acknowledged += 1
                time.sleep(longest_life * chance.random() ** 2)
                server.process.kill()
            while not peer.delivered.empty():
                take_delivery()
        with start():
            while pending:
                take_delivery()
    print(
        f"{kills} kills: all {acknowledged} acknowledged jobs were delivered, each equal to the "
        f"undisturbed run ({undisturbed.annotations:,} annotations); "
        f"{deliveries - acknowledged} deliveries were repeats"
    )


if __name__ == "__main__":
    main()
