"""The Pi's profile under a cap on private memory: what it takes, and what it writes. Linux only.

python -m loadtests.raspberry_pi
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import click

from loadtests.inputs import CACHE, MAMBA_NER, abstracts
from loadtests.metaserver import await_delivery, running_metaserver, submit_job
from loadtests.server_process import LOOPBACK, Client, Running, dictionary_option, listening

_REQUESTS = 1000


def capped(megabytes: int) -> list[str]:
    return ["prlimit", f"--data={megabytes * 10**6}"]


def reading(pid: int, file: str, key: str) -> int:
    """A number from one of a process's files in /proc; 0 once it has ended."""
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith(f"{key}:")), 0)


class Peaks:
    """In MB. A cap counts what is reserved, such as whole stacks; less is ever touched."""

    reserved = touched = 0.0

    def sample(self, pid: int) -> None:
        self.reserved = max(self.reserved, reading(pid, "status", "VmData") * 1024 / 1e6)
        self.touched = max(self.touched, reading(pid, "status", "RssAnon") * 1024 / 1e6)
        time.sleep(0.005)

    def __str__(self) -> str:
        return f"{self.reserved:.0f} MB reserved, {self.touched:.0f} MB touched"


def megabytes_written(server: Running) -> tuple[float, float]:
    """All that was bound for the disk, and what is left without files deleted before a flush."""
    written = reading(server.process.pid, "io", "write_bytes")
    cancelled = reading(server.process.pid, "io", "cancelled_write_bytes")
    return written / 1e6, (written - cancelled) / 1e6


def measure(name: str, server: Running, metaserver: Running, documents: int) -> None:
    def run_job() -> int:
        with closing(Client(server.port)) as client:
            return await_delivery(metaserver.port, submit_job(client, metaserver.port, documents))

    def run_requests() -> int:
        with closing(Client(server.port)) as client:
            texts = abstracts()[:_REQUESTS]
            return sum(client.call("/v1/annotate", {"text": t}).count(b'"ids"') for t in texts)

    for what, work in (
        (f"{_REQUESTS:,} requests", run_requests),
        (f"a job of {documents:,}", run_job),
    ):
        peaks, before = Peaks(), megabytes_written(server)
        with ThreadPoolExecutor(1) as background:
            annotations = background.submit(work)
            while not annotations.done():
                peaks.sample(server.process.pid)
        time.sleep(1)  # The server tidies up after a delivery.
        written, kept = (b - a for a, b in zip(before, megabytes_written(server), strict=True))
        print(
            f"{name}, {what}: {annotations.result():,} annotations; {peaks}; "
            f"{written:.1f} MB written, {kept:.1f} MB of it not deleted in time"
        )


def compile_starter() -> Peaks:
    command = [*capped(512), sys.executable, "-c", "import mamba; mamba.Tagger()"]
    with tempfile.TemporaryDirectory() as cache:
        process = subprocess.Popen(command, env={**os.environ, "MAMBA_CACHE_DIR": cache})
        peaks = Peaks()
        while process.poll() is None:
            peaks.sample(process.pid)
    if process.returncode:
        sys.exit("the starter did not compile within 512 MB")
    return peaks


@click.command()
@dictionary_option
@click.option("--documents", default=5000)
def main(dictionary: Path, documents: int) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with running_metaserver() as metaserver:
        for profile, prefix in (("raspberry-pi", capped(256)), ("default", [])):
            # Not among the temporary files, which may be in memory and then count no writes.
            with tempfile.TemporaryDirectory(dir=CACHE) as state:
                command = [*prefix, *MAMBA_NER, "serve", "{port}", "--config", profile]
                options = ["--dictionary", dictionary.absolute(), "--state-dir", state]
                with listening([*command, *options, "--allow-host", LOOPBACK]) as server:
                    name = f"{profile}{' under 256 MB' if prefix else ''}"
                    measure(name, server, metaserver, documents)
    print(f"Compiling the starter under 512 MB: {compile_starter()}")


if __name__ == "__main__":
    main()
