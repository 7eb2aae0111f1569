"""Run locust scenarios, each against a fresh server. Linux only.

    python -m loadtests.scenarios [interactive | classroom | bulk | flood | mix]...

The exit status is 1 if any request fails, other than by the flooder's 429.
"""

import os
import subprocess
import sys
from pathlib import Path

import click

from loadtests.inputs import REPOSITORY
from loadtests.metaserver import running_metaserver
from loadtests.server_process import dictionary_option, running_server

# How many users, and of which of the locustfile's kinds.
SCENARIOS = {
    "interactive": (100, ["Interactive"]),
    "classroom": (60, ["Student"]),
    "bulk": (4, ["BulkBeCalm"]),
    "flood": (21, ["Flood", "Interactive"]),
    "mix": (125, ["Interactive", "Student", "BulkBeCalm", "Flood"]),
}


def passes(name: str, dictionary: Path, seconds: int) -> bool:
    users, kinds = SCENARIOS[name]
    print(f"\n{name}: {users} users for {seconds} s", flush=True)
    with running_server(dictionary) as server, running_metaserver() as metaserver:
        command = [sys.executable, "-m", "locust", "-f", "loadtests/locustfile.py", "--headless"]
        command += ["--only-summary", "--loglevel=WARNING", f"--host={server.url}"]
        command += [f"--users={users}", f"--spawn-rate={min(users, 100)}", f"--run-time={seconds}s"]
        environment = {**os.environ, "MAMBA_METASERVER_PORT": str(metaserver.port)}
        return subprocess.call([*command, *kinds], env=environment, cwd=REPOSITORY) == 0


@click.command()
@dictionary_option
@click.option("--seconds", default=20, help="For each scenario.")
@click.argument("names", nargs=-1, type=click.Choice(list(SCENARIOS)))
def main(dictionary: Path, seconds: int, names: tuple[str, ...]) -> None:
    if failed := [name for name in names or SCENARIOS if not passes(name, dictionary, seconds)]:
        sys.exit(f"requests failed in: {', '.join(failed)}")


if __name__ == "__main__":
    main()
