"""Real `mamba-ner serve` processes for tests.

with ServerProcess(tmp_path, {"admin_token": "secret"}, dictionary=index) as server:
    assert server.post("/v1/annotate", json={"text": "TP53"}).status_code == 200
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests
import yaml

PATIENCE = 60


def wait_until(condition, what="the condition", timeout=PATIENCE):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


class ServerProcess:
    """A server on a free port. Its config, log and (by default) state are in `folder`.

    `config` is what the YAML file would hold. `arguments` go on the command line, `env` adds to
    the environment, and `prefix` is a command that runs the server's.
    """

    def __init__(
        self,
        folder,
        config=None,
        *,
        dictionary=None,
        state_dir=None,
        arguments=(),
        env=None,
        prefix=(),
    ):
        self.folder = Path(folder)
        self.config = dict(config or {})
        self.dictionary = dictionary
        self.state_dir = Path(state_dir or self.folder / "state")
        self.arguments = list(arguments)
        self.env = dict(env or {})
        self.prefix = list(prefix)
        self.host, self.port, self.url = None, 0, None
        self.process = None
        self._log_path = self.folder / "server.log"
        self._log_start = 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def launch(self):
        """Start the process without waiting for it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        config_path = self.folder / "server.yaml"
        config_path.write_text(yaml.safe_dump(json.loads(json.dumps(self.config, default=str))))
        command = [*self.prefix, sys.executable, "-m", "mamba", "serve", "--config", config_path]
        command += ["--port", 0, "--state-dir", self.state_dir]
        if self.dictionary:
            command += ["--dictionary", self.dictionary]
        with self._log_path.open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                [str(part) for part in (*command, *self.arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, "MAMBA_ADMIN_TOKEN": "", **self.env},
            )

    def start(self):
        """Start it, or start it again on a new port, and wait until it listens."""
        self.launch()

        def address():
            ended = self.process.poll() is not None
            found = re.search(r"Listening on (http://\[?(\S+?)\]?:(\d+))\s", self.log)
            assert found or not ended, f"the server ended at start-up:\n{self.log}"
            return found

        try:
            # The first start may have to compile the starter dictionary.
            found = wait_until(address, "the server to listen", timeout=4 * PATIENCE)
        except BaseException:
            self.kill()
            raise
        self.url, self.host, self.port = found[1], found[2], int(found[3])
        return self

    def failure(self):
        """Run a server that must not start, and return what it printed."""
        self.launch()
        assert self.wait() != 0
        return self.log

    def signal(self, number):
        self.process.send_signal(number)

    def wait(self):
        """The exit status, once the process has ended."""
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def stop(self):
        """SIGTERM; returns the exit status."""
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def restart(self, *, kill=False):
        """Takes up any change to `config` or `dictionary`. The port changes."""
        self.kill() if kill else self.stop()
        return self.start()

    @property
    def log(self):
        """Standard output and error since the last start. Access lines come a moment late."""
        return self._log_path.read_bytes()[self._log_start :].decode(errors="replace")

    def wait_for_log(self, text):
        wait_until(lambda: text in self.log, f"{text!r} in the log")

    def request(self, method, path, **options):
        """`requests.request`, without the environment's proxies."""
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, **{"timeout": PATIENCE, **options})

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def connect(self):
        """A plain socket to the server."""
        return socket.create_connection((self.host, self.port), timeout=PATIENCE)

    def metric(self, sample, **options):
        """The value of a line of /metrics, such as `mamba_open_jobs`; 0 if there is none."""
        lines = self.get("/metrics", **options).text.splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(f"{sample} ")), 0)
