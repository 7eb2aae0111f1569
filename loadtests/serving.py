"""Requests a second, one abstract each, beside an empty waitress app; start-up; memory."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from wsgiref.types import StartResponse, WSGIEnvironment

import psutil

from loadtests.inputs import abstracts
from loadtests.server_process import Client, Running, listening, private_bytes, running_server

# Each line of the file in args[1] is a body.
_WRK_SCRIPT = """
local requests, turn = {}, 0
function init(args)
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = args[2]}, body)
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
"""


class Route(NamedTuple):
    path: str
    content_type: str
    body: Callable[[str], str]
    #: In a reply only if something was found.
    mark: bytes


_TYPES = "9606 -1 -2 -22 -25 -26"
ANNOTATE = Route(
    "/v1/annotate", "application/json", lambda text: json.dumps({"text": text}), b"ids"
)
GET_ENTITIES = Route(
    "/GetEntities",
    "application/x-www-form-urlencoded",
    lambda text: urlencode({"document": text, "entity_types": _TYPES, "format": "tsv"}),
    b"\t",
)


def empty_app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    environ["wsgi.input"].read()
    start_response("200 OK", [("Content-Type", "application/json"), ("Content-Length", "600")])
    return [b"x" * 600]


def requests_per_second(server: Running, route: Route, seconds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script, bodies = Path(folder, "post.lua"), Path(folder, "bodies")
        script.write_text(_WRK_SCRIPT)
        bodies.write_text("".join(f"{route.body(text)}\n" for text in abstracts()))
        command = ["wrk", "-t1", "-c16", f"-d{seconds}s", f"-s{script}", server.url + route.path]
        report = subprocess.check_output([*command, "--", bodies, route.content_type], text=True)
    rate = re.search(r"Requests/sec:\s*([\d.]+)", report)
    if not rate or "Non-2xx" in report or "Socket errors" in report:
        sys.exit(f"{route.path} did not answer every request:\n{report}")
    return float(rate[1])


def running_waitress() -> AbstractContextManager[Running]:
    waitress = [sys.executable, "-m", "waitress", "--host=127.0.0.1", "{port}"]
    return listening([*waitress, "loadtests.serving:empty_app"])


def median_rates(
    servers: Sequence[Running], route: Route, seconds: int, rounds: int
) -> list[float]:
    """The servers take turns, so that a noisy minute hurts them all."""
    runs = [[requests_per_second(each, route, seconds) for each in servers] for _ in range(rounds)]
    return [statistics.median(rates) for rates in zip(*runs, strict=True)]


def send_each(server: Running, route: Route, texts: Sequence[str]) -> None:
    with closing(Client(server.port, content_type=route.content_type)) as client:
        found = sum(route.mark in client.call(route.path, route.body(t).encode()) for t in texts)
    if found < len(texts) / 2:
        sys.exit(f"{route.path} found next to no names")


def seconds_to_first_answer(dictionary: Path) -> float:
    first = abstracts()[:1]
    began = time.perf_counter()
    with running_server(dictionary) as server:
        send_each(server, ANNOTATE, first)
        return time.perf_counter() - began


def megabytes(server: Running) -> tuple[float, float]:
    """Resident, and the private part of that."""
    process = psutil.Process(server.process.pid)
    return process.memory_info().rss / 1e6, private_bytes(process) / 1e6
