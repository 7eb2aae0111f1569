"""Requests a second, one abstract each, against an empty waitress app; start-up; memory.

python -m loadtests.serving        (needs wrk)
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from wsgiref.types import StartResponse, WSGIEnvironment

import click
import psutil

from loadtests.inputs import abstracts
from loadtests.server_process import Client, Running, dictionary_option, listening, running_server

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


def check_finds_names(server: Running, route: Route) -> None:
    with closing(Client(server.port)) as client:
        reply = client.call(route.path, route.body(" ".join(abstracts()[:5])).encode())
    if route.mark not in reply:
        sys.exit(f"{route.path} found no names")


def seconds_to_first_answer(dictionary: Path) -> float:
    abstracts()
    began = time.perf_counter()
    with running_server(dictionary) as server:
        check_finds_names(server, ANNOTATE)
        return time.perf_counter() - began


@click.command()
@dictionary_option
@click.option("--seconds", default=5, help="For each run.")
@click.option("--rounds", default=3, help="The median is reported.")
@click.option("--only", type=click.Choice([ANNOTATE.path, GET_ENTITIES.path]))
def main(dictionary: Path, seconds: int, rounds: int, only: str | None) -> None:
    if not shutil.which("wrk"):
        sys.exit("this benchmark needs wrk")
    start_up = statistics.median(seconds_to_first_answer(dictionary) for _ in range(rounds))
    print(f"From serve to the first answer: {start_up:.2f} s")
    waitress = [sys.executable, "-m", "waitress", "--host=127.0.0.1", "{port}"]
    with (
        running_server(dictionary) as server,
        listening([*waitress, "loadtests.serving:empty_app"]) as baseline,
    ):
        for route in (each for each in (ANNOTATE, GET_ENTITIES) if only in (None, each.path)):
            check_finds_names(server, route)
            # In turns, so that a noisy minute hurts both.
            runs = [
                [requests_per_second(each, route, seconds) for each in (server, baseline)]
                for _ in range(rounds)
            ]
            ours, theirs = map(statistics.median, zip(*runs, strict=True))
            print(
                f"{route.path}: {ours:,.0f}/s, waitress {theirs:,.0f}/s, {ours / theirs:.2f} times"
            )
        memory = psutil.Process(server.process.pid).memory_info()
        # Only Linux says how much is mapped from files.
        private = memory.rss - getattr(memory, "shared", 0)
        print(f"Memory afterwards: {memory.rss / 1e6:.0f} MB resident, {private / 1e6:.0f} private")


if __name__ == "__main__":
    main()
