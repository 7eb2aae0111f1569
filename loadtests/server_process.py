"""A server under its default config, and a plain client, for the HTTP benchmarks."""

import json
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import click
import psutil

from loadtests.inputs import MAMBA_NER, REPOSITORY, bench_index

LOOPBACK = "127.0.0.1"

dictionary_option = click.option(
    "--dictionary",
    type=click.Path(exists=True, path_type=Path),
    default=bench_index,
    help="A compiled index.  [default: the benchmark dictionary]",
)


class Running(NamedTuple):
    process: subprocess.Popen[bytes]
    port: int

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"


@contextmanager
def listening(command: Sequence[object]) -> Iterator[Running]:
    """Run `command` with `--port=N` put in for `{port}`, from the moment that the port is open."""
    with socket.create_server((LOOPBACK, 0)) as placeholder:
        port = placeholder.getsockname()[1]
    arguments = [f"--port={port}" if part == "{port}" else str(part) for part in command]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(arguments, stdout=log, stderr=log, cwd=REPOSITORY)
        try:
            while not _is_open(port):
                if process.poll() is not None:
                    log.seek(0)
                    sys.exit(log.read().decode())
                time.sleep(0.005)
            yield Running(process, port)
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait()


def _is_open(port: int) -> bool:
    with socket.socket() as sock:
        return sock.connect_ex((LOOPBACK, port)) == 0


@contextmanager
def running_server(index: Path) -> Iterator[Running]:
    with tempfile.TemporaryDirectory() as state:
        options = ["--dictionary", index.absolute(), "--state-dir", state, "--allow-host", LOOPBACK]
        with listening([*MAMBA_NER, "serve", "{port}", *options]) as server:
            yield server


def private_bytes(process: psutil.Process) -> int:
    """Resident pages that no file backs, as one does the index's. Only Linux tells them apart."""
    memory = process.memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


def loopback_address(number: int) -> str:
    """The limits count clients by address, and on Linux all of 127.0.0.0/8 is this machine."""
    return f"127.1.{number // 250}.{number % 250 + 1}"


class Client:
    def __init__(
        self, port: int, source: str = LOOPBACK, content_type: str = "application/json"
    ) -> None:
        self._headers = {"Content-Type": content_type}
        self._connection = HTTPConnection(LOOPBACK, port, timeout=120, source_address=(source, 0))

    def send(self, path: str, body: object = None) -> None:
        if body is None:
            self._connection.request("GET", path)
        else:
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self._connection.request("POST", path, data, self._headers)

    def receive(self) -> tuple[int, bytes]:
        response = self._connection.getresponse()
        return response.status, response.read()

    def call(self, path: str, body: object = None) -> bytes:
        """GET, or POST if there is a body. Anything but a 200 raises."""
        self.send(path, body)
        status, content = self.receive()
        if status != 200:
            raise OSError(f"{path} answered {status}: {content[:200]!r}")
        return content

    def close(self) -> None:
        self._connection.close()
