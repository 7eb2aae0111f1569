"""Starting, finding plugins, reloading and stopping."""

import json
import os
import signal
import textwrap
from contextlib import suppress

import pytest

from tests.server.probing import WITHOUT_BUILT_INS, ProbeServer, read_to_end, reply
from tests.servers import ServerProcess, wait_until

NEEDY = """
    from mamba.server import Plugin

    class Needy(Plugin):
        name = "needy"

        def preload(self):
            print("got", self.server.require("words", str), flush=True)

        def close(self):
            print("needy closed", flush=True)
"""
GIVING = """
    from pathlib import Path
    from mamba.server import Plugin, Settings

    class GivingSettings(Settings, frozen=True):
        file: Path

    class Giving(Plugin):
        name = "giving"
        offers = ("words",)
        settings: GivingSettings

        def preload(self):
            self.words = self.settings.file.read_text()

        def close(self):
            print("giving closed", flush=True)
"""


def with_plugins(folder, config, **modules):
    (folder / "extra").mkdir()
    for name, code in modules.items():
        (folder / "extra" / f"{name}.py").write_text(textwrap.dedent(code))
    return ServerProcess(folder, {"plugin_folders": ["extra"], **WITHOUT_BUILT_INS, **config})


def test_plugins_preload_before_the_port_opens_in_the_order_that_they_need(tmp_path):
    (tmp_path / "words.txt").write_text("hello")
    config = {"plugins": {"giving": {"file": "words.txt"}}}
    with with_plugins(tmp_path, config, a=NEEDY, b=GIVING, json="") as server:
        assert server.stop() == 0
    steps = ["got hello", "Listening", "needy closed", "giving closed"]
    assert sorted(steps, key=server.log.index) == steps


@pytest.mark.parametrize(
    ("config", "modules", "cause"),
    [
        ({"limits": {"requets": 1}}, {}, "limits: unknown key `requets`"),
        (
            {"plugins": {"giving": {"fiel": "a"}}},
            {"b": GIVING},
            "plugins.giving: unknown key `fiel`",
        ),
        ({"plugins": {"needy": {"a": 1}}}, {"a": NEEDY}, "plugins.needy: unknown key `a`"),
        ({"plugins": {"neddy": {}}}, {"a": NEEDY}, "no plugin is named `neddy`"),
        ({}, {"a": NEEDY}, "the plugin needy needs the service 'words'"),
        ({}, {"a": NEEDY, "b": NEEDY}, "both have a plugin named 'needy'"),
        ({}, {"a": "import nowhere"}, "No module named 'nowhere'"),
        ({"plugin_folders": ["nowhere"]}, {}, "nowhere is not a folder"),
        ({"log": {"access_file": "no/where"}}, {}, "no/where: No such file"),
    ],
)
def test_a_fault_stops_start_up_with_one_line(tmp_path, config, modules, cause):
    [line] = errors(with_plugins(tmp_path, config, **modules).failure())
    assert cause in line


def errors(log):
    return [line for line in log.splitlines() if " INFO " not in line]


def test_a_taken_port_gets_one_line(server, tmp_path):
    [line] = errors(ProbeServer(tmp_path, arguments=["--port", server.port]).failure())
    assert f"port {server.port} on 127.0.0.1 is already in use" in line


def test_sighup_reloads_off_the_listener_and_survives_a_failure(start):
    server = start()
    server.signal(signal.SIGHUP)
    server.wait_for_event("reloading")
    server.get("/open/b")
    server.wait_for_log("the new data is damaged")
    assert server.get("/v1/echo").status_code == 200


def test_sigterm_finishes_what_is_in_flight(start):
    server = start({"timeouts": {"drain": 600}})
    idle, stream = server.send(b""), server.ask("/stream?count=1&wait")
    working = server.ask("/work?gate=b&tag=working")
    server.get("/background?gate=b")
    for event in ("working", "began", "waiting"):
        server.wait_for_event(event)
    server.signal(signal.SIGTERM)
    server.wait_for_log("drain hook called")
    with pytest.raises(ConnectionRefusedError):
        server.connect()
    finished = reply(working)
    assert (finished.body, finished.getheader("Connection")) == (b"done", "close")
    assert server.wait() == 0
    assert read_to_end(idle) == b""
    assert not read_to_end(stream).endswith(b"0\r\n\r\n")
    assert server.log.index("background work ended") < server.log.index("close hook called")


@pytest.mark.parametrize("seconds", [0.2, 600])
def test_the_deadline_or_a_second_signal_ends_the_wait(start, seconds):
    server = start({"timeouts": {"drain": seconds}})
    stuck = server.ask("/work?gate=a&tag=stuck")
    server.wait_for_event("stuck")
    server.signal(signal.SIGINT)
    if seconds > 1:
        server.wait_for_log("drain hook called")
        server.signal(signal.SIGINT)
    assert reply(stuck).status == 503
    assert server.wait() == 0


def test_access_log_file_can_be_rotated_and_status_counts_requests(start, tmp_path):
    server, path = start({"log": {"access_file": "access.log"}}), tmp_path / "access.log"
    server.get("/v1/echo")
    wait_until(path.read_text)
    path.unlink()
    server.post("/v1/echo", data="four")
    status = server.state["status"]
    assert status["answered"] == 2
    assert status["requests_per_second"] > 0
    assert 0 < status["median_seconds"] <= status["p99_seconds"]
    server.stop()
    assert [json.loads(line)["received"] for line in path.read_text().splitlines()] == [4, 0]


def test_a_log_that_nobody_reads_stops_nothing(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    server = ProbeServer(tmp_path, prefix=["sh", "-c", 'exec "$@" 2>"$0"', pipe])
    server.launch()
    try:
        with pipe.open() as log, pipe.open("wb", buffering=0) as filler:
            server.url = next(line for line in log if "Listening on" in line).split()[-1]
            os.set_blocking(filler.fileno(), False)
            with suppress(BlockingIOError):
                while os.write(filler.fileno(), b"."):
                    pass
            assert server.get("/fail/raise").status_code == 500
            assert server.stop() == 0
    finally:
        server.kill()
